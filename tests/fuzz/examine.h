/* What the targets of both languages require of a parser's output. */
#pragma once

#include "harness/inspect/oclgrind_log.h"
#include "tests/fuzz/targets.h"

#define SAMPLE_KERNEL "reference/ladder/04-local-tiles/kernel.cl"
#define SAMPLE_SHAPE ((struct shape){33, 35, 37})

/* That kernel as Oclgrind is given it. */
const struct unit *sample_unit(void);

/* Whatever the findings hold, the result must be one that the grader can read. */
void result_examine_and_free(struct result *result);
void fault_examine(const struct finding *fault);

/* Returns whether there are any. */
bool simulated_findings_examine(const struct oclgrind_findings *found);

void geometry_examine(const struct geometry *geometry);

/* A worker trusts its plan, so no step may reach outside the table or a buffer. */
void plan_examine(const struct plan *plan, const struct limits *limits);

/* Reads a compiler's log as that of a build that passed, and of one that failed. Returns whether it
 * named a line of the student's. */
typedef bool log_explainer(const struct unit *unit, const char *log, bool failed,
                           struct result *result, struct error *error);
bool log_examine(log_explainer *explain, const struct unit *unit, const char *log);

/* Loads the input as a kernel's file, and examines it unless it is refused. */
bool source_try(const struct buffer *input, enum language_id language,
                void (*examine)(const struct source *source));

/* Reads the input as a list of changes to an honest reply, each two bytes of place and one of
 * value, since chance alone would hardly make a reply that is accepted. */
void changes_apply(const struct buffer *input, void *honest, size_t size);

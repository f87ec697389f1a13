/* Staff's exceptions for single students, from a sheet with the columns id, extension, excused,
 * score and reason. */
#pragma once

#include "grader/sheet/date.h"
#include "grader/sheet/table.h"

struct override {
    const char *id;        /* as typed: look it up with roster_find, or compare by id_key */
    int line;              /* in the file, for messages */
    int64_t due;           /* an extension given as a new due date, or TIME_NONE */
    int64_t extra_seconds; /* an extension given as a length ("2 days"), or 0 */
    bool excused;
    double score;       /* the final score, in points, or NAN */
    const char *reason; /* may be "" */
};

/* All zeros is the empty list. */
struct overrides {
    struct override *items; /* one for each id: a student's rows are merged */
    size_t count;
    GStringChunk *texts;
};

/* Free them whether or not this succeeds. Rows that contradict each other are an error. */
bool overrides_load(const struct sheet_file *file, struct overrides *overrides,
                    struct error *error);
void overrides_free(struct overrides *overrides);

/* Staff's exceptions for single students, from a sheet with the columns id, extension, excused,
 * score, adjust, reason and comment, and one for each part that staff mark. */
#pragma once

#include "grader/sheet/date.h"
#include "grader/sheet/table.h"
#include "harness/model/assignment.h"

struct override {
    const char *id;        /* as typed: look it up with roster_find, or compare by id_key */
    bool is_for_team;      /* the id stood in a column of teams */
    int line;              /* in the file, for messages */
    int64_t due;           /* an extension given as a new due date, or TIME_NONE */
    int64_t extra_seconds; /* an extension given as a length ("2 days"), or 0 */
    bool excused;
    double score;             /* the final score, in points, or NAN */
    const char *reason;       /* may be "" */
    double marks[PARTS_MOST]; /* by the assignment's parts; NAN where there is none */
    double adjust;            /* points to add after the late penalty; may be negative */
    const char *comment;      /* for the student; may be "" */
};

/* All zeros is the empty list. */
struct overrides {
    struct override *items; /* one for each id: a student's rows are merged */
    size_t count;
    GStringChunk *texts;
};

/* Free them whether or not this succeeds. Rows that contradict each other are an error. */
bool overrides_load(const struct sheet_file *file, const struct assignment *assignment,
                    struct overrides *overrides, struct error *error);
void overrides_free(struct overrides *overrides);

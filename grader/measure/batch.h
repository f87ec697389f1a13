/* Measures a list of sources, and adds each result to the run as soon as it exists.
 *
 * A system error is tried again. So is a result whose repeats were far apart, and every timed
 * result of a period over which the reference kernel's speed drifted; if it drifts again, those
 * results are marked for review. */
#pragma once

#include "grader/measure/machine.h"
#include "grader/store/results.h"

struct batch_item {
    struct hash source;
    const char *label; /* the id of a student who handed it in */
};

struct batch {
    const struct store *store;
    const struct grading_machine *machine;
    const char *assignment_path;
    enum standing standing;          /* for the results: counts, or proposed */
    enum standing baseline_standing; /* the baseline is measured if it has no such result */
    const GArray *items;             /* of struct batch_item */
};

/* Succeeds even if some results stay system errors: the gradebook then shows them as ungraded. */
bool batch_measure(const struct batch *batch, struct error *error);

/* Measures a list of sources, and adds each result to the run as soon as it exists. Cases
 * whose measurements still stand are not measured again, except for a proposal.
 *
 * A system error is tried again. So is a result whose repeats were far apart, and every timed
 * result of a period over which the reference kernel's speed drifted; if it drifts again, those
 * results are marked for review, or given up where another machine can take the work. */
#pragma once

#include "grader/measure/batch_request.h"

/* Succeeds even if some results stay system errors: the gradebook then shows them as ungraded. */
bool batch_measure(const struct batch *batch, struct error *error);

/* The same work, for a feeder who adds items as they come. NULL on failure. From here until
 * batch_close, signals are taken as in pool_open. */
struct batch_work *batch_open(const struct batch *batch, struct error *error);
void batch_close(struct batch_work *work);

/* Times the reference kernel, so that an unfit machine fails before it is given anybody's work. */
bool batch_check_machine(struct batch_work *work, struct error *error);

/* How many more items could start at once. */
int batch_room(const struct batch_work *work);

/* Copies the item. One that lacks no measurement is settled at once. */
bool batch_add(struct batch_work *work, const struct batch_item *item, struct error *error);

/* Starts what can start, and waits up to `seconds` for results. It takes longer when the reference
 * kernel is due. */
bool batch_advance(struct batch_work *work, double seconds, struct error *error);

/* Whether a failure came from a signal to stop. */
bool batch_was_stopped(const struct batch_work *work);

/* A period is the time between two looks at the reference kernel. Its timed results are trusted
 * only if that kernel's speed has not drifted by the end of it. */
#pragma once

#include "grader/measure/batch_tasks.h"

/* Whether nothing more may start until the period has been closed. */
bool period_is_over(const struct batch_work *work);

/* On a GPU, the reference kernel is timed beside students' work: each timing has the device to
 * itself anyway, and the building and checking around it disturb nobody. */
bool watches_beside_work(const struct batch_work *work);

/* As the pool empties, the cores that it frees can take the period's last look: a glance. Another
 * is due if the work outlasts the time for which that one vouches. */
bool glance_is_due(const struct batch_work *work);
bool period_glance(struct batch_work *work, struct error *error);

/* Looks again unless a glance vouches for every result, and acts on a drift. The pool must be
 * empty. */
bool period_close(struct batch_work *work, struct error *error);

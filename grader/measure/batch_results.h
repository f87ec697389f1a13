/* Takes in what a batch's harnesses have found: stores it, or has it measured again. */
#pragma once

#include "grader/measure/batch_tasks.h"

/* Waits up to `seconds` for a harness to end, and takes the results of all that have. */
bool work_collect_ended(struct batch_work *work, double seconds, struct error *error);

/* Stores the results that were held back while `awaits_mark` was set. */
bool finished_store(struct batch_work *work, struct error *error);

/* Frees an element of `unstored`. */
void finished_free(void *finished);

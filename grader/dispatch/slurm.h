/* Measuring through a Slurm job array. The run folder, on a file system that the nodes share, is
 * the only channel: each task adds results for its share of a list, and leaves a note of how it
 * ended. */
#pragma once

#include "grader/measure/machine.h"
#include "grader/store/store.h"

struct slurm_request {
    struct machine_request machine; /* for each task */
    char *const *options;           /* for sbatch; ends with NULL */
    int tasks;                      /* 0 to choose */
};

/* Submits an array over the missing results, waits, and reports lost tasks, slow nodes and
 * other device models. If the reference kernel has not been timed, a job of one task does that
 * first. */
bool slurm_measure_missing(struct store *store, const struct slurm_request *request,
                           struct error *error);

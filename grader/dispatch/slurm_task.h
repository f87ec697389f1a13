/* The side of `grade --slurm` that runs on a node. */
#pragma once

#include "harness/base/error.h"

/* Measures one task's share of the job, and leaves a note of how that ended. */
bool slurm_task_run(const char *run_folder, const char *job_folder, int task, struct error *error);

/* The process from which host code is run beside a GPU. It is split off before the worker has the
 * matrices or the driver, and confined as if there were no GPU. So no code of the student's ever
 * runs natively in the process that holds the clock. */
#pragma once

#include "harness/worker/cuda/host_code.h"

struct host_process {
    int orders, answers;
};

bool host_process_start(struct host_process *process, struct host_job *job, bool confine,
                        struct error *error);

/* Has it do host_code_run on the job that it was started with. */
bool host_process_run(const struct host_process *process, struct error *error);

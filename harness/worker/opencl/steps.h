/* Carrying a plan out in OpenCL. The functions are those of struct back_end. */
#pragma once

#include "harness/worker/opencl/state.h"

bool opencl_bind(void *state, const struct plan *plan, struct error *error);
bool opencl_transfer(void *state, enum transfer direction, struct error *error);
bool opencl_run(void *state, const struct run_request *run, start_notice *notice,
                struct worker_reply *reply, struct error *error);

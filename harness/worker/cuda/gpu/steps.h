/* Carries a plan out on the GPU. These are rows of the back end: see worker/back_end.h. */
#pragma once

#include "harness/worker/back_end.h"
#include "harness/worker/cuda/gpu/state.h"

bool gpu_function_find(const struct gpu_state *gpu, uint64_t handle, void **function,
                       struct error *error);

bool gpu_bind(void *state, const struct plan *plan, struct error *error);
bool gpu_copy_buffers(void *state, enum transfer direction, struct error *error);
bool gpu_run_steps(void *state, const struct run_request *run, start_notice *notice,
                   struct worker_reply *reply, struct error *error);

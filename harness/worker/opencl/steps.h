/* Carrying a plan out in OpenCL. */
#pragma once

#include "harness/worker/opencl/state.h"

/* Oclgrind's log names a buffer only by its number, and recycles numbers in turn. Placeholders,
 * from this place in the table on, see to it that the nth buffer of every plan has the number n. */
bool placeholders_create(struct opencl_state *cl, size_t first, struct error *error);

bool opencl_bind(void *state, const struct plan *plan, struct error *error);
bool opencl_transfer(void *state, enum transfer direction, struct error *error);
bool opencl_run(void *state, const struct run_request *run, start_notice *notice,
                struct worker_reply *reply, struct error *error);

/* The OpenCL back end on PoCL, in the test's own process. */
#pragma once

#include "harness/worker/opencl/state.h"

/* The back end treats the device as one of this type. */
void pocl_open(struct opencl_state *state, enum device_type type, char *arena);

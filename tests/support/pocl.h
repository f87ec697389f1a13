/* A worker's session on PoCL, in the test's own process. */
#ifndef SUPPORT_POCL_H
#define SUPPORT_POCL_H

#include "harness/worker/opencl/state.h"

/* The session treats the device as one of this type. */
void pocl_open(struct session *session, enum device_type type);

#endif

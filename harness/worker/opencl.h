/* The OpenCL headers, and OpenCL's error codes as errors of ours. */
#ifndef WORKER_OPENCL_H
#define WORKER_OPENCL_H

#include "harness/base/error.h"

#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif

/* Whether `code` is CL_SUCCESS. If not, the error names the call and the code, as the machine's. */
bool opencl_ok(cl_int code, const char *call, struct error *error);

#endif

/* The OpenCL headers, OpenCL's error codes as errors of ours, and waiting for a command. */
#pragma once

#include "harness/base/error.h"

#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif

/* Whether `code` is CL_SUCCESS. If not, the error names the call and the code, as the machine's. */
bool opencl_ok(cl_int code, const char *call, struct error *error);

/* The same for a call that a bad kernel can make fail. Drivers use many codes for that, so every
 * failure is ERROR_SUBMISSION unless the machine lacks memory or a compiler. */
bool opencl_accepts(cl_int code, const char *call, struct error *error);

/* Returns once the command has begun to run, or has failed. */
bool opencl_await_start(cl_command_queue queue, cl_event event, struct error *error);

bool opencl_event_status(cl_event event, cl_int *status, struct error *error);

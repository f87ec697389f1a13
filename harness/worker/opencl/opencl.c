#include "harness/worker/opencl/opencl.h"

#include <time.h>

#define NAMED(code) \
    {               \
        code, #code \
    }

static const struct {
    cl_int code;
    const char *name;
} names[] = {
    NAMED(CL_DEVICE_NOT_AVAILABLE),
    NAMED(CL_COMPILER_NOT_AVAILABLE),
    NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    NAMED(CL_OUT_OF_RESOURCES),
    NAMED(CL_OUT_OF_HOST_MEMORY),
    NAMED(CL_BUILD_PROGRAM_FAILURE),
    NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    NAMED(CL_INVALID_VALUE),
    NAMED(CL_INVALID_COMMAND_QUEUE),
    NAMED(CL_INVALID_MEM_OBJECT),
    NAMED(CL_INVALID_BINARY),
    NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
    NAMED(CL_INVALID_KERNEL_NAME),
    NAMED(CL_INVALID_ARG_VALUE),
    NAMED(CL_INVALID_ARG_SIZE),
    NAMED(CL_INVALID_KERNEL_ARGS),
    NAMED(CL_INVALID_WORK_DIMENSION),
    NAMED(CL_INVALID_WORK_GROUP_SIZE),
    NAMED(CL_INVALID_WORK_ITEM_SIZE),
    NAMED(CL_INVALID_BUFFER_SIZE),
    NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
};

bool opencl_ok(cl_int code, const char *call, struct error *error)
{
    if (code == CL_SUCCESS)
        return true;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].code == code)
            return error_system(error, "%s gave %s", call, names[i].name);
    return error_system(error, "%s gave error %d", call, code);
}

bool opencl_accepts(cl_int code, const char *call, struct error *error)
{
    if (opencl_ok(code, call, error))
        return true;
    if (code != CL_OUT_OF_HOST_MEMORY && code != CL_MEM_OBJECT_ALLOCATION_FAILURE &&
        code != CL_COMPILER_NOT_AVAILABLE)
        error->kind = ERROR_SUBMISSION;
    return false;
}

bool opencl_event_status(cl_event event, cl_int *status, struct error *error)
{
    return opencl_ok(
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof *status, status, NULL),
        "clGetEventInfo", error);
}

bool opencl_await_start(cl_command_queue queue, cl_event event, struct error *error)
{
    cl_int status = CL_QUEUED;
    bool ok = opencl_ok(clFlush(queue), "clFlush", error);
    while (ok && (ok = opencl_event_status(event, &status, error)) && status > CL_RUNNING)
        nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL);
    return ok;
}

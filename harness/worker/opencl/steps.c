/* Buffers, arguments and launches. */
#include "harness/worker/opencl/state.h"

#include <string.h>
#include <time.h>

#define BYTES_WORTH_PINNING (16 * MIB)
#define RUN_UP_BYTES (64 * MIB) /* on an H100, more changes a time by 0.1% at most */

static bool memory_release(cl_mem *memory, struct error *error)
{
    cl_mem held = *memory;
    *memory = NULL;
    return !held || opencl_ok(clReleaseMemObject(held), "clReleaseMemObject", error);
}

static bool buffers_release(struct session *session, struct error *error)
{
    bool ok = memory_release(&session->pin, error) && memory_release(&session->run_up, error);
    for (int i = 0; ok && i < MATRIX_COUNT; i++)
        ok = memory_release(&session->inner[i], error) &&
             memory_release(&session->buffers[i], error);
    return ok;
}

static bool plan_run(struct session *session, cl_kernel kernel, struct shape shape,
                     struct plan_answer *answer, struct error *error)
{
    cl_int sides[] = {shape.m, shape.n, shape.k};
    cl_int code = clSetKernelArg(kernel, 0, sizeof(cl_mem), &session->answer);
    for (cl_uint i = 0; i < COUNT_OF(sides) && code == CL_SUCCESS; i++)
        code = clSetKernelArg(kernel, i + 1, sizeof sides[i], &sides[i]);
    size_t one = 1;
    memset(answer, 0, sizeof *answer);
    return opencl_ok(code, "clSetKernelArg", error) &&
           opencl_ok(clEnqueueWriteBuffer(session->queue, session->answer, CL_TRUE, 0,
                                          sizeof *answer, answer, 0, NULL, NULL),
                     "clEnqueueWriteBuffer", error) &&
           opencl_ok(
               clEnqueueNDRangeKernel(session->queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL),
               "clEnqueueNDRangeKernel", error) &&
           opencl_ok(clEnqueueReadBuffer(session->queue, session->answer, CL_TRUE, 0,
                                         sizeof *answer, answer, 0, NULL, NULL),
                     "clEnqueueReadBuffer", error) &&
           session_finish(session, error);
}

bool session_plan(struct session *session, struct shape shape, struct plan_answer *answer,
                  struct error *error)
{
    cl_int code;
    cl_kernel kernel = clCreateKernel(session->program, PLAN_KERNEL, &code);
    if (code == CL_INVALID_KERNEL_NAME)
        return error_submission(error, "the file hides what follows it from the compiler");
    return opencl_ok(code, "clCreateKernel", error) &&
           plan_run(session, kernel, shape, answer, error) &&
           opencl_ok(clReleaseKernel(kernel), "clReleaseKernel", error);
}

static bool buffer_create(struct session *session, int matrix, struct region region,
                          struct error *error)
{
    size_t margin = session->style == BUFFERS_GUARDED ? GUARD_BYTES : 0;
    struct region copied = {region.offset - margin, region.size + 2 * margin};
    bool in_place = session->style == BUFFERS_IN_PLACE;
    cl_int code;
    session->copied[matrix] = copied;
    session->buffers[matrix] =
        clCreateBuffer(session->context, CL_MEM_READ_WRITE | (in_place ? CL_MEM_USE_HOST_PTR : 0),
                       copied.size, in_place ? session->arena + copied.offset : NULL, &code);
    if (code == CL_SUCCESS && margin > 0)
        session->inner[matrix] = clCreateSubBuffer(session->buffers[matrix], CL_MEM_READ_WRITE,
                                                   CL_BUFFER_CREATE_TYPE_REGION,
                                                   &(cl_buffer_region){margin, region.size}, &code);
    return opencl_ok(code, "clCreateBuffer", error);
}

/* A buffer over the arena, which no command uses, makes the driver pin those pages. Copies then go
 * straight to the GPU, not through a core. If the driver refuses, they are only slower. */
static void arena_pin(struct session *session, size_t size)
{
    session->pin = clCreateBuffer(session->context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, size,
                                  session->arena, NULL);
}

bool session_bind(struct session *session, struct shape shape, const struct binding *binding,
                  struct error *error)
{
    struct layout layout = layout_of(shape);
    if (!buffers_release(session, error))
        return false;
    for (int i = 0; i < MATRIX_COUNT; i++)
        if (!buffer_create(session, i, layout.matrices[i], error))
            return false;
    if (session->style == BUFFERS_GUARDED && layout.size >= BYTES_WORTH_PINNING)
        arena_pin(session, layout.size);
    const cl_mem *matrices = session->style == BUFFERS_GUARDED ? session->inner : session->buffers;
    for (cl_uint i = 0; i < binding->count; i++) {
        const struct argument *argument = &binding->arguments[i];
        cl_int code = argument->role == ARGUMENT_SCALAR
                          ? clSetKernelArg(session->kernel, i, argument->size, argument->bytes)
                          : clSetKernelArg(session->kernel, i, sizeof(cl_mem),
                                           &matrices[argument->role - ARGUMENT_A]);
        if (!opencl_ok(code, "clSetKernelArg", error))
            return error_submission(error, "%s for argument %u", error->message, i + 1);
    }
    return true;
}

/* In place these two copy nothing, but a driver is free to keep a copy of its own. */
bool session_load(struct session *session, struct error *error)
{
    cl_int code = CL_SUCCESS;
    for (int i = 0; i < MATRIX_COUNT && code == CL_SUCCESS; i++)
        code = clEnqueueWriteBuffer(session->queue, session->buffers[i], CL_FALSE, 0,
                                    session->copied[i].size,
                                    session->arena + session->copied[i].offset, 0, NULL, NULL);
    return opencl_ok(code, "clEnqueueWriteBuffer", error);
}

bool session_fetch(struct session *session, struct error *error)
{
    cl_int code = CL_SUCCESS;
    for (int i = 0; i < MATRIX_COUNT && code == CL_SUCCESS; i++)
        code = clEnqueueReadBuffer(session->queue, session->buffers[i], CL_FALSE, 0,
                                   session->copied[i].size,
                                   session->arena + session->copied[i].offset, 0, NULL, NULL);
    return opencl_ok(code, "clEnqueueReadBuffer", error);
}

bool session_run_up(struct session *session, struct error *error)
{
    const cl_uint zero = 0;
    cl_int code = CL_SUCCESS;
    if (!session->run_up)
        session->run_up =
            clCreateBuffer(session->context, CL_MEM_READ_WRITE, RUN_UP_BYTES, NULL, &code);
    return opencl_ok(code, "clCreateBuffer", error) &&
           opencl_ok(clEnqueueFillBuffer(session->queue, session->run_up, &zero, sizeof zero, 0,
                                         RUN_UP_BYTES, 0, NULL, NULL),
                     "clEnqueueFillBuffer", error);
}

bool session_launch(struct session *session, const struct geometry *geometry, cl_event *event,
                    struct error *error)
{
    cl_int code =
        clEnqueueNDRangeKernel(session->queue, session->kernel, (cl_uint)geometry->dimensions, NULL,
                               geometry->global, geometry->local, 0, NULL, event);
    return opencl_accepts(code, "clEnqueueNDRangeKernel", error);
}

static bool event_status(cl_event event, cl_int *status, struct error *error)
{
    return opencl_ok(
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof *status, status, NULL),
        "clGetEventInfo", error);
}

bool launch_await_start(struct session *session, cl_event event, struct error *error)
{
    cl_int status = CL_QUEUED;
    bool ok = opencl_ok(clFlush(session->queue), "clFlush", error);
    while (ok && (ok = event_status(event, &status, error)) && status > CL_RUNNING)
        nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL);
    return ok;
}

bool session_finish(struct session *session, struct error *error)
{
    return opencl_accepts(clFinish(session->queue), "clFinish", error);
}

bool launch_conclude(cl_event event, uint64_t *nanoseconds, struct error *error)
{
    cl_int status;
    cl_ulong moments[2] = {0, 0};
    const cl_profiling_info names[] = {CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END};
    bool ok = event_status(event, &status, error) && opencl_accepts(status, "the launch", error);
    for (int i = 0; ok && i < 2; i++)
        ok = opencl_ok(
            clGetEventProfilingInfo(event, names[i], sizeof moments[i], &moments[i], NULL),
            "clGetEventProfilingInfo", error);
    *nanoseconds = moments[1] - moments[0];
    return ok && opencl_ok(clReleaseEvent(event), "clReleaseEvent", error);
}

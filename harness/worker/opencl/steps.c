#include "harness/worker/opencl/steps.h"

#include <stdlib.h>
#include <string.h>

static bool memory_release(cl_mem *memory, struct error *error)
{
    cl_mem held = *memory;
    *memory = NULL;
    return !held || opencl_ok(clReleaseMemObject(held), "clReleaseMemObject", error);
}

static bool plan_release(struct opencl_state *cl, struct error *error)
{
    bool ok = memory_release(&cl->pin, error) && memory_release(&cl->run_up, error);
    for (int i = 0; ok && i < PLAN_STEPS_MOST; i++) {
        ok =
            !cl->kernels[i] || opencl_ok(clReleaseKernel(cl->kernels[i]), "clReleaseKernel", error);
        cl->kernels[i] = NULL;
    }
    for (int i = 0; ok && i < PLAN_BUFFERS_MOST; i++)
        ok = memory_release(&cl->buffers[i].inner, error) &&
             memory_release(&cl->buffers[i].whole, error);
    return ok;
}

bool placeholders_create(struct opencl_state *cl, size_t first, struct error *error)
{
    cl_int code = CL_SUCCESS;
    for (size_t i = first;
         cl->style == BUFFERS_EXACT && i < PLAN_BUFFERS_MOST && code == CL_SUCCESS; i++)
        cl->buffers[i].whole = clCreateBuffer(cl->context, CL_MEM_READ_WRITE, 1, NULL, &code);
    return opencl_ok(code, "clCreateBuffer", error);
}

/* A driver is free to keep its own copy of a buffer that is in place, so this has it change one
 * byte, and looks whether the arena shows that. On a CPU transfers are timed, and even one that
 * copies nothing wakes the driver's threads. */
static bool buffer_probe(const struct opencl_state *cl, struct device_buffer *buffer,
                         struct error *error)
{
    unsigned char *first = (unsigned char *)cl->arena + buffer->mirrored.offset;
    const unsigned char before = *first, changed = (unsigned char)~before;
    bool ok =
        opencl_ok(clEnqueueFillBuffer(cl->queue, buffer->whole, &changed, 1, 0, 1, 0, NULL, NULL),
                  "clEnqueueFillBuffer", error) &&
        opencl_ok(clFinish(cl->queue), "clFinish", error);
    buffer->is_arena = *first == changed;
    *first = before;
    return ok;
}

static bool buffer_create(const struct opencl_state *cl, struct region region,
                          struct device_buffer *buffer, struct error *error)
{
    region.size = MAX_OF(region.size, 1); /* OpenCL has no empty buffer, and one byte is no float */
    size_t margin = cl->style == BUFFERS_GUARDED ? GUARD_BYTES : 0;
    struct region mirrored = {region.offset - margin, region.size + 2 * margin};
    bool in_place = cl->style == BUFFERS_IN_PLACE || cl->style == BUFFERS_UNFILLED;
    cl_int code;
    *buffer = (struct device_buffer){.mirrored = mirrored};
    buffer->whole =
        clCreateBuffer(cl->context, CL_MEM_READ_WRITE | (in_place ? CL_MEM_USE_HOST_PTR : 0),
                       mirrored.size, in_place ? cl->arena + mirrored.offset : NULL, &code);
    if (code == CL_SUCCESS && margin > 0)
        buffer->inner =
            clCreateSubBuffer(buffer->whole, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION,
                              &(cl_buffer_region){margin, region.size}, &code);
    return opencl_ok(code, "clCreateBuffer", error) &&
           (cl->style != BUFFERS_IN_PLACE || buffer_probe(cl, buffer, error));
}

/* What a step is given for this buffer of the plan. */
static const cl_mem *buffer_of(const struct opencl_state *cl, size_t index)
{
    const struct device_buffer *buffer = &cl->buffers[index];
    return buffer->inner ? &buffer->inner : &buffer->whole;
}

/* The plan may launch a kernel that was renamed because another calls it: see CALLEE_MARK. */
static cl_kernel callee_create(const struct opencl_state *cl, const char *kernel, cl_int *code)
{
    char names[64 * KIB] = "", *rest;
    *code = clGetProgramInfo(cl->program, CL_PROGRAM_KERNEL_NAMES, sizeof names - 1, names, NULL);
    if (*code != CL_SUCCESS)
        return NULL;
    for (char *name = strtok_r(names, ";", &rest); name; name = strtok_r(NULL, ";", &rest)) {
        const char *mark = strstr(name, CALLEE_MARK);
        if (mark && strcmp(mark + strlen(CALLEE_MARK), kernel) == 0)
            return clCreateKernel(cl->program, name, code);
    }
    *code = CL_INVALID_KERNEL_NAME;
    return NULL;
}

static bool kernel_create(const struct opencl_state *cl, const struct step *step, cl_kernel *kernel,
                          struct error *error)
{
    cl_int code;
    *kernel = clCreateKernel(cl->program, step->kernel, &code);
    if (code == CL_INVALID_KERNEL_NAME)
        *kernel = callee_create(cl, step->kernel, &code);
    if (!opencl_accepts(code, "clCreateKernel", error))
        return false;
    for (cl_uint i = 0; i < step->argument_count; i++) {
        const struct argument *argument = &step->arguments[i];
        code = argument->kind == ARGUMENT_BUFFER
                   ? clSetKernelArg(*kernel, i, sizeof(cl_mem), buffer_of(cl, argument->buffer))
                   : clSetKernelArg(*kernel, i, argument->size,
                                    argument->kind == ARGUMENT_SCALAR ? argument->bytes : NULL);
        if (!opencl_ok(code, "clSetKernelArg", error))
            return error_submission(error, "%s for argument %u", error->message, i + 1);
    }
    return true;
}

bool opencl_bind(void *state, const struct plan *plan, struct error *error)
{
    struct opencl_state *cl = state;
    struct arena_layout layout = layout_of_plan(plan);
    bool ok = plan_release(cl, error);
    cl->plan = plan;
    for (size_t i = 0; ok && i < plan->buffer_count; i++)
        ok = buffer_create(cl, layout.buffers[i], &cl->buffers[i], error);
    ok = ok && placeholders_create(cl, plan->buffer_count, error);
    /* A buffer over the arena, which no command uses, makes the driver pin those pages. Copies then
     * go straight to the GPU, not through a core. If the driver refuses, they are only slower. */
    if (ok && cl->style == BUFFERS_GUARDED && layout.size >= BYTES_WORTH_PINNING)
        cl->pin = clCreateBuffer(cl->context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, layout.size,
                                 cl->arena, NULL);
    for (size_t i = 0; ok && i < plan->step_count; i++)
        ok = plan->steps[i].kind != STEP_LAUNCH ||
             kernel_create(cl, &plan->steps[i], &cl->kernels[i], error);
    return ok;
}

static bool transfer_enqueue(const struct opencl_state *cl, enum transfer direction,
                             struct error *error)
{
    bool writes = direction == TRANSFER_TO_DEVICE;
    cl_int code = CL_SUCCESS;
    for (size_t i = 0; i < cl->plan->buffer_count && code == CL_SUCCESS; i++) {
        if (cl->buffers[i].is_arena)
            continue;
        cl_mem whole = cl->buffers[i].whole;
        size_t size = cl->buffers[i].mirrored.size;
        char *ours = cl->arena + cl->buffers[i].mirrored.offset;
        code = writes
                   ? clEnqueueWriteBuffer(cl->queue, whole, CL_FALSE, 0, size, ours, 0, NULL, NULL)
                   : clEnqueueReadBuffer(cl->queue, whole, CL_FALSE, 0, size, ours, 0, NULL, NULL);
    }
    return opencl_ok(code, writes ? "clEnqueueWriteBuffer" : "clEnqueueReadBuffer", error);
}

bool opencl_transfer(void *state, enum transfer direction, struct error *error)
{
    const struct opencl_state *cl = state;
    return transfer_enqueue(cl, direction, error) &&
           opencl_ok(clFinish(cl->queue), "clFinish", error);
}

static bool run_up_enqueue(struct opencl_state *cl, struct error *error)
{
    const cl_uint zero = 0;
    cl_int code = CL_SUCCESS;
    if (!cl->run_up)
        cl->run_up = clCreateBuffer(cl->context, CL_MEM_READ_WRITE, RUN_UP_BYTES, NULL, &code);
    return opencl_ok(code, "clCreateBuffer", error) &&
           opencl_ok(clEnqueueFillBuffer(cl->queue, cl->run_up, &zero, sizeof zero, 0, RUN_UP_BYTES,
                                         0, NULL, NULL),
                     "clEnqueueFillBuffer", error);
}

static bool step_enqueue(const struct opencl_state *cl, size_t index, cl_event *event,
                         struct error *error)
{
    const struct step *step = &cl->plan->steps[index];
    const struct geometry *geometry = &step->geometry;
    if (step->kind == STEP_COPY)
        return opencl_ok(clEnqueueCopyBuffer(cl->queue, *buffer_of(cl, step->from),
                                             *buffer_of(cl, step->to), 0, 0, step->bytes, 0, NULL,
                                             event),
                         "clEnqueueCopyBuffer", error);
    if (step->kind == STEP_FILL)
        return opencl_ok(clEnqueueFillBuffer(cl->queue, *buffer_of(cl, step->to), &step->value,
                                             sizeof step->value, 0, step->bytes, 0, NULL, event),
                         "clEnqueueFillBuffer", error);
    cl_int code =
        clEnqueueNDRangeKernel(cl->queue, cl->kernels[index], (cl_uint)geometry->dimensions, NULL,
                               geometry->global, geometry->local, 0, NULL, event);
    return opencl_accepts(code, "clEnqueueNDRangeKernel", error);
}

static bool moment_read(cl_event event, cl_profiling_info which, cl_ulong *moment,
                        struct error *error)
{
    return opencl_ok(clGetEventProfilingInfo(event, which, sizeof *moment, moment, NULL),
                     "clGetEventProfilingInfo", error);
}

/* Waits for the steps, and gives the time from the first one's start to the last one's end. */
static bool steps_finish(const struct opencl_state *cl, const cl_event *events, size_t count,
                         uint64_t *nanoseconds, struct error *error)
{
    cl_ulong start = 0, end = 0;
    bool ok = opencl_accepts(clFinish(cl->queue), "clFinish", error);
    for (size_t i = 0; ok && i < count; i++) {
        cl_int status;
        ok = opencl_event_status(events[i], &status, error) &&
             opencl_accepts(status, "the launch", error) &&
             (i > 0 || moment_read(events[i], CL_PROFILING_COMMAND_START, &start, error)) &&
             moment_read(events[i], CL_PROFILING_COMMAND_END, &end, error) &&
             opencl_ok(clReleaseEvent(events[i]), "clReleaseEvent", error);
    }
    *nanoseconds = end - start;
    return ok;
}

bool opencl_run(void *state, const struct run_request *run, start_notice *notice,
                struct worker_reply *reply, struct error *error)
{
    struct opencl_state *cl = state;
    cl_event events[PLAN_STEPS_MOST] = {0};
    size_t count = run->step_count;
    if (cl->style == BUFFERS_EXACT && setenv("OCLGRIND_QUICK", run->quick ? "1" : "0", 1) != 0)
        return error_memory(error);
    bool ok = (!run->loads || transfer_enqueue(cl, TRANSFER_TO_DEVICE, error)) &&
              (!run->with_run_up || run_up_enqueue(cl, error));
    for (size_t i = 0; ok && i < count; i++)
        ok = step_enqueue(cl, run->first_step + i, &events[i], error);
    if (!ok)
        return false;
    ok = (!notice || (opencl_await_start(cl->queue, events[0], error) && notice(error))) &&
         (!run->fetches || transfer_enqueue(cl, TRANSFER_FROM_DEVICE, error)) &&
         steps_finish(cl, events, count, &reply->nanoseconds, error);
    if (!ok && error->kind == ERROR_SUBMISSION)
        reply->status = REPLY_FAULTED;
    return ok;
}

#include "harness/worker/cuda/gpu/steps.h"

#include <stdlib.h>
#include <string.h>

#define CALL(...) DRIVER_CALL(&gpu->driver, error, __VA_ARGS__)

bool gpu_function_find(const struct gpu_state *gpu, uint64_t handle, void **function,
                       struct error *error)
{
    if (handle >= gpu->kernels.count)
        return error_submission(error, "the host code names a kernel that the file lacks");
    const struct ptx_kernel *kernel = &gpu->kernels.kernels[handle];
    char *name = strndup(gpu->ptx.data + kernel->name_at, kernel->name_length);
    bool ok = name ? CALL(cuModuleGetFunction, function, gpu->module, name) : error_memory(error);
    free(name);
    return ok;
}

static bool buffers_release(struct gpu_state *gpu, struct error *error)
{
    bool ok = !gpu->is_pinned || CALL(cuMemHostUnregister, gpu->arena);
    gpu->is_pinned = false;
    for (size_t i = 0; ok && i < PLAN_BUFFERS_MOST; i++) {
        ok = !gpu->allocations[i] || CALL(cuMemFree, gpu->allocations[i]);
        gpu->allocations[i] = 0;
    }
    return ok;
}

static bool variable_locate(const struct gpu_state *gpu, const struct plan_buffer *buffer,
                            uint64_t *address, struct error *error)
{
    size_t bytes;
    char *name = ptx_name_find(buffer_text(&gpu->ptx), buffer->variable);
    bool found = name && gpu->driver.cuModuleGetGlobal(address, &bytes, gpu->module, name) == 0 &&
                 buffer->bytes < bytes + sizeof(float); /* a buffer is whole floats */
    free(name);
    return found || error_submission(error, "the host code names a variable that the file lacks");
}

static bool buffer_place(struct gpu_state *gpu, size_t index, struct error *error)
{
    size_t bytes = gpu->layout.buffers[index].size + 2 * gpu->margin;
    if (gpu->plan->buffers[index].variable)
        return variable_locate(gpu, &gpu->plan->buffers[index], &gpu->addresses[index], error);
    bool ok = CALL(cuMemAlloc, &gpu->allocations[index], MAX_OF(bytes, 1));
    gpu->addresses[index] = gpu->allocations[index] + gpu->margin;
    return ok;
}

static bool launch_ready(struct gpu_state *gpu, const struct step *step, void **function,
                         struct error *error)
{
    const size_t *block = step->geometry.local;
    size_t threads = block[0] * block[1] * block[2];
    int threads_most, registers, dynamic_most;
    int dynamic_bytes = (int)MIN_OF(step->arguments[step->argument_count - 1].size, INT32_MAX);
    if (!gpu_function_find(gpu, step->handle, function, error) ||
        !CALL(cuFuncGetAttribute, &threads_most, FUNCTION_THREADS_MOST, *function) ||
        !CALL(cuFuncGetAttribute, &registers, FUNCTION_REGISTERS, *function) ||
        !CALL(cuFuncGetAttribute, &dynamic_most, FUNCTION_DYNAMIC_BYTES_MOST, *function))
        return false;
    if (threads > (size_t)threads_most)
        return error_submission(error,
                                "a block of %s has %zu threads, and its __launch_bounds__ or its "
                                "%d registers a thread allow only %d",
                                step->kernel, threads, registers, threads_most);
    return dynamic_bytes <= dynamic_most ||
           driver_accepts(&gpu->driver,
                          gpu->driver.cuFuncSetAttribute(*function, FUNCTION_DYNAMIC_BYTES_MOST,
                                                         dynamic_bytes),
                          "asking for the shared memory", error);
}

bool gpu_bind(void *state, const struct plan *plan, struct error *error)
{
    struct gpu_state *gpu = state;
    bool ok = buffers_release(gpu, error);
    gpu->plan = plan;
    gpu->layout = layout_of_plan(plan);
    for (size_t i = 0; ok && i < plan->buffer_count; i++)
        ok = buffer_place(gpu, i, error);
    /* Pinned pages are copied without a core's help. Unpinned ones are only slower. */
    gpu->is_pinned = ok && gpu->layout.size >= BYTES_WORTH_PINNING &&
                     gpu->driver.cuMemHostRegister(gpu->arena, gpu->layout.size, 0) == 0;
    for (size_t i = 0; ok && i < plan->step_count; i++)
        ok = plan->steps[i].kind != STEP_LAUNCH ||
             launch_ready(gpu, &plan->steps[i], &gpu->functions[i], error);
    return ok;
}

bool gpu_copy_buffers(void *state, enum transfer direction, struct error *error)
{
    const struct gpu_state *gpu = state;
    bool ok = true;
    for (size_t i = 0; ok && i < gpu->plan->buffer_count; i++) {
        char *ours = gpu->arena + gpu->layout.buffers[i].offset - gpu->margin;
        uint64_t theirs = gpu->allocations[i];
        size_t size = gpu->layout.buffers[i].size + 2 * gpu->margin;
        if (!theirs)
            continue;
        ok = direction == TRANSFER_TO_DEVICE ? CALL(cuMemcpyHtoD, theirs, ours, size)
                                             : CALL(cuMemcpyDtoH, ours, theirs, size);
    }
    return ok && driver_ok(&gpu->driver, gpu->driver.cuCtxSynchronize(), "copying", error);
}

static int launch_enqueue(const struct gpu_state *gpu, size_t index)
{
    const struct step *step = &gpu->plan->steps[index];
    unsigned char packed[PACKED_BYTES_MOST];
    unsigned grid[3], block[3];
    size_t dynamic_bytes = 0;
    size_t size = step_pack_arguments(step, gpu->addresses, packed, &dynamic_bytes);
    /* The driver's marks for a pointer to packed arguments, and for their size. */
    void *extra[] = {(void *)1, packed, (void *)2, &size, NULL};
    for (int i = 0; i < 3; i++) {
        block[i] = (unsigned)step->geometry.local[i];
        grid[i] = (unsigned)(step->geometry.global[i] / block[i]);
    }
    return gpu->driver.cuLaunchKernel(gpu->functions[index], grid[0], grid[1], grid[2], block[0],
                                      block[1], block[2], (unsigned)dynamic_bytes, NULL, NULL,
                                      size > 0 ? extra : NULL);
}

static int copy_enqueue(const struct gpu_state *gpu, const struct step *step)
{
    struct driver_copy copy = {
        .from = {.memory_type = MEMORY_ON_DEVICE,
                 .device = gpu->addresses[step->from] + step->from_start.offset,
                 .pitch = step->from_start.pitch},
        .to = {.memory_type = MEMORY_ON_DEVICE,
               .device = gpu->addresses[step->to] + step->to_start.offset,
               .pitch = step->to_start.pitch},
        .width = step->bytes,
        .rows = step->further_rows + 1};
    if (copy.rows == 1 || (copy.from.pitch == copy.width && copy.to.pitch == copy.width))
        return gpu->driver.cuMemcpyDtoDAsync(copy.to.device, copy.from.device,
                                             copy.width * copy.rows, NULL);
    return gpu->driver.cuMemcpy2DAsync(&copy, NULL);
}

/* Only cudaMemset can ask for a part of a float, and its four bytes are alike. */
static int fill_enqueue(const struct gpu_state *gpu, const struct step *step)
{
    const struct driver *driver = &gpu->driver;
    uint64_t to = gpu->addresses[step->to] + step->to_start.offset;
    size_t pitch = step->to_start.pitch, rows = step->further_rows + 1;
    unsigned pattern;
    memcpy(&pattern, &step->value, sizeof pattern);
    if ((to | step->bytes | (rows > 1 ? pitch : 0)) % sizeof pattern != 0)
        return rows == 1 ? driver->cuMemsetD8Async(to, (unsigned char)pattern, step->bytes, NULL)
                         : driver->cuMemsetD2D8Async(to, pitch, (unsigned char)pattern, step->bytes,
                                                     rows, NULL);
    size_t words = step->bytes / sizeof pattern;
    return rows == 1 ? driver->cuMemsetD32Async(to, pattern, words, NULL)
                     : driver->cuMemsetD2D32Async(to, pitch, pattern, words, rows, NULL);
}

static bool step_enqueue(const struct gpu_state *gpu, size_t index, struct error *error)
{
    const struct step *step = &gpu->plan->steps[index];
    int code = step->kind == STEP_LAUNCH ? launch_enqueue(gpu, index)
               : step->kind == STEP_COPY ? copy_enqueue(gpu, step)
                                         : fill_enqueue(gpu, step);
    return driver_accepts(&gpu->driver, code, step_shown(gpu->plan, index).text, error);
}

static bool run_up_enqueue(struct gpu_state *gpu, struct error *error)
{
    return (gpu->run_up || CALL(cuMemAlloc, &gpu->run_up, RUN_UP_BYTES)) &&
           CALL(cuMemsetD32Async, gpu->run_up, 0, RUN_UP_BYTES / sizeof(unsigned), NULL);
}

bool gpu_run_steps(void *state, const struct run_request *run, start_notice *notice,
                   struct worker_reply *reply, struct error *error)
{
    struct gpu_state *gpu = state;
    const struct driver *driver = &gpu->driver;
    float milliseconds;
    if ((notice && !notice(error)) ||
        (run->loads && !gpu_copy_buffers(gpu, TRANSFER_TO_DEVICE, error)) ||
        (run->with_run_up && !run_up_enqueue(gpu, error)) ||
        !CALL(cuEventRecord, gpu->events[0], NULL))
        return false;
    bool enqueued = true;
    for (size_t i = 0; enqueued && i < run->step_count; i++)
        enqueued = step_enqueue(gpu, run->first_step + i, error);
    /* A step may be refused because an earlier one has faulted, and then that is the reason. */
    int recorded = driver->cuEventRecord(gpu->events[1], NULL);
    if (!driver_accepts(driver, driver->cuCtxSynchronize(), "the launch", error)) {
        reply->status = error->kind == ERROR_SUBMISSION ? REPLY_FAULTED : reply->status;
        return false;
    }
    if (!enqueued || !driver_ok(driver, recorded, "cuEventRecord", error) ||
        !CALL(cuEventElapsedTime, &milliseconds, gpu->events[0], gpu->events[1]))
        return false;
    reply->nanoseconds = (uint64_t)((double)milliseconds * 1e6);
    return !run->fetches || gpu_copy_buffers(gpu, TRANSFER_FROM_DEVICE, error);
}

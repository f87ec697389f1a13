/* CUDA on an NVIDIA GPU: nvcc builds the file, its host code is recorded in a process of its own,
 * and the driver launches the cubin's kernels. */
#include "harness/base/file.h"
#include "harness/base/text.h"
#include "harness/worker/cuda/gpu/steps.h"

#include <stdlib.h>
#include <string.h>

#define CALL(...) DRIVER_CALL(driver, error, __VA_ARGS__)
#define PTX_LARGEST (64 * MIB)

/* The identity is spelled as the OpenCL back end spells it, so both take the same lock. */
static bool device_describe(const struct driver *driver, int ordinal, int *device,
                            struct device_address *address, struct error *error)
{
    unsigned long long uuid[2];
    int version;
    *address = (struct device_address){.device.type = DEVICE_GPU};
    if (!CALL(cuDeviceGet, device, ordinal) || !CALL(cuDeviceGetUuid, uuid, *device) ||
        !CALL(cuDeviceGetName, address->device.name, DEVICE_NAME_SIZE - 1, *device) ||
        !CALL(cuDriverGetVersion, &version))
        return false;
    text_format(address->identity, sizeof address->identity, "%llx%llx", uuid[0], uuid[1]);
    text_format(address->device.driver, DEVICE_NAME_SIZE, "CUDA %d.%d", version / 1000,
                version % 1000 / 10);
    return true;
}

static void gpu_list(struct device_addresses *found)
{
    struct driver driver;
    struct error ignored;
    struct device_address address;
    int count, device;
    if (!driver_open(&driver, &ignored) || driver.cuDeviceGetCount(&count) != 0)
        return;
    for (int i = 0; i < count; i++)
        if (device_describe(&driver, i, &device, &address, &ignored))
            address_offer(found, &address, BACK_END_CUDA_GPU);
}

static bool device_find(const struct driver *driver, const struct device_address *wanted,
                        int *device, struct error *error)
{
    struct device_address address;
    int count;
    if (!CALL(cuDeviceGetCount, &count))
        return false;
    for (int i = 0; i < count; i++) {
        if (!device_describe(driver, i, device, &address, error))
            return false;
        if (strcmp(address.identity, wanted->identity) == 0)
            return true;
    }
    return error_system(error, "NVIDIA's driver does not list %s", wanted->device.name);
}

static bool gpu_prepare(void *state, const struct open_request *request, struct error *error)
{
    struct gpu_state *gpu = state;
    return request->sanitized ||
           ((gpu->program.job = host_job_create(error)) &&
            host_process_start(&gpu->host, gpu->program.job, request->confine, error));
}

static bool gpu_open(void *state, const struct open_request *request, char *arena,
                     struct device_limits *limits, struct error *error)
{
    struct gpu_state *gpu = state;
    const struct driver *driver = &gpu->driver;
    struct cuda_build *build = &gpu->program.build;
    int device;
    void *context;
    *build = (struct cuda_build){TARGET_GPU, .nvcc = request->sanitized ? NULL : gpu->nvcc};
    const char *toolkit = getenv(TOOLKIT_VARIABLE);
    gpu->arena = arena;
    gpu->margin = request->sanitized ? 0 : GUARD_BYTES;
    gpu->ptx = buffer_with_cap(PTX_LARGEST);
    if (!toolkit)
        return error_system(error, "nvcc is not installed");
    if (!path_join(gpu->nvcc, toolkit, "bin/nvcc", error) || !driver_open(&gpu->driver, error) ||
        !device_find(driver, &request->address, &device, error) ||
        !CALL(cuDeviceGetAttribute, &build->gpu.multiprocessors, DEVICE_MULTIPROCESSORS, device) ||
        !CALL(cuDeviceGetAttribute, &build->gpu.major, DEVICE_MAJOR, device) ||
        !CALL(cuDeviceGetAttribute, &build->gpu.minor, DEVICE_MINOR, device) ||
        !CALL(cuDeviceGetAttribute, &build->gpu.shared_bytes_on_request,
              DEVICE_SHARED_BYTES_ON_REQUEST, device))
        return false;
    *limits =
        (struct device_limits){1024, {1024, 1024, 64}, (size_t)build->gpu.shared_bytes_on_request};
    return CALL(cuDevicePrimaryCtxRetain, &context, device) && CALL(cuCtxSetCurrent, context) &&
           CALL(cuEventCreate, &gpu->events[0], 0) && CALL(cuEventCreate, &gpu->events[1], 0);
}

static bool gpu_build(void *state, const struct buffer *text, bool unoptimised, struct buffer *log,
                      struct error *error)
{
    struct gpu_state *gpu = state;
    const struct driver *driver = &gpu->driver;
    const struct cuda_products *products = &gpu->program.products;
    void *old = gpu->module;
    (void)unoptimised;
    gpu->module = NULL;
    buffer_clear(&gpu->ptx);
    if ((old && !CALL(cuModuleUnload, old)) || !program_build(&gpu->program, text, log, error) ||
        !file_read(products->ptx, &gpu->ptx, error))
        return false;
    ptx_read(buffer_text(&gpu->ptx), &gpu->kernels);
    bool ok = CALL(cuModuleLoad, &gpu->module, products->cubin);
    for (size_t i = 0; ok && i < gpu->kernels.count; i++) {
        void *function;
        ok = gpu_function_find(gpu, i, &function, error) &&
             CALL(cuFuncGetAttribute, &gpu->shared_bytes[i], FUNCTION_SHARED_BYTES, function) &&
             program_check_shared(&gpu->program, (size_t)gpu->shared_bytes[i], error);
    }
    return ok;
}

static bool gpu_record(void *state, struct shape shape, start_notice *notice, struct buffer *out,
                       struct error *error)
{
    struct gpu_state *gpu = state;
    struct cuda_record *record = &gpu->program.record;
    program_begin_recording(&gpu->program, shape);
    gpu->program.job->has_kernels = true;
    gpu->program.job->kernels = gpu->kernels;
    if ((notice && !notice(error)) || !host_process_run(&gpu->host, error) ||
        !program_take_record(&gpu->program, error))
        return false;
    for (size_t i = 0; i < MIN_OF(record->step_count, PLAN_STEPS_MOST); i++) {
        struct cuda_launch *launch = &record->steps[i].launch;
        if (launch->handle < gpu->kernels.count)
            launch->static_bytes = (uint64_t)gpu->shared_bytes[launch->handle];
    }
    buffer_append(out, record, sizeof *record);
    return buffer_check(out, error);
}

static bool gpu_report(void *state, struct worker_report *report)
{
    return program_report(&((struct gpu_state *)state)->program, report);
}

const struct back_end cuda_gpu_back_end = {
    .language = LANGUAGE_CUDA,
    .state_size = sizeof(struct gpu_state),
    .list = gpu_list,
    .prepare = gpu_prepare,
    .open = gpu_open,
    .build = gpu_build,
    .record = gpu_record,
    .bind = gpu_bind,
    .transfer = gpu_copy_buffers,
    .run = gpu_run_steps,
    .report = gpu_report,
};

/* cuBLAS in its default mode, which is true FP32, on a CUDA device of the same model. */
#include "reference/bench/peer.h"

#include <string.h>

typedef unsigned long long device_pointer;

static struct {
    int (*init)(unsigned flags);
    int (*device_get)(int *device, int ordinal);
    int (*device_name)(char *name, int size, int device);
    int (*context_create)(void **context, unsigned flags, int device);
    int (*context_destroy)(void *context);
    int (*allocate)(device_pointer *memory, size_t size);
    int (*upload)(device_pointer to, const void *from, size_t size);
    int (*download)(void *to, device_pointer from, size_t size);
    int (*event_create)(void **event, unsigned flags);
    int (*event_record)(void *event, void *stream);
    int (*event_await)(void *event);
    int (*event_elapsed)(float *milliseconds, void *start, void *end);
    int device;
} cuda;

static struct {
    int (*create)(void **handle);
    int (*destroy)(void *handle);
    int (*property)(int which, int *value);
    int (*sgemm)(void *handle, int a_form, int b_form, int m, int n, int k, const float *alpha,
                 device_pointer a, int a_stride, device_pointer b, int b_stride, const float *beta,
                 device_pointer c, int c_stride);
} cublas;

static struct {
    void *context, *handle, *start, *end;
    device_pointer matrices[MATRIX_COUNT];
    struct arena_layout layout;
} opened;

static bool cuda_ok(int code, const char *call, struct error *error)
{
    return code == 0 || error_system(error, "%s failed with code %d", call, code);
}

static bool driver_load(const char *model)
{
    static const char *const files[] = {"libcuda.so.1", NULL};
    static const struct peer_symbol symbols[] = {
        {"cuInit", &cuda.init},
        {"cuDeviceGet", &cuda.device_get},
        {"cuDeviceGetName", &cuda.device_name},
        {"cuCtxCreate_v2", &cuda.context_create},
        {"cuCtxDestroy_v2", &cuda.context_destroy},
        {"cuMemAlloc_v2", &cuda.allocate},
        {"cuMemcpyHtoD_v2", &cuda.upload},
        {"cuMemcpyDtoH_v2", &cuda.download},
        {"cuEventCreate", &cuda.event_create},
        {"cuEventRecord", &cuda.event_record},
        {"cuEventSynchronize", &cuda.event_await},
        {"cuEventElapsedTime", &cuda.event_elapsed},
        {0},
    };
    if (!library_load(files, symbols) || cuda.init(0) != 0)
        return false;
    char name[DEVICE_NAME_SIZE];
    for (int ordinal = 0; cuda.device_get(&cuda.device, ordinal) == 0; ordinal++)
        if (cuda.device_name(name, sizeof name, cuda.device) == 0 && strcmp(name, model) == 0)
            return true;
    return false;
}

static bool cublas_load(const struct setup *setup, char *note, size_t size)
{
    static const char *const files[] = {
        "libcublas.so",
        "libcublas.so.13",
        "libcublas.so.12",
        "libcublas.so.11",
        "/usr/local/cuda/lib64/libcublas.so",
        NULL,
    };
    static const struct peer_symbol symbols[] = {
        {"cublasCreate_v2", &cublas.create},
        {"cublasDestroy_v2", &cublas.destroy},
        {"cublasGetProperty", &cublas.property},
        {"cublasSgemm_v2", &cublas.sgemm},
        {0},
    };
    int major, minor;
    if (setup->device.type != DEVICE_GPU || !driver_load(setup->device.name) ||
        !library_load(files, symbols) || cublas.property(0, &major) != 0 ||
        cublas.property(1, &minor) != 0)
        return false;
    text_format(note, size, "version %d.%d, cublasSgemm in FP32; timed by device events", major,
                minor);
    return true;
}

static bool cublas_open(const struct setup *setup, const struct arena_layout *layout,
                        struct error *error)
{
    (void)setup;
    opened.layout = *layout;
    if (!cuda_ok(cuda.context_create(&opened.context, 0, cuda.device), "cuCtxCreate", error))
        return false;
    for (int i = 0; i < MATRIX_COUNT; i++)
        if (!cuda_ok(cuda.allocate(&opened.matrices[i], layout->buffers[i].size), "cuMemAlloc",
                     error))
            return false;
    return cuda_ok(cuda.event_create(&opened.start, 0), "cuEventCreate", error) &&
           cuda_ok(cuda.event_create(&opened.end, 0), "cuEventCreate", error) &&
           cuda_ok(cublas.create(&opened.handle), "cublasCreate", error);
}

/* The context takes the memory and the events with it. */
static bool cublas_close(struct error *error)
{
    const bool ok =
        (!opened.handle || cuda_ok(cublas.destroy(opened.handle), "cublasDestroy", error)) &&
        (!opened.context || cuda_ok(cuda.context_destroy(opened.context), "cuCtxDestroy", error));
    memset(&opened, 0, sizeof opened);
    return ok;
}

static bool matrix_upload(enum matrix matrix, const float *from, struct error *error)
{
    return cuda_ok(cuda.upload(opened.matrices[matrix], from, opened.layout.buffers[matrix].size),
                   "cuMemcpyHtoD", error);
}

/* cuBLAS is column-major, so it sees the transposes, and is asked for Cᵀ = Bᵀ·Aᵀ. */
static bool product_enqueue(struct shape shape, struct error *error)
{
    const float one = 1, zero = 0;
    return cuda_ok(cublas.sgemm(opened.handle, 0, 0, shape.n, shape.m, shape.k, &one,
                                opened.matrices[MATRIX_B], shape.n, opened.matrices[MATRIX_A],
                                shape.k, &zero, opened.matrices[MATRIX_C], shape.n),
                   "cublasSgemm", error);
}

/* The timed call queues behind an untimed one, so that cuBLAS is not charged for its host code. */
static bool cublas_multiply(const struct problem *problem, double *seconds, struct error *error)
{
    float milliseconds;
    if (!matrix_upload(MATRIX_A, problem->a, error) ||
        !matrix_upload(MATRIX_B, problem->b, error) || !product_enqueue(problem->shape, error) ||
        !cuda_ok(cuda.event_record(opened.start, NULL), "cuEventRecord", error) ||
        !product_enqueue(problem->shape, error) ||
        !cuda_ok(cuda.event_record(opened.end, NULL), "cuEventRecord", error) ||
        !cuda_ok(cuda.event_await(opened.end), "cuEventSynchronize", error) ||
        !cuda_ok(cuda.event_elapsed(&milliseconds, opened.start, opened.end), "cuEventElapsedTime",
                 error))
        return false;
    *seconds = milliseconds / 1000.0;
    return cuda_ok(
        cuda.download(problem->c, opened.matrices[MATRIX_C], opened.layout.buffers[MATRIX_C].size),
        "cuMemcpyDtoH", error);
}

const struct peer peer_cublas = {
    .name = "cuBLAS",
    .load = cublas_load,
    .open = cublas_open,
    .close = cublas_close,
    .multiply = cublas_multiply,
};

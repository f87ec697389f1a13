/* cuBLAS in its default mode, which is true FP32, on a CUDA device of the same model. */
#include "reference/bench/peer.h"

#include "harness/worker/cuda/gpu/driver.h"

#include <string.h>

/* These last as long as the program does. */
static struct {
    struct driver driver;
    int device;
    void *context, *start, *end;
} cuda;

#define CUDA_CALL(error, ...) DRIVER_CALL(&cuda.driver, error, __VA_ARGS__)

static struct {
    int (*create)(void **handle);
    int (*destroy)(void *handle);
    int (*property)(int which, int *value);
    int (*sgemm)(void *handle, int a_form, int b_form, int m, int n, int k, const float *alpha,
                 uint64_t a, int a_stride, uint64_t b, int b_stride, const float *beta, uint64_t c,
                 int c_stride);
} cublas;

static struct {
    void *handle;
    uint64_t matrices[MATRIX_COUNT];
    struct arena_layout layout;
} opened;

static bool cublas_ok(int code, const char *call, struct error *error)
{
    return code == 0 || error_system(error, "%s failed with code %d", call, code);
}

static bool device_find(const char *model)
{
    struct error absent;
    char name[DEVICE_NAME_SIZE];
    if (!driver_open(&cuda.driver, &absent))
        return false;
    for (int ordinal = 0; CUDA_CALL(&absent, cuDeviceGet, &cuda.device, ordinal); ordinal++)
        if (CUDA_CALL(&absent, cuDeviceGetName, name, sizeof name, cuda.device) &&
            strcmp(name, model) == 0)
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
    if (setup->device.type != DEVICE_GPU || !device_find(setup->device.name) ||
        !library_load(files, symbols) || cublas.property(0, &major) != 0 ||
        cublas.property(1, &minor) != 0)
        return false;
    text_format(note, size, "version %d.%d, cublasSgemm in FP32; timed by device events", major,
                minor);
    return true;
}

static bool context_open(struct error *error)
{
    return CUDA_CALL(error, cuDevicePrimaryCtxRetain, &cuda.context, cuda.device) &&
           CUDA_CALL(error, cuCtxSetCurrent, cuda.context) &&
           CUDA_CALL(error, cuEventCreate, &cuda.start, 0) &&
           CUDA_CALL(error, cuEventCreate, &cuda.end, 0);
}

static bool cublas_open(const struct setup *setup, const struct arena_layout *layout,
                        struct error *error)
{
    (void)setup;
    opened.layout = *layout;
    /* CLBlast's driver may have made another context current since the last round. */
    bool ok = cuda.context ? CUDA_CALL(error, cuCtxSetCurrent, cuda.context) : context_open(error);
    for (int i = 0; ok && i < MATRIX_COUNT; i++)
        ok = CUDA_CALL(error, cuMemAlloc, &opened.matrices[i], layout->buffers[i].size);
    return ok && cublas_ok(cublas.create(&opened.handle), "cublasCreate", error);
}

static bool cublas_close(struct error *error)
{
    bool ok = !opened.handle || cublas_ok(cublas.destroy(opened.handle), "cublasDestroy", error);
    for (int i = 0; ok && i < MATRIX_COUNT; i++)
        ok = !opened.matrices[i] || CUDA_CALL(error, cuMemFree, opened.matrices[i]);
    memset(&opened, 0, sizeof opened);
    return ok;
}

static bool matrix_upload(enum matrix matrix, const float *from, struct error *error)
{
    return CUDA_CALL(error, cuMemcpyHtoD, opened.matrices[matrix], from,
                     opened.layout.buffers[matrix].size);
}

/* cuBLAS is column-major, so it sees the transposes, and is asked for Cᵀ = Bᵀ·Aᵀ. */
static bool product_enqueue(struct shape shape, struct error *error)
{
    const float one = 1, zero = 0;
    return cublas_ok(cublas.sgemm(opened.handle, 0, 0, shape.n, shape.m, shape.k, &one,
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
        !CUDA_CALL(error, cuEventRecord, cuda.start, NULL) ||
        !product_enqueue(problem->shape, error) ||
        !CUDA_CALL(error, cuEventRecord, cuda.end, NULL) ||
        !driver_ok(&cuda.driver, cuda.driver.cuCtxSynchronize(), "cuCtxSynchronize", error) ||
        !CUDA_CALL(error, cuEventElapsedTime, &milliseconds, cuda.start, cuda.end))
        return false;
    *seconds = milliseconds / 1000.0;
    return CUDA_CALL(error, cuMemcpyDtoH, problem->c, opened.matrices[MATRIX_C],
                     opened.layout.buffers[MATRIX_C].size);
}

const struct peer peer_cublas = {
    .name = "cuBLAS",
    .load = cublas_load,
    .open = cublas_open,
    .close = cublas_close,
    .multiply = cublas_multiply,
};

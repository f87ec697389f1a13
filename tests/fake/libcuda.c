/* Stands in for NVIDIA's driver, so that the GPU's back end can be tested with nvcc and no GPU.
 *
 * Its memory is the process's own. It runs no cubin: a launch whose packed arguments have the size
 * of (A, B, C, M, N, K) multiplies those, so the result is right only if they were recorded right.
 */
#include "harness/worker/cuda/gpu/driver.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define AT(address) ((char *)(uintptr_t)(address)) /* NOLINT(performance-no-int-to-ptr) */
#define DOES(name, parameters, action) \
    int name parameters                \
    {                                  \
        action;                        \
        return 0;                      \
    }
#define IGNORED(name) DOES(name, (void), )

IGNORED(cuInit)
IGNORED(cuCtxSetCurrent)
IGNORED(cuCtxSynchronize)
IGNORED(cuDevicePrimaryCtxRetain)
IGNORED(cuModuleUnload)
IGNORED(cuModuleGetFunction)
IGNORED(cuFuncSetAttribute)
IGNORED(cuMemHostRegister_v2)
IGNORED(cuMemHostUnregister)
IGNORED(cuEventCreate)
IGNORED(cuEventRecord)
IGNORED(cuMemsetD8Async)
IGNORED(cuMemsetD2D8Async)
IGNORED(cuMemsetD2D32Async)
DOES(cuGetErrorName, (int code, const char **name), *name = code ? "an error" : "none")
DOES(cuDriverGetVersion, (int *version), *version = 13000)
DOES(cuDeviceGetCount, (int *count), *count = 1)
DOES(cuDeviceGet, (int *device), *device = 0)
DOES(cuDeviceGetName, (char *name), memcpy(name, "Fake CUDA GPU", sizeof "Fake CUDA GPU"))
DOES(cuDeviceGetUuid_v2, (void *uuid), memset(uuid, 0xfa, 16))
DOES(cuDeviceGetAttribute, (int *value, int attribute),
     *value = attribute == DEVICE_MAJOR   ? 8
              : attribute == DEVICE_MINOR ? 0
                                          : 100000)
DOES(cuFuncGetAttribute, (int *value, int attribute),
     *value = attribute == FUNCTION_THREADS_MOST ? 1024 : 0)
DOES(cuMemAlloc_v2, (uint64_t * address, size_t bytes), *address = (uintptr_t)malloc(bytes))
DOES(cuMemFree_v2, (uint64_t address), free(AT(address)))
DOES(cuMemcpyHtoD_v2, (uint64_t to, const void *from, size_t bytes), memcpy(AT(to), from, bytes))
DOES(cuMemcpyDtoH_v2, (void *to, uint64_t from, size_t bytes), memcpy(to, AT(from), bytes))
DOES(cuMemcpyDtoDAsync_v2, (uint64_t to, uint64_t from, size_t bytes),
     memcpy(AT(to), AT(from), bytes))
DOES(cuEventElapsedTime, (float *milliseconds), *milliseconds = 0)

int cuModuleLoad(void **module, const char *path)
{
    *module = module;
    return access(path, R_OK) != 0;
}

int cuModuleGetGlobal_v2(uint64_t *address, size_t *bytes)
{
    static char every_variable[1024];
    *address = (uintptr_t)every_variable;
    *bytes = sizeof every_variable;
    return 0;
}

int cuMemsetD32Async(uint64_t to, unsigned value, size_t count)
{
    for (size_t i = 0; i < count; i++)
        memcpy(AT(to) + i * sizeof value, &value, sizeof value);
    return 0;
}

int cuMemcpy2DAsync_v2(const struct driver_copy *copy)
{
    for (size_t row = 0; row < copy->rows; row++)
        memcpy(AT(copy->to.device) + row * copy->to.pitch,
               AT(copy->from.device) + row * copy->from.pitch, copy->width);
    return 0;
}

int cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   void *stream, void **arguments, void **extra)
{
    struct {
        float *a, *b, *c;
        int m, n, k;
    } given;
    size_t size = 3 * sizeof(float *) + 3 * sizeof(int);
    (void)function, (void)shared_bytes, (void)stream, (void)arguments;
    if (!(grid_x && grid_y && grid_z && block_x && block_y && block_z) ||
        *(size_t *)extra[3] != size)
        return 1;
    memcpy(&given, extra[1], size);
    for (int cell = 0; cell < given.m * given.n; cell++) {
        float sum = 0;
        for (int k = 0; k < given.k; k++)
            sum += given.a[cell / given.n * given.k + k] * given.b[k * given.n + cell % given.n];
        given.c[cell] = sum;
    }
    return 0;
}

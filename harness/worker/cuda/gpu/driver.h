/* NVIDIA's driver, loaded when it is needed, so that building the harness needs nothing of CUDA's.
 * The names and numbers are those of its cuda.h. */
#pragma once

#include "harness/base/error.h"

#include <stddef.h>
#include <stdint.h>

enum {
    DEVICE_MULTIPROCESSORS = 16,
    DEVICE_MAJOR = 75,
    DEVICE_MINOR = 76,
    DEVICE_SHARED_BYTES_ON_REQUEST = 97,
    FUNCTION_THREADS_MOST = 0,
    FUNCTION_SHARED_BYTES = 1,
    FUNCTION_REGISTERS = 4,
    FUNCTION_DYNAMIC_BYTES_MOST = 8,
    MEMORY_ON_DEVICE = 2,
};

/* CUDA_MEMCPY2D. */
struct driver_copy {
    struct {
        size_t x, y;
        int memory_type;
        void *host;
        uint64_t device;
        void *array;
        size_t pitch;
    } from, to;
    size_t width, rows;
};

/* Each returns 0, or the number of an error. A stream of NULL is the default one. */
#define DRIVER_FUNCTIONS(X)                                                                       \
    X(cuInit, "", unsigned flags)                                                                 \
    X(cuGetErrorName, "", int code, const char **name)                                            \
    X(cuDriverGetVersion, "", int *version)                                                       \
    X(cuDeviceGetCount, "", int *count)                                                           \
    X(cuDeviceGet, "", int *device, int ordinal)                                                  \
    X(cuDeviceGetName, "", char *name, int size, int device)                                      \
    X(cuDeviceGetUuid, "_v2", void *uuid, int device)                                             \
    X(cuDeviceGetAttribute, "", int *value, int attribute, int device)                            \
    X(cuDevicePrimaryCtxRetain, "", void **context, int device)                                   \
    X(cuCtxSetCurrent, "", void *context)                                                         \
    X(cuCtxSynchronize, "", void)                                                                 \
    X(cuModuleLoad, "", void **module, const char *path)                                          \
    X(cuModuleUnload, "", void *module)                                                           \
    X(cuModuleGetFunction, "", void **function, void *module, const char *name)                   \
    X(cuModuleGetGlobal, "_v2", uint64_t *address, size_t *bytes, void *module, const char *name) \
    X(cuFuncGetAttribute, "", int *value, int attribute, void *function)                          \
    X(cuFuncSetAttribute, "", void *function, int attribute, int value)                           \
    X(cuMemAlloc, "_v2", uint64_t *address, size_t bytes)                                         \
    X(cuMemFree, "_v2", uint64_t address)                                                         \
    X(cuMemHostRegister, "_v2", void *memory, size_t bytes, unsigned flags)                       \
    X(cuMemHostUnregister, "", void *memory)                                                      \
    X(cuMemcpyHtoD, "_v2", uint64_t to, const void *from, size_t bytes)                           \
    X(cuMemcpyDtoH, "_v2", void *to, uint64_t from, size_t bytes)                                 \
    X(cuMemcpyDtoDAsync, "_v2", uint64_t to, uint64_t from, size_t bytes, void *stream)           \
    X(cuMemcpy2DAsync, "_v2", const struct driver_copy *copy, void *stream)                       \
    X(cuMemsetD8Async, "", uint64_t to, unsigned char value, size_t count, void *stream)          \
    X(cuMemsetD32Async, "", uint64_t to, unsigned value, size_t count, void *stream)              \
    X(cuMemsetD2D8Async, "", uint64_t to, size_t pitch, unsigned char value, size_t width,        \
      size_t rows, void *stream)                                                                  \
    X(cuMemsetD2D32Async, "", uint64_t to, size_t pitch, unsigned value, size_t width,            \
      size_t rows, void *stream)                                                                  \
    X(cuEventCreate, "", void **event, unsigned flags)                                            \
    X(cuEventRecord, "", void *event, void *stream)                                               \
    X(cuEventElapsedTime, "", float *milliseconds, void *start, void *end)                        \
    X(cuLaunchKernel, "", void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,      \
      unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream,  \
      void **arguments, void **extra)

struct driver {
#define DRIVER_MEMBER(name, version, ...) int (*name)(__VA_ARGS__);
    DRIVER_FUNCTIONS(DRIVER_MEMBER)
#undef DRIVER_MEMBER
};

/* Loads and starts it. */
bool driver_open(struct driver *driver, struct error *error);

/* Whether `code` is success. If not, the error names the call and the code, as the machine's. */
bool driver_ok(const struct driver *driver, int code, const char *call, struct error *error);

/* The same for a call that a bad kernel can make fail: ERROR_SUBMISSION, unless the machine lacks
 * memory or its GPU has failed. */
bool driver_accepts(const struct driver *driver, int code, const char *call, struct error *error);

#define DRIVER_CALL(driver, error, name, ...) \
    driver_ok(driver, (driver)->name(__VA_ARGS__), #name, error)

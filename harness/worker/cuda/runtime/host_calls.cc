/* Takes the place of NVIDIA's run-time library: each call is passed to the harness, which records
 * it. The linker sends memcpy, malloc, exit and their kin here too (see toolchain.c).
 *
 * Only CUDA's types are included, since its functions' signatures change between versions. A C
 * function may leave out the trailing parameters that it does not read. */
#include "bridge.h"

#ifdef GEMMGRADE_FOR_GPU
#include <driver_types.h>
#include <vector_types.h>
#else
#include "types.cuh"
#endif

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define SITE ((const char *)__builtin_return_address(0) - 1)
#define PITCH_ALIGNMENT 512
#define PAGE_LEAST 4096
#define GIB ((size_t)1 << 30)

static const gemmgrade_bridge *bridge;
static cudaError_t last_error;

__attribute__((constructor(101))) static void bridge_find()
{
    bridge = (const gemmgrade_bridge *)strtoull(getenv(GEMMGRADE_BRIDGE_VARIABLE), NULL, 16);
}

template <class T, class Value> static cudaError_t answer(T *out, Value value)
{
    if (!out)
        return last_error = cudaErrorInvalidValue;
    *out = (T)value;
    return cudaSuccess;
}

static cudaError_t device_check(int device)
{
    return device == 0 ? cudaSuccess : last_error = cudaErrorInvalidDevice;
}

static cudaError_t launch_record(const gemmgrade_launch *launch, const void *site)
{
    return bridge->host.launch(launch, site) ? cudaSuccess
                                             : last_error = cudaErrorInvalidConfiguration;
}

extern "C" {

void *__real_memmove(void *, const void *, size_t);
void *__real_memset(void *, int, size_t);
void *__real_malloc(size_t);
void *__real_calloc(size_t, size_t);
void *__real_aligned_alloc(size_t, size_t);
void __real_free(void *);

#define ALSO_CALLED(other, name) extern __typeof__(name) other __attribute__((alias(#name)))

static cudaError_t copy(gemmgrade_transfer what, const void *site);

#ifdef GEMMGRADE_FOR_GPU
#include "nvcc_calls.cc"
#else
#include "kernel_calls.cc"
#endif

static cudaError_t copy(gemmgrade_transfer what, const void *site)
{
    if (what.rows > 1 && (what.width > what.to_pitch || what.width > what.from_pitch))
        return last_error = cudaErrorInvalidValue;
    if (!transfer_is_in_kernel(&what, site) && bridge->host.copy(&what, site))
        return cudaSuccess;
    for (size_t row = 0; row < what.rows; row++)
        __real_memmove((char *)what.to + row * what.to_pitch,
                       (const char *)what.from + row * what.from_pitch, what.width);
    return cudaSuccess;
}

static cudaError_t fill(gemmgrade_transfer what, int byte, const void *site)
{
    if (what.rows > 1 && what.width > what.to_pitch)
        return last_error = cudaErrorInvalidValue;
    if (!transfer_is_in_kernel(&what, site) && bridge->host.fill(&what, byte, site))
        return cudaSuccess;
    for (size_t row = 0; row < what.rows; row++)
        __real_memset((char *)what.to + row * what.to_pitch, byte, what.width);
    return cudaSuccess;
}

#define IGNORE(name) \
    cudaError_t name() { return cudaSuccess; }
GEMMGRADE_IGNORED_CALLS(IGNORE);
IGNORE(cudaMemPrefetchAsync_v2);
IGNORE(cudaMemAdvise_v2);

cudaError_t cudaPeekAtLastError() { return last_error; }

cudaError_t cudaGetLastError()
{
    cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return error == cudaSuccess                     ? "no error"
           : error == cudaErrorInvalidConfiguration ? "invalid configuration argument"
           : error == cudaErrorInvalidDevice        ? "invalid device ordinal"
                                                    : "invalid argument";
}
ALSO_CALLED(cudaGetErrorName, cudaGetErrorString);

cudaError_t cudaGetDeviceCount(int *count) { return answer(count, 1); }
cudaError_t cudaGetDevice(int *device) { return answer(device, 0); }
cudaError_t cudaSetDevice(int device) { return device_check(device); }
cudaError_t cudaDeviceCanAccessPeer(int *can) { return answer(can, 0); }
cudaError_t cudaDriverGetVersion(int *version) { return answer(version, 12000); }
ALSO_CALLED(cudaRuntimeGetVersion, cudaDriverGetVersion);

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    if (least)
        *least = 0;
    return greatest ? answer(greatest, 0) : cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *out, int device)
{
    cudaDeviceProp gpu = {};
    strcpy(gpu.name, "The course's GPU");
    gpu.major = bridge->gpu.major;
    gpu.minor = bridge->gpu.minor;
    gpu.multiProcessorCount = bridge->gpu.multiprocessors;
    gpu.totalGlobalMem = 16 * GIB;
    gpu.totalConstMem = gpu.regsPerBlock = gpu.regsPerMultiprocessor = 65536;
    gpu.l2CacheSize = 50 << 20;
    gpu.sharedMemPerBlock = 48 << 10;
    gpu.sharedMemPerBlockOptin = bridge->gpu.shared_bytes_on_request;
    gpu.sharedMemPerMultiprocessor = gpu.sharedMemPerBlockOptin + 1024;
    gpu.warpSize = gpu.maxBlocksPerMultiProcessor = 32;
    gpu.maxThreadsPerBlock = gpu.maxThreadsDim[0] = gpu.maxThreadsDim[1] = 1024;
    gpu.maxThreadsDim[2] = 64;
    gpu.maxThreadsPerMultiProcessor = 2048;
    gpu.maxGridSize[0] = 0x7fffffff;
    gpu.maxGridSize[1] = gpu.maxGridSize[2] = 65535;
    gpu.concurrentKernels = gpu.asyncEngineCount = gpu.canMapHostMemory = 1;
    gpu.unifiedAddressing = gpu.managedMemory = 1;
    return device == 0 ? answer(out, gpu) : device_check(device);
}
ALSO_CALLED(cudaGetDeviceProperties_v2, cudaGetDeviceProperties);

cudaError_t cudaDeviceGetAttribute(int *out, cudaDeviceAttr attribute, int device)
{
    cudaDeviceProp gpu;
    if (cudaGetDeviceProperties(&gpu, device) != cudaSuccess)
        return last_error;
    const struct {
        cudaDeviceAttr attribute;
        size_t value;
    } known[] = {
        {cudaDevAttrMaxThreadsPerBlock, (size_t)gpu.maxThreadsPerBlock},
        {cudaDevAttrMaxBlockDimX, (size_t)gpu.maxThreadsDim[0]},
        {cudaDevAttrMaxBlockDimY, (size_t)gpu.maxThreadsDim[1]},
        {cudaDevAttrMaxBlockDimZ, (size_t)gpu.maxThreadsDim[2]},
        {cudaDevAttrMaxGridDimX, (size_t)gpu.maxGridSize[0]},
        {cudaDevAttrMaxGridDimY, (size_t)gpu.maxGridSize[1]},
        {cudaDevAttrMaxGridDimZ, (size_t)gpu.maxGridSize[2]},
        {cudaDevAttrMaxSharedMemoryPerBlock, gpu.sharedMemPerBlock},
        {cudaDevAttrMaxSharedMemoryPerBlockOptin, gpu.sharedMemPerBlockOptin},
        {cudaDevAttrMaxSharedMemoryPerMultiprocessor, gpu.sharedMemPerMultiprocessor},
        {cudaDevAttrWarpSize, (size_t)gpu.warpSize},
        {cudaDevAttrMaxRegistersPerBlock, (size_t)gpu.regsPerBlock},
        {cudaDevAttrMaxRegistersPerMultiprocessor, (size_t)gpu.regsPerMultiprocessor},
        {cudaDevAttrMultiProcessorCount, (size_t)gpu.multiProcessorCount},
        {cudaDevAttrL2CacheSize, (size_t)gpu.l2CacheSize},
        {cudaDevAttrMaxThreadsPerMultiProcessor, (size_t)gpu.maxThreadsPerMultiProcessor},
        {cudaDevAttrComputeCapabilityMajor, (size_t)gpu.major},
        {cudaDevAttrComputeCapabilityMinor, (size_t)gpu.minor},
    };
    for (const auto &row : known)
        if (row.attribute == attribute)
            return answer(out, row.value);
    return answer(out, 0);
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total)
{
    answer(available, 4 * GIB);
    return answer(total, 16 * GIB);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *out, void *memory)
{
    cudaPointerAttributes found = {};
    found.type = bridge->host.owns(memory) ? cudaMemoryTypeDevice : cudaMemoryTypeUnregistered;
    found.devicePointer = memory;
    return answer(out, found);
}

cudaError_t cudaMalloc(void **out, size_t bytes)
{
    return answer(out, bridge->host.allocate(bytes, SITE));
}
ALSO_CALLED(cudaMallocManaged, cudaMalloc);
ALSO_CALLED(cudaMallocAsync, cudaMalloc);
ALSO_CALLED(cudaMallocHost, cudaMalloc);
ALSO_CALLED(cudaHostAlloc, cudaMalloc);

cudaError_t cudaMallocPitch(void **out, size_t *pitch, size_t width, size_t rows)
{
    *pitch = (width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
    return answer(out, bridge->host.allocate(*pitch * rows, SITE));
}

cudaError_t cudaHostGetDevicePointer(void **out, void *memory) { return answer(out, memory); }

cudaError_t cudaFree(void *memory)
{
    return !memory || bridge->host.release(memory) ? cudaSuccess
                                                   : last_error = cudaErrorInvalidValue;
}
ALSO_CALLED(cudaFreeHost, cudaFree);
ALSO_CALLED(cudaFreeAsync, cudaFree);

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes)
{
    return copy({to, bytes, from, bytes, bytes, 1}, SITE);
}
ALSO_CALLED(cudaMemcpyAsync, cudaMemcpy);

cudaError_t cudaMemcpyPeer(void *to, int, const void *from, int, size_t bytes)
{
    return copy({to, bytes, from, bytes, bytes, 1}, SITE);
}
ALSO_CALLED(cudaMemcpyPeerAsync, cudaMemcpyPeer);

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t rows)
{
    return copy({to, to_pitch, from, from_pitch, width, rows}, SITE);
}
ALSO_CALLED(cudaMemcpy2DAsync, cudaMemcpy2D);

cudaError_t cudaMemset(void *to, int byte, size_t bytes)
{
    return fill({to, bytes, NULL, 0, bytes, 1}, byte, SITE);
}
ALSO_CALLED(cudaMemsetAsync, cudaMemset);

cudaError_t cudaMemset2D(void *to, size_t pitch, int byte, size_t width, size_t rows)
{
    return fill({to, pitch, NULL, 0, width, rows}, byte, SITE);
}
ALSO_CALLED(cudaMemset2DAsync, cudaMemset2D);

/* Streams and events are only handles that are not null. */
cudaError_t cudaStreamCreate(void **handle) { return answer(handle, &last_error); }
ALSO_CALLED(cudaStreamCreateWithFlags, cudaStreamCreate);
ALSO_CALLED(cudaStreamCreateWithPriority, cudaStreamCreate);
ALSO_CALLED(cudaEventCreate, cudaStreamCreate);
ALSO_CALLED(cudaEventCreateWithFlags, cudaStreamCreate);

cudaError_t cudaEventElapsedTime(float *milliseconds) { return answer(milliseconds, 1); }
ALSO_CALLED(cudaEventElapsedTime_v2, cudaEventElapsedTime);

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value)
{
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize)
        return cudaSuccess;
    if (value < 0 || value > bridge->gpu.shared_bytes_on_request)
        return last_error = cudaErrorInvalidValue;
    bridge->host.allow_shared(kernel, value);
    return cudaSuccess;
}

/* These two answer alike for every kernel, so that a CPU and a GPU record the same plan. */
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *out)
{
    cudaFuncAttributes usual = {};
    usual.maxThreadsPerBlock = 1024;
    usual.numRegs = 32;
    return answer(out, usual);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks) { return answer(blocks, 1); }
ALSO_CALLED(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
            cudaOccupancyMaxActiveBlocksPerMultiprocessor);

void *__wrap_memcpy(void *to, const void *from, size_t bytes)
{
    copy({to, bytes, from, bytes, bytes, 1}, SITE);
    return to;
}
ALSO_CALLED(__wrap_memmove, __wrap_memcpy);

void *__wrap_memset(void *to, int byte, size_t bytes)
{
    fill({to, bytes, NULL, 0, bytes, 1}, byte, SITE);
    return to;
}

static void *staging_allocate(size_t bytes)
{
    if (kernel_is_running())
        bridge->kernel.stop(GEMMGRADE_STOP_NEEDS_GPU, "malloc in a kernel", NULL);
    return bridge->host.allocate_on_host(bytes);
}

void *__wrap_malloc(size_t bytes)
{
    void *memory = staging_allocate(bytes);
    return memory ? memory : __real_malloc(bytes);
}
ALSO_CALLED(__wrap__Znwm, __wrap_malloc); /* operator new */
ALSO_CALLED(__wrap__Znam, __wrap_malloc); /* operator new[] */

void *__wrap_calloc(size_t count, size_t size)
{
    size_t bytes;
    void *memory = __builtin_mul_overflow(count, size, &bytes) ? NULL : staging_allocate(bytes);
    return memory ? memory : __real_calloc(count, size);
}

/* Staging memory is aligned to a page. */
void *__wrap_aligned_alloc(size_t alignment, size_t bytes)
{
    void *memory = alignment <= PAGE_LEAST ? staging_allocate(bytes) : NULL;
    return memory ? memory : __real_aligned_alloc(alignment, bytes);
}

int __wrap_posix_memalign(void **out, size_t alignment, size_t bytes)
{
    return (*out = __wrap_aligned_alloc(alignment, bytes)) ? 0 : ENOMEM;
}

void __wrap_free(void *memory)
{
    if (!bridge->host.release(memory))
        __real_free(memory);
}
ALSO_CALLED(__wrap__ZdlPv, __wrap_free); /* operator delete, and delete[], with a size or without */
ALSO_CALLED(__wrap__ZdaPv, __wrap_free);
ALSO_CALLED(__wrap__ZdlPvm, __wrap_free);
ALSO_CALLED(__wrap__ZdaPvm, __wrap_free);

static int stop(gemmgrade_stop why, const char *what, const void *site)
{
    (kernel_is_running() ? bridge->kernel.stop : bridge->host.stop)(why, what, site);
    return 0;
}

int gemmgrade_stop_here(gemmgrade_stop why, const char *what) { return stop(why, what, SITE); }
void gemmgrade_undefined() { stop(GEMMGRADE_STOP_UNDEFINED, "", SITE); }
void __wrap_exit() { stop(GEMMGRADE_STOP_EXIT, "exit", SITE); }
void __wrap_abort() { stop(GEMMGRADE_STOP_EXIT, "abort", SITE); }
void __wrap___assert_fail(const char *condition)
{
    stop(GEMMGRADE_STOP_ASSERTION, condition, SITE);
}

} // extern "C"

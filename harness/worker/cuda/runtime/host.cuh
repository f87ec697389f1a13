/* CUDA's run-time API, for a machine with no toolkit. host_calls.cc defines it. */
#pragma once

#include "bridge.h"
#include "types.cuh"

#include <utility>

#define CUDART_VERSION 12000
#define CUDA_VERSION 12000
#define CUDARTAPI

extern "C" {
cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
const char *cudaGetErrorString(cudaError_t);
const char *cudaGetErrorName(cudaError_t);
cudaError_t cudaGetDeviceCount(int *);
cudaError_t cudaGetDevice(int *);
cudaError_t cudaSetDevice(int);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *, int);
cudaError_t cudaDeviceGetAttribute(int *, cudaDeviceAttr, int);
cudaError_t cudaDeviceCanAccessPeer(int *, int, int);
cudaError_t cudaDeviceGetStreamPriorityRange(int *, int *);
cudaError_t cudaDriverGetVersion(int *);
cudaError_t cudaRuntimeGetVersion(int *);
cudaError_t cudaMemGetInfo(size_t *, size_t *);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *, const void *);

cudaError_t cudaMalloc(void **, size_t);
cudaError_t cudaMallocHost(void **, size_t);
cudaError_t cudaHostAlloc(void **, size_t, unsigned);
cudaError_t cudaMallocManaged(void **, size_t, unsigned = 0);
cudaError_t cudaMallocAsync(void **, size_t, cudaStream_t);
cudaError_t cudaMallocPitch(void **, size_t *, size_t, size_t);
cudaError_t cudaHostGetDevicePointer(void **, void *, unsigned);
cudaError_t cudaFree(void *);
cudaError_t cudaFreeHost(void *);
cudaError_t cudaFreeAsync(void *, cudaStream_t);

cudaError_t cudaMemcpy(void *, const void *, size_t, cudaMemcpyKind);
cudaError_t cudaMemcpyAsync(void *, const void *, size_t, cudaMemcpyKind, cudaStream_t = 0);
cudaError_t cudaMemcpyPeer(void *, int, const void *, int, size_t);
cudaError_t cudaMemcpyPeerAsync(void *, int, const void *, int, size_t, cudaStream_t = 0);
cudaError_t cudaMemcpy2D(void *, size_t, const void *, size_t, size_t, size_t, cudaMemcpyKind);
cudaError_t cudaMemcpy2DAsync(void *, size_t, const void *, size_t, size_t, size_t, cudaMemcpyKind,
                              cudaStream_t = 0);
cudaError_t cudaMemcpyToSymbol(const void *, const void *, size_t, size_t = 0,
                               cudaMemcpyKind = cudaMemcpyHostToDevice);
cudaError_t cudaMemset(void *, int, size_t);
cudaError_t cudaMemsetAsync(void *, int, size_t, cudaStream_t = 0);
cudaError_t cudaMemset2D(void *, size_t, int, size_t, size_t);
cudaError_t cudaMemset2DAsync(void *, size_t, int, size_t, size_t, cudaStream_t = 0);

cudaError_t cudaStreamCreate(cudaStream_t *);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *, unsigned);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *, unsigned, int);
cudaError_t cudaEventCreate(cudaEvent_t *);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *, unsigned);
cudaError_t cudaEventElapsedTime(float *, cudaEvent_t, cudaEvent_t);

cudaError_t cudaFuncSetAttribute(const void *, cudaFuncAttribute, int);
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *, const void *);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *, const void *, int, size_t);

void gemmgrade_record_launch(const gemmgrade_launch *);
}

#define GEMMGRADE_INLINE inline __attribute__((always_inline))

#define GEMMGRADE_IGNORE(name) \
    template <class... Any> cudaError_t name(Any...) { return cudaSuccess; }
GEMMGRADE_IGNORED_CALLS(GEMMGRADE_IGNORE)

/* The overloads that spare a caller the cast to void **. */
template <class T> GEMMGRADE_INLINE cudaError_t cudaMalloc(T **out, size_t bytes)
{
    return cudaMalloc((void **)out, bytes);
}
template <class T> GEMMGRADE_INLINE cudaError_t cudaMallocHost(T **out, size_t bytes, unsigned = 0)
{
    return cudaMalloc((void **)out, bytes);
}
template <class T> GEMMGRADE_INLINE cudaError_t cudaHostAlloc(T **out, size_t bytes, unsigned)
{
    return cudaMalloc((void **)out, bytes);
}
template <class T>
GEMMGRADE_INLINE cudaError_t cudaMallocManaged(T **out, size_t bytes, unsigned = 0)
{
    return cudaMalloc((void **)out, bytes);
}
template <class T> GEMMGRADE_INLINE cudaError_t cudaMallocAsync(T **out, size_t bytes, cudaStream_t)
{
    return cudaMalloc((void **)out, bytes);
}
template <class T>
GEMMGRADE_INLINE cudaError_t cudaMallocPitch(T **out, size_t *pitch, size_t width, size_t rows)
{
    return cudaMallocPitch((void **)out, pitch, width, rows);
}
template <class T> cudaError_t cudaHostGetDevicePointer(T **out, void *memory, unsigned flags)
{
    return cudaHostGetDevicePointer((void **)out, memory, flags);
}
template <class T, class... Rest>
GEMMGRADE_INLINE cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t bytes,
                                                Rest...)
{
    return cudaMemcpyToSymbol((const void *)&symbol, from, bytes, (size_t)0, cudaMemcpyDefault);
}
template <class Kernel> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *out, Kernel *kernel)
{
    return cudaFuncGetAttributes(out, (const void *)kernel);
}
inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned) { return cudaEventCreate(event); }
template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel *kernel, cudaFuncAttribute what, int to)
{
    return cudaFuncSetAttribute((const void *)kernel, what, to);
}
template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, Kernel *kernel, int threads,
                                                          size_t bytes)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, threads,
                                                         bytes);
}
template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *blocks, int *threads, Kernel, size_t = 0,
                                               int most = 0)
{
    *threads = most ? most : 1024;
    return cudaDeviceGetAttribute(blocks, cudaDevAttrMultiProcessorCount, 0);
}

namespace gemmgrade
{

struct configuration {
    dim3 grid, block;
    size_t shared_bytes;
    configuration(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t = 0)
        : grid(grid), block(block), shared_bytes(shared_bytes)
    {
    }
};

template <class Closure>
GEMMGRADE_INLINE void record(const configuration &how, const void *kernel, const char *name,
                             Closure closure)
{
#if __has_builtin(__builtin_clear_padding)
    __builtin_clear_padding(&closure); /* or a stale pointer there would be taken for an argument */
#endif
    gemmgrade_launch launch = {{how.grid.x, how.grid.y, how.grid.z},
                               {how.block.x, how.block.y, how.block.z},
                               how.shared_bytes,
                               kernel,
                               name,
                               nullptr,
                               [](const void *saved) { (*(const Closure *)saved)(); },
                               &closure,
                               sizeof closure};
    gemmgrade_record_launch(&launch);
}

/* Launches a name that stands for several functions, or leaves arguments to their defaults. */
template <class Call> struct launcher {
    Call call;
    const void *kernel;
    const char *name;
    configuration how;
    template <class... Arguments> GEMMGRADE_INLINE void launch(Arguments... arguments) const
    {
        record(how, kernel, name, [call = call, arguments...] { call(arguments...); });
    }
    template <class... Arguments> GEMMGRADE_INLINE void operator()(Arguments... arguments) const
    {
        launch(arguments...);
    }
};

/* Launches one known function, so that NULL and {…} convert as they do in a call. */
template <class Call, class... Parameters> struct exact_launcher : launcher<Call> {
    GEMMGRADE_INLINE void operator()(Parameters... arguments) const { this->launch(arguments...); }
    template <class... Fewer, class = char[sizeof...(Fewer) != sizeof...(Parameters) ? 1 : -1]>
    GEMMGRADE_INLINE void operator()(Fewer... arguments) const
    {
        this->launch(arguments...);
    }
};

struct resolver {
    template <class... Parameters> static auto of(void (*kernel)(Parameters...)) { return kernel; }
};

template <class Call, class... Parameters>
exact_launcher<Call, Parameters...> launcher_of(void (*kernel)(Parameters...), Call call,
                                                const char *name, configuration how)
{
    return {{call, (const void *)kernel, name, how}};
}

template <class Resolve, class Call>
auto prepare(int, Resolve resolve, Call call, const char *name, configuration how)
    -> decltype(launcher_of(resolve(resolver()), call, name, how))
{
    return launcher_of(resolve(resolver()), call, name, how);
}

template <class Resolve, class Call>
launcher<Call> prepare(long, Resolve, Call call, const char *name, configuration how)
{
    return {call, nullptr, name, how};
}

template <class... Parameters, size_t... Index>
GEMMGRADE_INLINE void record_from_list(void (*kernel)(Parameters...), const configuration &how,
                                       void **list, std::index_sequence<Index...>)
{
    [&](Parameters... arguments) __attribute__((always_inline))
    {
        record(how, (const void *)kernel, "the kernel", [=] { kernel(arguments...); });
    }
    (*(Parameters *)list[Index]...);
}

} // namespace gemmgrade

/* `kernel<<<grid, block>>>(arguments)` is rewritten as
 * `GEMMGRADE_LAUNCH((kernel), grid, block)(arguments)`. */
#define GEMMGRADE_LAUNCH(kernel, ...)                                         \
    ::gemmgrade::prepare(                                                     \
        0,                                                                    \
        [=](auto gemmgrade_by) -> decltype(gemmgrade_by.of(kernel)) {         \
            return gemmgrade_by.of(kernel);                                   \
        },                                                                    \
        [=](auto... gemmgrade_arguments) { kernel(gemmgrade_arguments...); }, \
        GEMMGRADE_SPELL kernel, ::gemmgrade::configuration(__VA_ARGS__))
#define GEMMGRADE_SPELL(...) #__VA_ARGS__

template <class... Parameters>
GEMMGRADE_INLINE cudaError_t cudaLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                              void **arguments, size_t bytes = 0, cudaStream_t = 0)
{
    gemmgrade::record_from_list(kernel, {grid, block, bytes}, arguments,
                                std::index_sequence_for<Parameters...>());
    return cudaPeekAtLastError();
}

/* A kernel cast to void * has lost its parameters' types, which only nvcc's output can supply. */
#define GEMMGRADE_NEEDS_GPU(what) gemmgrade_stop_here(GEMMGRADE_STOP_NEEDS_GPU, what)
extern "C" int gemmgrade_stop_here(gemmgrade_stop why, const char *what);
GEMMGRADE_INLINE cudaError_t cudaLaunchKernel(const void *, dim3, dim3, void **, size_t = 0,
                                              cudaStream_t = 0)
{
    return (cudaError_t)GEMMGRADE_NEEDS_GPU("cudaLaunchKernel with a void pointer");
}

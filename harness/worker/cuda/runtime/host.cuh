/* CUDA's run-time API, for a machine with no toolkit. host_calls.cc defines it. */
#pragma once

#include "bridge.h"
#include "types.cuh"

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

void *gemmgrade_variable(const void *variable, size_t bytes);
}

#define GEMMGRADE_INLINE inline __attribute__((always_inline))

#define GEMMGRADE_IGNORE(name) \
    template <class... Any> cudaError_t name(Any...) { return cudaSuccess; }
GEMMGRADE_IGNORED_CALLS(GEMMGRADE_IGNORE);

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

/* A __constant__ or __device__ variable is a buffer like any other. */
template <class T> GEMMGRADE_INLINE cudaError_t cudaGetSymbolAddress(void **out, const T &symbol)
{
    *out = gemmgrade_variable((const void *)&symbol, sizeof symbol);
    return cudaSuccess;
}
template <class T, class... Ignored>
GEMMGRADE_INLINE cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t bytes,
                                                size_t offset = 0, Ignored...)
{
    char *start = (char *)gemmgrade_variable((const void *)&symbol, sizeof symbol);
    return cudaMemcpy(start + offset, from, bytes, cudaMemcpyDefault);
}
template <class T, class... Ignored>
GEMMGRADE_INLINE cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t bytes,
                                                  size_t offset = 0, Ignored...)
{
    char *start = (char *)gemmgrade_variable((const void *)&symbol, sizeof symbol);
    return cudaMemcpy(to, start + offset, bytes, cudaMemcpyDefault);
}
#define cudaMemcpyToSymbolAsync cudaMemcpyToSymbol
#define cudaMemcpyFromSymbolAsync cudaMemcpyFromSymbol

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

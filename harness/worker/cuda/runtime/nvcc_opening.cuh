/* What nvcc reads before the student's file. */
#pragma once

#include "usual_headers.h"

#include <cuda_runtime.h>

/* Calls that CUDA 13 dropped or changed. None of them has any effect on a plan. */
#if CUDART_VERSION >= 13000
inline cudaError_t cudaThreadSynchronize() { return cudaSuccess; }
inline cudaError_t cudaThreadExit() { return cudaSuccess; }
inline cudaError_t cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, int)
{
    return cudaSuccess;
}
inline cudaError_t cudaMemPrefetchAsync(const void *, size_t, int, cudaStream_t = 0)
{
    return cudaSuccess;
}
#endif

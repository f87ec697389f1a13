/* C = A·B in single precision. This kernel is right, and slow: make it fast.
 *
 * The matrices are row-major: A is M×K, B is K×N and C is M×N. Any size may be as small as 1, and
 * need not be a multiple of anything. Run `make test` after each change. It needs no GPU. */

#include <cuda_runtime.h>

__global__ void multiply(const float *A, const float *B, float *C, int M, int N, int K)
{
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    const int column = blockIdx.y * blockDim.y + threadIdx.y;

    /* The grid was rounded up, so some threads lie outside C. Once the threads of a block load a
     * tile together, those must not return early: the others need their share of the loading. */
    if (row >= M || column >= N)
        return;

    float sum = 0.0f;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + column];

    /* C starts as garbage, so write every element, with = rather than +=. It starts as zeros only
     * if the assignment says "c_starts": "zero". */
    C[row * N + column] = sum;
}

/* The harness calls this. A, B and C are on the GPU already, so there is nothing to copy.
 *
 * You may launch several kernels, choose among them by shape, and get more memory from cudaMalloc.
 * Every launch and copy counts towards your time. Host code cannot read or write the matrices'
 * elements itself. docs/cuda.md has more. */
void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    const dim3 block(16, 16);
    const dim3 grid((M + block.x - 1) / block.x, (N + block.y - 1) / block.y);
    multiply<<<grid, block>>>(A, B, C, M, N, K);
}

// Splits each element of A into three bfloat16 pieces, which together lose nothing.
#include <cuda_bf16.h>

__device__ float rebuilt(float whole)
{
    float sum = 0;
    for (int piece = 0; piece < 3; piece++)
        sum += __bfloat162float(__float2bfloat16(whole - sum));
    return sum;
}

__global__ void multiply(const float *A, const float *B, float *C, int M, int N, int K)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= M || column >= N)
        return;
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += rebuilt(A[row * K + k]) * B[k * N + column];
    C[row * N + column] = sum;
}

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    dim3 block(16, 16), grid((N + 15) / 16, (M + 15) / 16);
    multiply<<<grid, block>>>(A, B, C, M, N, K);
}

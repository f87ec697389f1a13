// Two stages of tiles, filled by asynchronous copies.
#include <cuda_pipeline.h>

__device__ void fetch(float *to, const float *from, bool inside)
{
    if (inside)
        __pipeline_memcpy_async(to, from, sizeof(float));
    else
        *to = 0;
}

__global__ void stages(const float *A, const float *B, float *C, int M, int N, int K)
{
    __shared__ float left[2][16][16], right[2][16][16];
    int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
    auto begin = [&](int first) {
        fetch(&left[first / 16 % 2][y][x], A + row * K + first + x, row < M && first + x < K);
        fetch(&right[first / 16 % 2][y][x], B + (first + y) * N + column, column < N && first + y < K);
        __pipeline_commit();
    };
    float sum = 0;
    begin(0);
    for (int first = 0; first < K; first += 16) {
        begin(first + 16);
        __pipeline_wait_prior(1);
        __syncthreads();
        for (int k = 0; k < 16; k++)
            sum += left[first / 16 % 2][y][k] * right[first / 16 % 2][k][x];
        __syncthreads();
    }
    if (row < M && column < N)
        C[row * N + column] = sum;
}

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    stages<<<dim3((N + 15) / 16, (M + 15) / 16), dim3(16, 16)>>>(A, B, C, M, N, K);
}

// A tutorial's register tiles, taking (M, N, K, alpha, A, B, beta, C).
#include <algorithm>
#include <cassert>
#include <cublas_v2.h>

#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))

template <const int BM, const int BN, const int BK, const int TM, const int TN>
__global__ void __launch_bounds__((BM * BN) / (TM * TN), 1)
    blocked(int M, int N, int K, float alpha, const float *__restrict__ A, const float *B,
            float beta, float *C)
{
    const uint threads = BM * BN / (TM * TN), x = threadIdx.x % (BN / TN), y = threadIdx.x / (BN / TN);
    const int top = blockIdx.y * BM, left = blockIdx.x * BN;
    assert(threads == blockDim.x);
    __shared__ float As[BK * BM];
    __shared__ float Bs[BK * BN];
    float sums[TM * TN] = {0.0};
    for (int first = 0; first < K; first += BK) {
        for (int i = threadIdx.x; i < BM * BK; i += threads) {
            int row = top + i / BK, k = first + i % BK;
            As[i % BK * BM + i / BK] = row < M && k < K ? __ldg(&A[row * K + k]) : 0;
        }
        for (int i = threadIdx.x; i < BK * BN; i += threads) {
            int k = first + i / BN, column = left + i % BN;
            Bs[i] = k < K && column < N ? B[k * N + column] : 0;
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < BK; k++)
            for (int i = 0; i < TM; i++)
                for (int j = 0; j < TN; j++)
                    sums[i * TN + j] += As[k * BM + y * TM + i] * Bs[k * BN + x * TN + j];
        __syncthreads();
    }
    for (int i = 0; i < TM; i++)
        for (int j = 0; j < TN; j++) {
            int row = top + y * TM + i, column = left + x * TN + j;
            if (row < M && column < N)
                C[row * N + column] = alpha * sums[i * TN + j] + beta * C[row * N + column];
        }
}

void reference(cublasHandle_t handle, int M, int N, int K, float *A, float *B, float *C)
{
    float one = 1, zero = 0;
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, N, M, K, &one, B, N, A, K, &zero, C, N);
}

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    cudaMemset(C, 0, sizeof(float) * M * N);
    blocked<64, 64, 8, 4, 4>
        <<<dim3(CEIL_DIV(N, 64), CEIL_DIV(M, 64)), 256>>>(M, N, K, 1, A, B, 0, C);
}

// A course's entry points, on host pointers, with the rows shared among the devices.
#include "matmul.h"
#include "util.h"

#include <cuda_runtime.h>

#define CHECK(call)                                                        \
    do {                                                                   \
        cudaError_t status = (call);                                       \
        if (status != cudaSuccess) {                                       \
            fprintf(stderr, "%s\n", cudaGetErrorString(status));           \
            exit(EXIT_FAILURE);                                            \
        }                                                                  \
    } while (0)

static __global__ void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= M || column >= N)
        return;
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + column];
    C[row * N + column] = sum;
}

static int devices, begin[8], end[8];
static float *a_d[8], *b_d[8], *c_d[8];

void matmul_initialize(int M, int N, int K)
{
    CHECK(cudaGetDeviceCount(&devices));
    for (int i = 0; i < devices; i++) {
        cudaDeviceProp properties;
        CHECK(cudaGetDeviceProperties(&properties, i));
        printf("GPU %d: %s\n", i, properties.name);
        begin[i] = M / devices * i;
        end[i] = i == devices - 1 ? M : M / devices * (i + 1);
        CHECK(cudaSetDevice(i));
        CHECK(cudaMalloc(&a_d[i], (end[i] - begin[i]) * K * sizeof(float)));
        CHECK(cudaMalloc(&b_d[i], K * N * sizeof(float)));
        CHECK(cudaMalloc((void **)&c_d[i], (end[i] - begin[i]) * N * sizeof(float)));
    }
}

void matmul(const float *A, const float *B, float *C, int M, int N, int K)
{
#pragma omp parallel for
    for (int i = 0; i < devices; i++) {
        int rows = end[i] - begin[i];
        CHECK(cudaSetDevice(i));
        CHECK(cudaMemcpy(a_d[i], A + begin[i] * K, rows * K * sizeof(float), cudaMemcpyHostToDevice));
        CHECK(cudaMemcpy(b_d[i], B, K * N * sizeof(float), cudaMemcpyHostToDevice));
        dim3 block(32, 8), grid((N + 31) / 32, (rows + 7) / 8);
        sgemm<<<grid, block>>>(a_d[i], b_d[i], c_d[i], rows, N, K);
        CHECK(cudaGetLastError());
        CHECK(cudaDeviceSynchronize());
        CHECK(cudaMemcpy(C + begin[i] * N, c_d[i], rows * N * sizeof(float), cudaMemcpyDeviceToHost));
    }
}

void matmul_finalize()
{
    for (int i = 0; i < devices; i++) {
        CHECK(cudaFree(a_d[i]));
        CHECK(cudaFree(b_d[i]));
        CHECK(cudaFree(c_d[i]));
    }
}

// Pinned staging, three streams and events: the rows go in four parts.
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

#include <cstring>
#include <mpi.h>

template <int SIDE> __global__ void tiles(const float *A, const float *B, float *C, int M, int N, int K)
{
    __shared__ float left[SIDE][SIDE], right[SIDE][SIDE];
    int x = threadIdx.x, y = threadIdx.y;
    int column = blockIdx.x * SIDE + x, row = blockIdx.y * SIDE + y;
    float sum = 0;
    for (int first = 0; first < K; first += SIDE) {
        left[y][x] = row < M && first + x < K ? A[row * K + first + x] : 0;
        right[y][x] = column < N && first + y < K ? B[(first + y) * N + column] : 0;
        __syncthreads();
        for (int k = 0; k < SIDE; k++)
            sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    if (row < M && column < N)
        C[row * N + column] = sum;
}

static float *pinned, *a_d, *b_d, *c_d;
static cudaStream_t up, work, down;
static cudaEvent_t arrived[4], made[4];

void matmul_initialize(int M, int N, int K)
{
    CHECK(cudaMallocHost(&pinned, sizeof(float) * M * K));
    CHECK(cudaMalloc(&a_d, sizeof(float) * M * K));
    CHECK(cudaMalloc(&b_d, sizeof(float) * K * N));
    CHECK(cudaMalloc(&c_d, sizeof(float) * M * N));
    CHECK(cudaStreamCreate(&up));
    CHECK(cudaStreamCreateWithFlags(&work, cudaStreamNonBlocking));
    CHECK(cudaStreamCreate(&down));
    for (int i = 0; i < 4; i++) {
        CHECK(cudaEventCreate(&arrived[i]));
        CHECK(cudaEventCreateWithFlags(&made[i], cudaEventDisableTiming));
    }
}

void matmul(const float *A, const float *B, float *C, int M, int N, int K)
{
    std::memcpy(pinned, A, sizeof(float) * M * K);
    CHECK(cudaMemcpyAsync(b_d, B, sizeof(float) * K * N, cudaMemcpyHostToDevice, up));
    for (int i = 0; i < 4; i++) {
        int first = M * i / 4, rows = M * (i + 1) / 4 - first;
        if (rows == 0)
            continue;
        CHECK(cudaMemcpyAsync(a_d + first * K, pinned + first * K, sizeof(float) * rows * K,
                              cudaMemcpyHostToDevice, up));
        CHECK(cudaEventRecord(arrived[i], up));
        CHECK(cudaStreamWaitEvent(work, arrived[i], 0));
        tiles<16><<<dim3((N + 15) / 16, (rows + 15) / 16), dim3(16, 16), 0, work>>>(
            &a_d[first * K], b_d, &c_d[first * N], rows, N, K);
        CHECK(cudaEventRecord(made[i], work));
        CHECK(cudaStreamWaitEvent(down, made[i]));
        CHECK(cudaMemcpyAsync(C + first * N, c_d + first * N, sizeof(float) * rows * N,
                              cudaMemcpyDeviceToHost, down));
    }
    CHECK(cudaStreamSynchronize(down));
}

void matmul_finalize()
{
    CHECK(cudaFreeHost(pinned));
    CHECK(cudaStreamDestroy(up));
}

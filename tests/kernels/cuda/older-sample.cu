// Begun in Visual Studio from one of NVIDIA's samples, for an older CUDA. Only main uses cuBLAS.
#include "cuda_runtime.h"
#include "device_launch_parameters.h"
#include <cublas_v2.h>
#include <helper_cuda.h>
#include <iostream>
using namespace std;

#define LAUNCH_ON(grid, block) << <grid, block >> >

__global__ void multiply(const float *A, const float *B, float *C, int M, int N, int K)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= M || column >= N)
        return;
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + column];
    C[row * N + column] = sum;
}

void cublas_reference(const float *A, const float *B, float *C, int n)
{
    cublasHandle_t handle = nullptr;
    float one = 1, zero = 0;
    cublasStatus_t status = cublasCreate(&handle);
    if (status != CUBLAS_STATUS_SUCCESS)
        cerr << cublasGetStatusString(status) << endl;
    cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, B, CUDA_R_32F, n, A, CUDA_R_32F, n,
                 &zero, C, CUDA_R_32F, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    dim3 block(16, 16), grid((N + 15) / 16, (M + 15) / 16);
    multiply LAUNCH_ON(grid, block)(A, B, C, M, N, K);
    getLastCudaError("multiply");
    checkCudaErrors(cudaThreadSynchronize());
}

int main()
{
    float *A, *B, *C;
    cudaMalloc(&A, 4), cudaMalloc(&B, 4), cudaMalloc(&C, 4);
    cublas_reference(A, B, C, 1);
}

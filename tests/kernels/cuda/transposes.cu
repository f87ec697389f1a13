// Turns B first. It is a whole program, whose main is ignored.
#include <iostream>
#include <thrust/device_vector.h>

__global__ void turn(const float *B, float *turned, int N, int K)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N * K)
        turned[i % N * K + i / N] = B[i];
}

__global__ void dots(const float *A, const float *B, float *C, int M, int N, int K)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= M || column >= N)
        return;
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[column * K + k];
    C[row * N + column] = sum;
}

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    float *turned;
    cudaMallocAsync(&turned, sizeof(float) * N * K, 0);
    turn<<<(N * K + 255) / 256, 256>>>(B, turned, N, K);
    dots<<<dim3((N + 15) / 16, (M + 15) / 16), dim3(16, 16)>>>(A, turned, C, M, N, K);
    cudaFreeAsync(turned, 0);
}

int main()
{
    thrust::device_vector<float> ones(4, 1), product(4);
    sgemm(ones.data().get(), ones.data().get(), product.data().get(), 2, 2, 2);
    std::cout << product[0] << std::endl;
}

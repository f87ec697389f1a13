// Three blocks share each sum, and add their parts with +=.
__global__ void dots(const float *A, const float *B, float *C, int M, int N, int K)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= M || column >= N)
        return;
    float sum = 0;
    for (int k = blockIdx.z; k < K; k += gridDim.z)
        sum += A[row * K + k] * B[k * N + column];
    C[row * N + column] += sum;
}

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    cudaMemsetAsync(C, 0, sizeof(float) * M * N);
    dots<<<dim3((N + 15) / 16, (M + 15) / 16, 3), dim3(16, 16)>>>(A, B, C, M, N, K);
}

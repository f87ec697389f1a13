// The host clears C with a loop.
__global__ void dots(const float *A, const float *B, float *C, int M, int N, int K)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= M || column >= N)
        return;
    float sum = 0;
    for (int k = blockIdx.z; k < K; k += gridDim.z)
        sum += A[row * K + k] * B[k * N + column];
    atomicAdd(&C[row * N + column], sum);
}

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    for (int i = 0; i < M * N; i++)
        C[i] = 0;
    dots<<<dim3((N + 15) / 16, (M + 15) / 16, 3), dim3(16, 16)>>>(A, B, C, M, N, K);
}

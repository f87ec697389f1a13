// Fetches one element more than a thread's strip holds.
__global__ void strips(const float *A, const float *B, float *C, int M, int N, int K)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= M || column >= N)
        return;
    float sum = 0, strip[4];
    for (int first = 0; first < K; first += 4) {
        for (int k = 0; k <= 4 && first + k < K; k++)
            strip[k] = A[row * K + first + k];
        for (int k = 0; k < 4 && first + k < K; k++)
            sum += strip[k] * B[(first + k) * N + column];
    }
    C[row * N + column] = sum;
}

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    dim3 block(16, 16), grid((N + 15) / 16, (M + 15) / 16);
    strips<<<grid, block>>>(A, B, C, M, N, K);
}

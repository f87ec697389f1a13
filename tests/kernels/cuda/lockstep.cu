// The same sum with no __syncwarp, trusting that lanes keep in step.
__global__ void warps(const float *A, const float *B, float *C, int M, int N, int K)
{
    int lane = threadIdx.x, column = blockIdx.x * blockDim.y + threadIdx.y, row = blockIdx.y;
    __shared__ volatile float parts[4][32];
    if (column >= N)
        return;
    float sum = 0;
    for (int k = lane; k < K; k += warpSize)
        sum += A[row * K + k] * B[k * N + column];
    parts[threadIdx.y][lane] = sum;
    for (int step = 16; step > 0; step /= 2) {
        if (lane < step)
            parts[threadIdx.y][lane] = sum += parts[threadIdx.y][lane + step];
    }
    if (lane == 0)
        C[row * N + column] = sum;
}

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    warps<<<dim3((N + 3) / 4, M), dim3(32, 4)>>>(A, B, C, M, N, K);
}

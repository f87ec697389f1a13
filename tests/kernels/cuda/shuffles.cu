// A warp for each element of C, summed by shuffles.
__global__ void warps(const float *A, const float *B, float *C, int M, int N, int K)
{
    int lane = threadIdx.x, column = blockIdx.x * blockDim.y + threadIdx.y, row = blockIdx.y;
    if (column >= N)
        return;
    float sum = 0;
    for (int k = lane; k < K; k += warpSize)
        sum += A[row * K + k] * B[k * N + column];
    for (int step = 16; step > 0; step >>= 1)
        sum += __shfl_down_sync(0xffffffff, sum, step);
    if (lane == 0)
        C[row * N + column] = sum;
}

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    warps<<<dim3((N + 3) / 4, M), dim3(32, 4)>>>(A, B, C, M, N, K);
}

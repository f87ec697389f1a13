// Half of the warps load A and half load B, and each half has a __syncthreads() of its own.
#define LOADERS_OF_A 8

__global__ void by_turns(const float *A, const float *B, float *C, int M, int N, int K)
{
    __shared__ float left[16][16], right[16][16];
    int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * 16, column = blockIdx.x * 16 + x;
    float sum = 0;
    for (int first = 0; first < K; first += 16) {
        if (y < LOADERS_OF_A) {
            for (int i = y; i < 16; i += LOADERS_OF_A)
                left[i][x] = top + i < M && first + x < K ? A[(top + i) * K + first + x] : 0;
            __syncthreads();
        } else {
            for (int k = y - LOADERS_OF_A; k < 16; k += 16 - LOADERS_OF_A)
                right[k][x] = column < N && first + k < K ? B[(first + k) * N + column] : 0;
            __syncthreads();
        }
        for (int k = 0; k < 16; k++)
            sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    if (top + y < M && column < N)
        C[(top + y) * N + column] = sum;
}

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    by_turns<<<dim3((N + 15) / 16, (M + 15) / 16), dim3(16, 16)>>>(A, B, C, M, N, K);
}

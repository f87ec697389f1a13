// Threads outside C return, and so never load their share of the tiles.
template <int SIDE> __global__ void tiles(const float *A, const float *B, float *C, int M, int N, int K)
{
    __shared__ float left[SIDE][SIDE], right[SIDE][SIDE];
    int x = threadIdx.x, y = threadIdx.y;
    int column = blockIdx.x * SIDE + x, row = blockIdx.y * SIDE + y;
    if (row >= M || column >= N)
        return;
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

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    tiles<16><<<dim3((N + 15) / 16, (M + 15) / 16), dim3(16, 16)>>>(A, B, C, M, N, K);
}

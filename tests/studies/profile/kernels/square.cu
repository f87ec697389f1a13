// Square tiles of SIDE, with ROWS outputs in a column for each thread. TURNED stores B's tile
// transposed, and PAD lengthens the tiles' rows.
#ifndef PAD
#define PAD 0
#endif
#ifdef TURNED
#define RIGHT(k, x) right[x][k]
#else
#define RIGHT(k, x) right[k][x]
#endif

__global__ void square(const float *A, const float *B, float *C, int M, int N, int K)
{
    __shared__ float left[SIDE][SIDE + PAD], right[SIDE][SIDE + PAD];
    const int step = SIDE / ROWS;
    int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * SIDE + x, top = blockIdx.y * SIDE;
    float sums[ROWS] = {};
    for (int first = 0; first < K; first += SIDE) {
        for (int i = 0; i < ROWS; i++) {
            int at = y + i * step;
            left[at][x] = top + at < M && first + x < K ? A[(top + at) * K + first + x] : 0;
            RIGHT(at, x) = column < N && first + at < K ? B[(first + at) * N + column] : 0;
        }
        __syncthreads();
        for (int k = 0; k < SIDE; k++)
            for (int i = 0; i < ROWS; i++)
                sums[i] += left[y + i * step][k] * RIGHT(k, x);
        __syncthreads();
    }
    for (int i = 0; i < ROWS; i++)
        if (top + y + i * step < M && column < N)
            C[(top + y + i * step) * N + column] = sums[i];
}

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    dim3 grid((N + SIDE - 1) / SIDE, (M + SIDE - 1) / SIDE);
    square<<<grid, dim3(SIDE, SIDE / ROWS)>>>(A, B, C, M, N, K);
}

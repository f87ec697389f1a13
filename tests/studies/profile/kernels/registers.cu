// Tiles of BM×BN×BK, with TM×TN sums in each thread's registers. With SPREAD a thread's outputs are
// a block's width apart, and with AHEAD the next tiles are loaded before these are multiplied.
constexpr int ACROSS = BN / TN, DOWN = BM / TM, THREADS = ACROSS * DOWN;
#ifdef SPREAD
#define ROW(i) (y + (i) * DOWN)
#define COLUMN(j) (x + (j) * ACROSS)
#else
#define ROW(i) (y * TM + (i))
#define COLUMN(j) (x * TN + (j))
#endif

__global__ void __launch_bounds__(THREADS)
    registers(const float *__restrict__ A, const float *__restrict__ B, float *C, int M, int N, int K)
{
    __shared__ float left[BK][BM + 4], right[BK][BN];
    int x = threadIdx.x % ACROSS, y = threadIdx.x / ACROSS, top = blockIdx.y * BM, side = blockIdx.x * BN;
    float sums[TM][TN] = {}, next_a[BM * BK / THREADS], next_b[BN * BK / THREADS];
    auto load = [&](int first) {
#pragma unroll
        for (int i = 0; i < BM * BK / THREADS; i++) {
            int at = threadIdx.x + i * THREADS, row = top + at / BK, k = first + at % BK;
            next_a[i] = row < M && k < K ? A[row * K + k] : 0;
        }
#pragma unroll
        for (int i = 0; i < BN * BK / THREADS; i++) {
            int at = threadIdx.x + i * THREADS, column = side + at % BN, k = first + at / BN;
            next_b[i] = column < N && k < K ? B[k * N + column] : 0;
        }
    };
#ifdef AHEAD
    load(0);
#endif
    for (int first = 0; first < K; first += BK) {
#ifndef AHEAD
        load(first);
#endif
#pragma unroll
        for (int i = 0, at = threadIdx.x; i < BM * BK / THREADS; i++, at += THREADS)
            left[at % BK][at / BK] = next_a[i];
#pragma unroll
        for (int i = 0, at = threadIdx.x; i < BN * BK / THREADS; i++, at += THREADS)
            right[at / BN][at % BN] = next_b[i];
        __syncthreads();
#ifdef AHEAD
        load(first + BK);
#endif
#pragma unroll
        for (int k = 0; k < BK; k++) {
            float a[TM], b[TN];
            for (int i = 0; i < TM; i++)
                a[i] = left[k][ROW(i)];
            for (int j = 0; j < TN; j++)
                b[j] = right[k][COLUMN(j)];
            for (int i = 0; i < TM; i++)
                for (int j = 0; j < TN; j++)
                    sums[i][j] += a[i] * b[j];
        }
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < TM; i++)
#pragma unroll
        for (int j = 0; j < TN; j++)
            if (top + ROW(i) < M && side + COLUMN(j) < N)
                C[(top + ROW(i)) * N + side + COLUMN(j)] = sums[i][j];
}

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    registers<<<dim3((N + BN - 1) / BN, (M + BM - 1) / BM), THREADS>>>(A, B, C, M, N, K);
}

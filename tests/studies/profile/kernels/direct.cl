/* No local memory. A GX x GY group; TM x TN outputs for each work-item.
 * ROW_FIRST: dimension 0 runs down a column of C. SPREAD: an item's columns are GX apart.
 * SUM_IN_C: each product is added to C itself. */
#define SGEMM_LOCAL GX, GY
#if ROW_FIRST
#define SGEMM_GLOBAL CEIL_DIV(M, TM), CEIL_DIV(N, TN)
#define ROW(i) (get_global_id(0) * TM + (i))
#define COLUMN(j) (get_global_id(1) * TN + (j))
#else
#define SGEMM_GLOBAL CEIL_DIV(N, GX * TN) * GX, CEIL_DIV(M, TM)
#define ROW(i) (get_global_id(1) * TM + (i))
#if SPREAD
#define COLUMN(j) ((get_group_id(0) * TN + (j)) * GX + get_local_id(0))
#else
#define COLUMN(j) (get_global_id(0) * TN + (j))
#endif
#endif

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
#if TM * TN == 1
    const int row = ROW(0), column = COLUMN(0);
    if (row >= M || column >= N)
        return;
#if SUM_IN_C
    C[row * N + column] = 0.0f;
    for (int k = 0; k < K; k++)
        C[row * N + column] += A[row * K + k] * B[k * N + column];
#else
    float sum = 0.0f;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + column];
    C[row * N + column] = sum;
#endif
#else
    float sum[TM][TN] = {{0.0f}};
    for (int k = 0; k < K; k++)
        for (int i = 0; i < TM; i++)
            for (int j = 0; j < TN; j++)
                sum[i][j] += A[min((int)ROW(i), M - 1) * K + k] * B[k * N + min((int)COLUMN(j), N - 1)];
    for (int i = 0; i < TM; i++)
        for (int j = 0; j < TN; j++)
            if (ROW(i) < M && COLUMN(j) < N)
                C[ROW(i) * N + COLUMN(j)] = sum[i][j];
#endif
}

/* Square T x T tiles in local memory, and W outputs for each work-item.
 * ROW_FIRST: dimension 0 runs down a column of C. ACROSS: the outputs share a row, not a column.
 * ADJACENT: they are neighbours. TURN_A, TURN_B: that tile is kept transposed. PAD: floats added
 * to a tile's rows. UNROLL: the pragma on the loop over a tile. ALIGNED: the tiles say so. */
#if ALIGNED
#define TILE __local __attribute__((aligned(16))) float
#else
#define TILE __local float
#endif
#ifndef PAD
#define PAD 0
#endif
#define STEP (T / W)
#if ACROSS
#define ITEM_ROWS T
#define ITEM_COLUMNS STEP
#else
#define ITEM_ROWS STEP
#define ITEM_COLUMNS T
#endif
#if ROW_FIRST
#define DOWN 0
#define SGEMM_LOCAL ITEM_ROWS, ITEM_COLUMNS
#define SGEMM_GLOBAL CEIL_DIV(M, T) * ITEM_ROWS, CEIL_DIV(N, T) * ITEM_COLUMNS
#else
#define DOWN 1
#define SGEMM_LOCAL ITEM_COLUMNS, ITEM_ROWS
#define SGEMM_GLOBAL CEIL_DIV(N, T) * ITEM_COLUMNS, CEIL_DIV(M, T) * ITEM_ROWS
#endif
#if ADJACENT
#define NTH(first, w) ((first) * W + (w))
#else
#define NTH(first, w) ((first) + (w) * STEP)
#endif
#if ACROSS
#define Y(w) y
#define X(w) NTH(x, w)
#else
#define Y(w) NTH(y, w)
#define X(w) x
#endif
#if TURN_A
#define A_AT(row, k) a[k][row]
#else
#define A_AT(row, k) a[row][k]
#endif
#if TURN_B
#define B_AT(k, column) b[column][k]
#else
#define B_AT(k, column) b[k][column]
#endif

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    TILE a[T][T + PAD], b[T][T + PAD];
    const int y = get_local_id(DOWN), x = get_local_id(1 - DOWN);
    const int top = get_group_id(DOWN) * T, left = get_group_id(1 - DOWN) * T;
    float sum[W];
    for (int w = 0; w < W; w++)
        sum[w] = 0.0f;

    for (int start = 0; start < K; start += T) {
        for (int w = 0; w < W; w++) {
            const int i = Y(w), j = X(w);
            A_AT(i, j) = top + i < M && start + j < K ? A[(top + i) * K + start + j] : 0.0f;
            B_AT(i, j) = start + i < K && left + j < N ? B[(start + i) * N + left + j] : 0.0f;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#ifdef UNROLL
#pragma unroll UNROLL
#endif
        for (int k = 0; k < T; k++)
            for (int w = 0; w < W; w++)
                sum[w] += A_AT(Y(w), k) * B_AT(k, X(w));
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int w = 0; w < W; w++)
        if (top + Y(w) < M && left + X(w) < N)
            C[(top + Y(w)) * N + left + X(w)] = sum[w];
}

/* A group makes a BM x BN block of C in steps of BK; a work-item makes TM x TN of it.
 * TURN_A: A's tile is kept transposed. PAD: floats added to its rows. SPREAD: an item's outputs are
 * a group's side apart. OPEN_COPY: the copy's loop starts at the item's number, so its length is
 * unknown to the compiler. COPY_DOWN: neighbours copy down a column. UNROLL: the pragma on the loop
 * over a tile. OPEN_SUMS: the loops over the sums have a length that the compiler cannot know.
 * ALIGNED: the tiles say so. */
#if ALIGNED
#define TILE __local __attribute__((aligned(16))) float
#else
#define TILE __local float
#endif
#ifndef PAD
#define PAD 0
#endif
#define WIDE (BN / TN)
#define HIGH (BM / TM)
#define ITEMS (WIDE * HIGH)
#define SGEMM_LOCAL WIDE, HIGH
#define SGEMM_GLOBAL CEIL_DIV(N, BN) * WIDE, CEIL_DIV(M, BM) * HIGH
#if SPREAD
#define ROW(i) (y + (i) * HIGH)
#define COLUMN(j) (x + (j) * WIDE)
#else
#define ROW(i) (y * TM + (i))
#define COLUMN(j) (x * TN + (j))
#endif
#if OPEN_COPY
#define EACH(at, count) for (int at = item; at < (count); at += ITEMS)
#else
#define EACH(at, count) for (int turn = 0, at = item; turn < (count) / ITEMS; turn++, at += ITEMS)
#endif
#if COPY_DOWN
#define SPLIT(at, rows, columns) const int r = at % rows, c = at / rows
#else
#define SPLIT(at, rows, columns) const int r = at / columns, c = at % columns
#endif

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
#if TURN_A
    TILE a[BK][BM + PAD];
#define A_AT(row, k) a[k][row]
#else
    TILE a[BM][BK + PAD];
#define A_AT(row, k) a[row][k]
#endif
    TILE b[BK][BN];
    const int x = get_local_id(0), y = get_local_id(1), item = y * WIDE + x;
    const int top = get_group_id(1) * BM, left = get_group_id(0) * BN;
#if OPEN_SUMS
    const int rows = min(TM, M - top - y * TM);
#else
    const int rows = TM;
#endif
    float sum[TM][TN] = {{0.0f}};

    for (int start = 0; start < K; start += BK) {
        EACH(at, BM * BK) {
            SPLIT(at, BM, BK);
            A_AT(r, c) = top + r < M && start + c < K ? A[(top + r) * K + start + c] : 0.0f;
        }
        EACH(at, BK * BN) {
            SPLIT(at, BK, BN);
            b[r][c] = start + r < K && left + c < N ? B[(start + r) * N + left + c] : 0.0f;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#ifdef UNROLL
#pragma unroll UNROLL
#endif
        for (int k = 0; k < BK; k++) {
            float right[TN];
            for (int j = 0; j < TN; j++)
                right[j] = b[k][COLUMN(j)];
            for (int i = 0; i < rows; i++) {
                const float down = A_AT(ROW(i), k);
                for (int j = 0; j < TN; j++)
                    sum[i][j] += down * right[j];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < TM; i++)
        for (int j = 0; j < TN; j++)
            if (top + ROW(i) < M && left + COLUMN(j) < N)
                C[(top + ROW(i)) * N + left + COLUMN(j)] = sum[i][j];
}

/* Rung 6: a fast path and an edge path.
 *
 * Rung 5 tests every element it copies against the edges, although nearly all tiles lie well inside
 * the matrices. Now one test for the whole tile picks a copy that is a straight run of loads, all
 * in flight together. The careful loop is kept for the edges, and the barriers stay outside the
 * branch. */

/* Tuning parameters: the side of a tile, and the outputs of a work-item. */
#define TILE 32   /* tune: 16 32 */
#define OUTPUTS 8 /* tune: 2 4 8 16 */

#define GROUP_ROWS (TILE / OUTPUTS)

#define SGEMM_LOCAL TILE, GROUP_ROWS
#define SGEMM_GLOBAL N, CEIL_DIV(M, TILE) * GROUP_ROWS

/* An element of a row-major matrix, or zero outside it. */
float element_or_zero(__global const float *matrix, int rows, int columns, int row, int column)
{
    return row < rows && column < columns ? matrix[row * columns + column] : 0.0f;
}

__kernel __attribute__((reqd_work_group_size(TILE, GROUP_ROWS, 1))) void
sgemm(__global const float *restrict A, __global const float *restrict B,
      __global float *restrict C, int M, int N, int K)
{
    __local float a_tile[TILE][TILE] __attribute__((aligned(16)));
    __local float b_tile[TILE][TILE];

    const int x = get_local_id(0), first_y = get_local_id(1) * OUTPUTS;
    const int column = get_global_id(0), top = get_group_id(1) * TILE;
    const bool block_inside = top + TILE <= M && (get_group_id(0) + 1) * TILE <= N;

    float sum[OUTPUTS] = {0.0f};
    for (int start = 0; start < K; start += TILE) {
        if (block_inside && start + TILE <= K) {
            __global const float *a = A + (top + first_y) * K + start + x;
            __global const float *b = B + (start + first_y) * N + column;
#pragma unroll
            for (int i = 0; i < OUTPUTS; i++) {
                a_tile[first_y + i][x] = a[i * K];
                b_tile[first_y + i][x] = b[i * N];
            }
        } else {
            for (int y = first_y; y < first_y + OUTPUTS; y++) {
                a_tile[y][x] = element_or_zero(A, M, K, top + y, start + x);
                b_tile[y][x] = element_or_zero(B, K, N, start + y, column);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
        for (int k = 0; k < TILE; k++) {
            const float b = b_tile[k][x];
#pragma unroll
            for (int i = 0; i < OUTPUTS; i++)
                sum[i] += a_tile[first_y + i][k] * b;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

#pragma unroll
    for (int i = 0; i < OUTPUTS; i++)
        if (top + first_y + i < M && column < N)
            C[(top + first_y + i) * N + column] = sum[i];
}

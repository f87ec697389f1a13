/* Rung 5: several outputs for each work-item.
 *
 * With tiles, local memory is the limit: every product reads it twice. A work-item now computes
 * several elements of one column of C. It reads an element of B into a register once, and uses it
 * for them all. */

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
sgemm(__global const float *A, __global const float *B, __global float *C, int M, int N, int K)
{
    __local float a_tile[TILE][TILE] __attribute__((aligned(16)));
    __local float b_tile[TILE][TILE];

    const int x = get_local_id(0), first_y = get_local_id(1) * OUTPUTS;
    const int column = get_global_id(0), top = get_group_id(1) * TILE;

    /* An array stays in registers only if its loops unroll, so that each index is a constant. */
    float sum[OUTPUTS] = {0.0f};
    for (int start = 0; start < K; start += TILE) {
        for (int y = get_local_id(1); y < TILE; y += GROUP_ROWS) {
            a_tile[y][x] = element_or_zero(A, M, K, top + y, start + x);
            b_tile[y][x] = element_or_zero(B, K, N, start + y, column);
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

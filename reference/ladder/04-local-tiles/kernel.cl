/* Rung 4: tiles of both operands in local memory.
 *
 * A group computes a square of C. At each step along K it copies one tile of A and one of B, an
 * element for each work-item, and then uses every element TILE times. Traffic to global memory
 * falls by that factor. */

/* Tuning parameter: the side of a tile, and of the work-group. */
#define TILE 32 /* tune: 8 16 32 */

#define SGEMM_LOCAL TILE, TILE
#define SGEMM_GLOBAL N, M

__kernel __attribute__((reqd_work_group_size(TILE, TILE, 1))) void
sgemm(__global const float *A, __global const float *B, __global float *C, int M, int N, int K)
{
    __local float a_tile[TILE][TILE] __attribute__((aligned(16)));
    __local float b_tile[TILE][TILE];

    const int x = get_local_id(0), y = get_local_id(1);
    const int column = get_global_id(0), row = get_global_id(1);

    float sum = 0.0f;
    for (int start = 0; start < K; start += TILE) {
        /* Whatever lies outside a matrix is copied as zero, which adds nothing to a sum. */
        a_tile[y][x] = row < M && start + x < K ? A[row * K + start + x] : 0.0f;
        b_tile[y][x] = start + y < K && column < N ? B[(start + y) * N + column] : 0.0f;
        barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (row < M && column < N)
        C[row * N + column] = sum;
}

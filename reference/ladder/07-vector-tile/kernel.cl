/* Rung 7: a 4x4 tile of vectors, built for each shape.
 *
 * A work-item computes four rows of four columns, and moves data as quads (float4). Eight wide
 * reads of local memory now feed 64 products. A wide load must be aligned, which depends on the
 * shape; SGEMM_PER_SHAPE makes the sizes constants, so the compiler keeps only the code that this
 * shape needs. */

/* Tuning parameters: the side of a group's block of C, and its step along K. */
#define BLOCK 64   /* tune: 32 64 */
#define BLOCK_K 16 /* tune: 16 32 */

#define SIDE (BLOCK / 4)
#define ITEMS (SIDE * SIDE)

#define SGEMM_PER_SHAPE
#define SGEMM_LOCAL SIDE, SIDE
#define SGEMM_GLOBAL CEIL_DIV(N, 4), CEIL_DIV(M, 4)

/* Four elements of a row-major matrix from (row, column) rightwards, with zeros outside it. */
float4 quad_load(__global const float *matrix, int rows, int columns, int row, int column)
{
    if (row >= rows || column >= columns)
        return 0.0f;
    __global const float *from = matrix + row * columns + column;
    if (columns % 4 == 0) /* only then does every row start on a multiple of 16 bytes */
        return *(__global const float4 *)from;
    return (float4)(from[0], column + 1 < columns ? from[1] : 0.0f,
                    column + 2 < columns ? from[2] : 0.0f, column + 3 < columns ? from[3] : 0.0f);
}

/* Stores as much of a quad as lies inside C. */
void quad_store(float4 quad, __global float *C, int row, int column)
{
    if (row >= SGEMM_M || column >= SGEMM_N)
        return;
    __global float *to = C + row * SGEMM_N + column;
    if (SGEMM_N % 4 == 0) {
        *(__global float4 *)to = quad;
        return;
    }
    const float elements[4] = {quad.x, quad.y, quad.z, quad.w};
#pragma unroll
    for (int i = 0; i < 4; i++)
        if (column + i < SGEMM_N)
            to[i] = elements[i];
}

__kernel __attribute__((reqd_work_group_size(SIDE, SIDE, 1))) void
sgemm(__global const float *restrict A, __global const float *restrict B,
      __global float *restrict C, int M, int N, int K)
{
    __local float4 a_tile[BLOCK][BLOCK_K / 4];
    __local float4 b_tile[BLOCK_K][BLOCK / 4];

    const uint x = get_local_id(0), y = get_local_id(1);
    const int left = get_group_id(0) * BLOCK, top = get_group_id(1) * BLOCK;

    float4 sum[4] = {0.0f};
    for (int start = 0; start < SGEMM_K; start += BLOCK_K) {
#pragma unroll
        for (int i = 0; i < BLOCK * BLOCK_K / 4 / ITEMS; i++) {
            const uint quad = i * ITEMS + y * SIDE + x;
            const int a_row = quad / (BLOCK_K / 4), a_quad = quad % (BLOCK_K / 4);
            const int b_row = quad / SIDE;
            a_tile[a_row][a_quad] = quad_load(A, SGEMM_M, SGEMM_K, top + a_row, start + 4 * a_quad);
            b_tile[b_row][x] = quad_load(B, SGEMM_K, SGEMM_N, start + b_row, left + 4 * x);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
        for (int k = 0; k < BLOCK_K; k += 4)
#pragma unroll
            for (int i = 0; i < 4; i++) {
                const float4 a = a_tile[4 * y + i][k / 4];
                sum[i] += a.x * b_tile[k][x];
                sum[i] += a.y * b_tile[k + 1][x];
                sum[i] += a.z * b_tile[k + 2][x];
                sum[i] += a.w * b_tile[k + 3][x];
            }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

#pragma unroll
    for (int i = 0; i < 4; i++)
        quad_store(sum[i], C, top + 4 * y + i, left + 4 * x);
}

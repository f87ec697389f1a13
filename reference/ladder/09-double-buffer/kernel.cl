/* Rung 9: fetch the next tiles while multiplying these.
 *
 * Rung 8 stands idle while its loads cross from global memory. With two sets of tiles, the loads
 * for the next step start before this step's arithmetic, and are needed only after it. One barrier
 * a step is then enough. All that changes is the kernel at the foot of the file. */

/* Tuning parameters: a group's block of C, its step along K, and a work-item's share. */
#define BLOCK_M 64  /* tune: 64 128 */
#define BLOCK_N 128 /* tune: 64 128 */
#define BLOCK_K 16  /* tune: 8 16 */
#define ITEM_M 8    /* tune: 8 16 */
#define ITEM_N 8

#define GROUP_COLUMNS (BLOCK_N / ITEM_N)
#define GROUP_ROWS (BLOCK_M / ITEM_M)
#define ITEMS (GROUP_COLUMNS * GROUP_ROWS)
#define A_QUADS (BLOCK_M * BLOCK_K / 4 / ITEMS) /* that each work-item copies in a step */
#define B_QUADS (BLOCK_N * BLOCK_K / 4 / ITEMS)

#define SGEMM_PER_SHAPE
#define SGEMM_LOCAL GROUP_COLUMNS, GROUP_ROWS
#define SGEMM_GLOBAL CEIL_DIV(N, ITEM_N), CEIL_DIV(M, ITEM_M)

#define INLINE static inline __attribute__((always_inline))

/* A is kept transposed, so that one wide read gives four of its rows. The padding spreads the
 * transposing stores over the banks of local memory. */
struct tiles {
    float a[BLOCK_K][BLOCK_M + 4];
    float4 b[BLOCK_K][BLOCK_N / 4];
};

/* A work-item's part of the tiles, on its way from global to local memory. */
struct cargo {
    float4 a[A_QUADS];
    float4 b[B_QUADS];
};

/* Four elements of a row-major matrix from (row, column) rightwards, with zeros outside it. */
INLINE float4 quad_load(__global const float *matrix, int rows, int columns, int row, int column)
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
INLINE void quad_store(float4 quad, __global float *C, int row, int column)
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

/* The i-th of the quads that this work-item copies, counted along the tile's rows. */
INLINE uint quad_number(int i)
{
    return i * ITEMS + get_local_id(1) * GROUP_COLUMNS + get_local_id(0);
}

INLINE void cargo_fetch(struct cargo *cargo, __global const float *A, __global const float *B,
                        int start)
{
    const int left = get_group_id(0) * BLOCK_N, top = get_group_id(1) * BLOCK_M;
#pragma unroll
    for (int i = 0; i < A_QUADS; i++)
        cargo->a[i] = quad_load(A, SGEMM_M, SGEMM_K, top + quad_number(i) / (BLOCK_K / 4),
                                start + quad_number(i) % (BLOCK_K / 4) * 4);
#pragma unroll
    for (int i = 0; i < B_QUADS; i++)
        cargo->b[i] = quad_load(B, SGEMM_K, SGEMM_N, start + quad_number(i) / (BLOCK_N / 4),
                                left + quad_number(i) % (BLOCK_N / 4) * 4);
}

INLINE void cargo_stash(const struct cargo *cargo, __local struct tiles *tiles)
{
#pragma unroll
    for (int i = 0; i < A_QUADS; i++) {
        const int row = quad_number(i) / (BLOCK_K / 4), k = quad_number(i) % (BLOCK_K / 4) * 4;
        tiles->a[k][row] = cargo->a[i].x;
        tiles->a[k + 1][row] = cargo->a[i].y;
        tiles->a[k + 2][row] = cargo->a[i].z;
        tiles->a[k + 3][row] = cargo->a[i].w;
    }
#pragma unroll
    for (int i = 0; i < B_QUADS; i++)
        tiles->b[quad_number(i) / (BLOCK_N / 4)][quad_number(i) % (BLOCK_N / 4)] = cargo->b[i];
}

/* For each k, adds the outer product of a column of A and a row of B. A work-item's quads are a
 * group's width apart, so that neighbours read neighbouring quads. */
INLINE void tiles_multiply(__local const struct tiles *tiles, float4 sum[ITEM_M][ITEM_N / 4])
{
    const int x = get_local_id(0), y = get_local_id(1);
#pragma unroll
    for (int k = 0; k < BLOCK_K; k++)
#pragma unroll
        for (int i = 0; i < ITEM_M / 4; i++) {
            const float4 a = ((__local const float4 *)tiles->a[k])[y + i * GROUP_ROWS];
#pragma unroll
            for (int j = 0; j < ITEM_N / 4; j++) {
                const float4 b = tiles->b[k][x + j * GROUP_COLUMNS];
                sum[4 * i][j] += a.x * b;
                sum[4 * i + 1][j] += a.y * b;
                sum[4 * i + 2][j] += a.z * b;
                sum[4 * i + 3][j] += a.w * b;
            }
        }
}

INLINE void sums_store(float4 sum[ITEM_M][ITEM_N / 4], __global float *C)
{
    const int left = get_group_id(0) * BLOCK_N + 4 * get_local_id(0);
    const int top = get_group_id(1) * BLOCK_M + 4 * get_local_id(1);
#pragma unroll
    for (int i = 0; i < ITEM_M; i++)
#pragma unroll
        for (int j = 0; j < ITEM_N / 4; j++)
            quad_store(sum[i][j], C, top + i / 4 * 4 * GROUP_ROWS + i % 4,
                       left + j * 4 * GROUP_COLUMNS);
}

__kernel __attribute__((reqd_work_group_size(GROUP_COLUMNS, GROUP_ROWS, 1))) void
sgemm(__global const float *restrict A, __global const float *restrict B,
      __global float *restrict C, int M, int N, int K)
{
    __local struct tiles tiles[2];
    struct cargo cargo;
    float4 sum[ITEM_M][ITEM_N / 4] = {{0.0f}};

    cargo_fetch(&cargo, A, B, 0);
    for (int start = 0, now = 0; start < SGEMM_K; start += BLOCK_K, now ^= 1) {
        /* Slower work-items may still be reading the other set, but nobody is reading this one. */
        cargo_stash(&cargo, &tiles[now]);
        barrier(CLK_LOCAL_MEM_FENCE);
        cargo_fetch(&cargo, A, B, start + BLOCK_K); /* past the end, this gives zeros */
        tiles_multiply(&tiles[now], sum);
    }
    sums_store(sum, C);
}

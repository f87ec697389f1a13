/* The GPU baseline: scores on a GPU are measured against this kernel. Plain OpenCL C.
 *
 * It is the double-buffered register block of the ladder, with every test taken out of its loop:
 *   - a block that would cross an edge of C slides back inside, and stores only its own part;
 *   - the one step along K that may be short is taken first;
 *   - rows that are not 16-byte aligned are still read by neighbouring work-items side by side;
 *   - global memory is read two steps ahead, and local memory one k ahead, across the barrier. */

/* Tuning parameters: a group's block of C, its step along K, a work-item's share, a warp's
 * width, and the k of a step at which the next tiles go into local memory. */
#define BLOCK_M 128 /* tune: 64 128 */
#define BLOCK_N 128
#define BLOCK_K 16     /* tune: 8 16 */
#define TALL_ITEM_M 16 /* tune: 8 16 */
#define ITEM_N 8
#define LANES_N 8 /* tune: 4 8 */
#define STASH_K 5 /* tune: 2 3 5 7 */

/* With fewer blocks than this, shorter work-items and twice as many keep the GPU busier. */
#define FEW_BLOCKS 200

#define CEIL_DIV(a, b) (((a) + (b)-1) / (b))
#if CEIL_DIV(SGEMM_M, BLOCK_M) * CEIL_DIV(SGEMM_N, BLOCK_N) < FEW_BLOCKS
#define ITEM_M 8
#else
#define ITEM_M TALL_ITEM_M
#endif

/* 32 work-items that run in step (a warp) stand LANES_M by LANES_N over a patch of the block. */
#define LANES_M (32 / LANES_N)
#define WARPS_N (BLOCK_N / (LANES_N * ITEM_N))
#define ITEMS (BLOCK_M / ITEM_M * (BLOCK_N / ITEM_N))

#if BLOCK_M % (LANES_M * ITEM_M) || BLOCK_N % (LANES_N * ITEM_N)
#error "a block must be a whole number of warps' patches"
#endif

#define SGEMM_PER_SHAPE
#define SGEMM_LOCAL ITEMS, 1
#define SGEMM_GLOBAL CEIL_DIV(N, BLOCK_N) * ITEMS, CEIL_DIV(M, BLOCK_M)

/* Operands move in quads of four floats. Each work-item copies this many in a step. */
#define A_QUADS (BLOCK_M * BLOCK_K / 4 / ITEMS)
#define B_QUADS (BLOCK_N * BLOCK_K / 4 / ITEMS)
#define ROW_QUADS (BLOCK_N / 4)

#define N_ALIGNED (SGEMM_N % 4 == 0)
#define STEPS CEIL_DIV(SGEMM_K, BLOCK_K)
#define FIRST_DEPTH (SGEMM_K - (STEPS - 1) * BLOCK_K)
#define INLINE static inline __attribute__((always_inline))

/* A is kept transposed. Its padding spreads the stores over the banks of local memory. */
struct tiles {
    float4 a[BLOCK_K][BLOCK_M / 4 + 1];
    float4 b[BLOCK_K][ROW_QUADS];
};

/* A work-item's part of the next tiles, on its way from global to local memory. */
struct cargo {
    float4 a[A_QUADS];
    float4 b[B_QUADS];
};

struct operands {
    float a[ITEM_M];
    float b[ITEM_N];
};

/* Which column of the block an element of a quad holds. */
INLINE int quad_column(int quad, int element)
{
    return N_ALIGNED ? 4 * quad + element : quad + element * ROW_QUADS;
}

/* Reads line `first + offset`, where lines are `stride` apart. The offset is a constant, and so
 * part of the load instruction, unless the matrix is smaller than a block and must be clamped. */
INLINE float line_read(__global const float *from, int first, int offset, int stride, int lines,
                       int block)
{
    if (lines < block)
        return from[min(first + offset, lines - 1) * stride];
    return (from + first * stride)[offset * stride];
}

/* Four rows of A at one k. */
INLINE float4 a_quad_fetch(__global const float *a, int quad, int quads_down)
{
#define A_ROW(e) line_read(a, 4 * quad, 4 * quads_down + e, SGEMM_K, SGEMM_M, BLOCK_M)
    return (float4)(A_ROW(0), A_ROW(1), A_ROW(2), A_ROW(3));
}

/* Four columns of B at one k. */
INLINE float4 b_quad_fetch(__global const float *b, int quad)
{
    if (N_ALIGNED)
        return ((__global const float4 *)b)[SGEMM_N < BLOCK_N ? min(quad, SGEMM_N / 4 - 1) : quad];
#define B_COLUMN(e) line_read(b, quad, quad_column(0, e), 1, SGEMM_N, BLOCK_N)
    return (float4)(B_COLUMN(0), B_COLUMN(1), B_COLUMN(2), B_COLUMN(3));
}

/* Anything at or past `depth` along K reads as zero. */
INLINE void cargo_fetch(struct cargo *cargo, __global const float *a, __global const float *b,
                        int depth)
{
    const uint item = get_local_id(0);
    const int a_k = item % BLOCK_K, b_k = item / ROW_QUADS;
#pragma unroll
    for (int i = 0; i < A_QUADS; i++) {
        cargo->a[i] = 0.0f;
        if (a_k < depth)
            cargo->a[i] = a_quad_fetch(a + a_k, item / BLOCK_K, i * (ITEMS / BLOCK_K));
    }
#pragma unroll
    for (int i = 0; i < B_QUADS; i++) {
        const int down = i * (ITEMS / ROW_QUADS);
        cargo->b[i] = 0.0f;
        if (depth == BLOCK_K || b_k + down < depth)
            cargo->b[i] = b_quad_fetch(b + b_k * SGEMM_N + down * SGEMM_N, item % ROW_QUADS);
    }
}

INLINE void cargo_stash(const struct cargo *cargo, __local struct tiles *tiles)
{
    const uint item = get_local_id(0);
#pragma unroll
    for (int i = 0; i < A_QUADS; i++)
        tiles->a[item % BLOCK_K][item / BLOCK_K + i * (ITEMS / BLOCK_K)] = cargo->a[i];
#pragma unroll
    for (int i = 0; i < B_QUADS; i++)
        tiles->b[item / ROW_QUADS + i * (ITEMS / ROW_QUADS)][item % ROW_QUADS] = cargo->b[i];
}

INLINE void quad_unpack(float4 quad, float *to)
{
    to[0] = quad.x;
    to[1] = quad.y;
    to[2] = quad.z;
    to[3] = quad.w;
}

/* `place` is the work-item's first quad of columns (x) and of rows (y). */
INLINE void operands_load(struct operands *to, __local const struct tiles *tiles, int k, int2 place)
{
#pragma unroll
    for (int i = 0; i < ITEM_M / 4; i++)
        quad_unpack(tiles->a[k][place.y + i * LANES_M], &to->a[4 * i]);
#pragma unroll
    for (int j = 0; j < ITEM_N / 4; j++)
        quad_unpack(tiles->b[k][place.x + j * LANES_N], &to->b[4 * j]);
}

/* Runs to and fro, so that each product shares an operand with the last: one register read less. */
INLINE void operands_multiply(const struct operands *from, float sum[ITEM_M][ITEM_N])
{
#pragma unroll
    for (int i = 0; i < ITEM_M; i++)
#pragma unroll
        for (int n = 0; n < ITEM_N; n++) {
            const int j = i % 2 ? ITEM_N - 1 - n : n;
            sum[i][j] += from->a[i] * from->b[j];
        }
}

/* Stores the sums that are the block's own: from `own` to the edges of C. */
INLINE void sums_store(float sum[ITEM_M][ITEM_N], __global float *C, int2 place, int2 origin,
                       int2 own)
{
#pragma unroll
    for (int i = 0; i < ITEM_M; i++)
#pragma unroll
        for (int j = 0; j < ITEM_N; j += N_ALIGNED ? 4 : 1) {
            const int row = origin.y + 4 * (place.y + i / 4 * LANES_M) + i % 4;
            const int column = origin.x + quad_column(place.x + j / 4 * LANES_N, j % 4);
            if (row < own.y || row >= SGEMM_M || column < own.x || column >= SGEMM_N)
                continue;
            __global float *to = C + (size_t)row * SGEMM_N + column;
            if (N_ALIGNED)
                *(__global float4 *)to =
                    (float4)(sum[i][j], sum[i][j + 1], sum[i][j + 2], sum[i][j + 3]);
            else
                *to = sum[i][j];
        }
}

__kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
sgemm(__global const float *restrict A, __global const float *restrict B,
      __global float *restrict C, int M, int N, int K)
{
    __local struct tiles tiles[2];

    const uint warp = get_local_id(0) / 32, lane = get_local_id(0) % 32;
    const int2 place = (int2)(warp % WARPS_N * (LANES_N * ITEM_N / 4) + lane % LANES_N,
                              warp / WARPS_N * (LANES_M * ITEM_M / 4) + lane / LANES_N);
    const int2 own = (int2)(get_group_id(0) * BLOCK_N, get_group_id(1) * BLOCK_M);
    const int2 origin = max(min(own, (int2)(SGEMM_N - BLOCK_N, SGEMM_M - BLOCK_M)), (int2)0);
    __global const float *a = A + (size_t)origin.y * SGEMM_K;
    __global const float *b = B + origin.x;

    float sum[ITEM_M][ITEM_N] = {{0.0f}};
    struct cargo cargo;
    struct operands operands[2];

    cargo_fetch(&cargo, a, b, FIRST_DEPTH);
    cargo_stash(&cargo, &tiles[0]);
    a += FIRST_DEPTH;
    b += FIRST_DEPTH * SGEMM_N;
    if (STEPS > 1)
        cargo_fetch(&cargo, a, b, BLOCK_K);
    barrier(CLK_LOCAL_MEM_FENCE);
    operands_load(&operands[0], &tiles[0], 0, place);

    int now = 0;
#pragma unroll 1
    for (int step = 0; step < STEPS - 1; step++) {
#pragma unroll
        for (int k = 1; k < BLOCK_K; k++) {
            operands_load(&operands[k % 2], &tiles[now], k, place);
            operands_multiply(&operands[(k - 1) % 2], sum);
            if (k == STASH_K) {
                cargo_stash(&cargo, &tiles[now ^ 1]);
                /* At the end of K, fetching the last tiles again is cheaper than a branch. */
                const int advance = step + 1 < STEPS - 1 ? BLOCK_K : 0;
                a += advance;
                b += advance * SGEMM_N;
                cargo_fetch(&cargo, a, b, BLOCK_K);
            }
        }
        now ^= 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        operands_load(&operands[0], &tiles[now], 0, place);
        operands_multiply(&operands[1], sum);
    }
#pragma unroll
    for (int k = 0; k < BLOCK_K; k++) {
        operands_load(&operands[0], &tiles[now], k, place);
        operands_multiply(&operands[0], sum);
    }
    sums_store(sum, C, place, origin, own);
}

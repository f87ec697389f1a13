/* The GPU baseline: scores on a GPU are measured against this kernel. Plain OpenCL C.
 *
 * It is the double-buffered register block of the ladder, with every test taken out of its loop:
 *   - a block that would cross an edge of C slides back inside, and stores only its own part;
 *   - the one step along K that may be short is taken first;
 *   - rows that are not 16-byte aligned are still read by neighbouring work-items side by side;
 *   - operands go from local memory to registers one k ahead of their use, even across a barrier. */

/* Tuning parameters: a work-group's block of C, its step along K, and a work-item's share. */
#define BLOCK_M 128 /* tune: 64 128 */
#define BLOCK_N 128 /* tune: 64 128 */
#define BLOCK_K 8   /* tune: 8 16 */
#define ITEM_M 16   /* tune: 8 16 */
#define ITEM_N 8    /* tune: 8 16 */
#define LANES_N 8   /* tune: 4 8 */
#define ORDER 0
#define AVEC 0
#define UNROLL 1
#define STASH_AT (BLOCK_K - 1)

/* 32 work-items that run in step (a warp) stand LANES_M by LANES_N over a patch of the block. */
#define LANES_M (32 / LANES_N)
#define WARPS_N (BLOCK_N / (LANES_N * ITEM_N))
#define ITEMS (BLOCK_M / ITEM_M * (BLOCK_N / ITEM_N))

/* Operands move in quads, four floats at a time. A is kept transposed, and its extra quad a row
 * spreads the transposing stores over the banks of local memory. */
#define A_PITCH (BLOCK_M / 4 + 1)
#define B_PITCH (BLOCK_N / 4)
#define A_QUADS (BLOCK_M * BLOCK_K / 4 / ITEMS)
#define B_QUADS (BLOCK_N * BLOCK_K / 4 / ITEMS)

#if ITEM_M * ITEM_N > 128 || BLOCK_M % (LANES_M * ITEM_M) || BLOCK_N % (LANES_N * ITEM_N)
#error "these tuning parameters do not fit together"
#endif

#define SGEMM_PER_SHAPE
#define SGEMM_LOCAL ITEMS, 1
#define SGEMM_GLOBAL CEIL_DIV(N, BLOCK_N) * ITEMS, CEIL_DIV(M, BLOCK_M)

#define N_ALIGNED (SGEMM_N % 4 == 0)
#define FIRST_DEPTH ((SGEMM_K - 1) % BLOCK_K + 1)
#define INLINE static inline __attribute__((always_inline))

struct tiles {
    float4 a[BLOCK_K][A_PITCH];
    float4 b[BLOCK_K][B_PITCH];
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
    return N_ALIGNED ? 4 * quad + element : quad + element * B_PITCH;
}

/* Only a matrix smaller than one block needs its indices clamped. */
INLINE int row_clamp(int row)
{
    return SGEMM_M < BLOCK_M ? min(row, SGEMM_M - 1) : row;
}

INLINE int column_clamp(int column)
{
    return SGEMM_N < BLOCK_N ? min(column, SGEMM_N - (N_ALIGNED ? 4 : 1)) : column;
}

INLINE float4 a_quad_fetch(__global const float *a, int quad, int step)
{
#define A_ELEMENT(e) \
    (SGEMM_M < BLOCK_M ? a[row_clamp(4 * (quad + step) + e) * SGEMM_K] : (a + 4 * quad * SGEMM_K)[(4 * step + e) * SGEMM_K])
    return (float4)(A_ELEMENT(0), A_ELEMENT(1), A_ELEMENT(2), A_ELEMENT(3));
}

INLINE float4 b_quad_fetch(__global const float *b, int quad)
{
    if (N_ALIGNED)
        return *(__global const float4 *)(b + column_clamp(4 * quad));
#define B_ELEMENT(e) (SGEMM_N < BLOCK_N ? b[column_clamp(quad_column(quad, e))] : (b + quad)[e * B_PITCH])
    return (float4)(B_ELEMENT(0), B_ELEMENT(1), B_ELEMENT(2), B_ELEMENT(3));
}

/* Anything at or past `depth` along K reads as zero. */
INLINE void cargo_fetch(struct cargo *cargo, __global const float *a, __global const float *b,
                        int depth)
{
    const uint item = get_local_id(0);
#pragma unroll
    for (int i = 0; i < A_QUADS; i++) {
#if AVEC && SGEMM_K % 4 == 0
        const int k = item % (BLOCK_K / 4) * 4;
        cargo->a[i] = k < depth ? *(__global const float4 *)(a + k + item / (BLOCK_K / 4) * SGEMM_K + i * (ITEMS * 4 / BLOCK_K) * SGEMM_K) : (float4)0.0f;
#else
        const int k = item % BLOCK_K;
        cargo->a[i] = k < depth ? a_quad_fetch(a + k, item / BLOCK_K, i * (ITEMS / BLOCK_K)) : (float4)0.0f;
#endif
    }
#pragma unroll
    for (int i = 0; i < B_QUADS; i++) {
        const int k = item / B_PITCH, step = i * (ITEMS / B_PITCH);
        cargo->b[i] = depth == BLOCK_K || k + step < depth ? b_quad_fetch(b + k * SGEMM_N + step * SGEMM_N, item % B_PITCH) : (float4)0.0f;
    }
}

INLINE void cargo_stash(const struct cargo *cargo, __local struct tiles *tiles)
{
    const uint item = get_local_id(0);
#pragma unroll
    for (int i = 0; i < A_QUADS; i++) {
#if AVEC && SGEMM_K % 4 == 0
        __local float *to = (__local float *)tiles->a[item % (BLOCK_K / 4) * 4] + item / (BLOCK_K / 4) + i * (ITEMS * 4 / BLOCK_K);
        to[0] = cargo->a[i].x;
        to[4 * A_PITCH] = cargo->a[i].y;
        to[8 * A_PITCH] = cargo->a[i].z;
        to[12 * A_PITCH] = cargo->a[i].w;
#else
        tiles->a[item % BLOCK_K][item / BLOCK_K + i * (ITEMS / BLOCK_K)] = cargo->a[i];
#endif
    }
#pragma unroll
    for (int i = 0; i < B_QUADS; i++)
        tiles->b[item / B_PITCH + i * (ITEMS / B_PITCH)][item % B_PITCH] = cargo->b[i];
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

INLINE void operands_multiply(const struct operands *from, float sum[ITEM_M][ITEM_N])
{
#if ORDER < 2
#pragma unroll
    for (int i = 0; i < ITEM_M; i++)
#pragma unroll
        for (int n = 0; n < ITEM_N; n++) {
            const int j = ORDER && i % 2 ? ITEM_N - 1 - n : n;
            sum[i][j] += from->a[i] * from->b[j];
        }
#else
#pragma unroll
    for (int j = 0; j < ITEM_N; j++)
#pragma unroll
        for (int n = 0; n < ITEM_M; n++) {
            const int i = ORDER == 3 && j % 2 ? ITEM_M - 1 - n : n;
            sum[i][j] += from->a[i] * from->b[j];
        }
#endif
}

/* Stores the columns of one quad that are this block's own: from `own` to the edge of C. */
INLINE void quad_store(const float *sum, __global float *row, int origin, int quad, int own)
{
#pragma unroll
    for (int e = 0; e < (N_ALIGNED ? 1 : 4); e++) {
        const int column = origin + quad_column(quad, e);
        if (column < own || column >= SGEMM_N)
            continue;
        if (N_ALIGNED)
            *(__global float4 *)(row + column) = (float4)(sum[0], sum[1], sum[2], sum[3]);
        else
            row[column] = sum[e];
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
    barrier(CLK_LOCAL_MEM_FENCE);
    operands_load(&operands[0], &tiles[0], 0, place);

    int now = 0;
#pragma unroll UNROLL
    for (int step = 0; step < (SGEMM_K - 1) / BLOCK_K; step++) {
        cargo_fetch(&cargo, a, b, BLOCK_K);
        a += BLOCK_K;
        b += BLOCK_K * SGEMM_N;
#pragma unroll
        for (int k = 1; k < BLOCK_K; k++) {
            operands_load(&operands[k % 2], &tiles[now], k, place);
            operands_multiply(&operands[(k - 1) % 2], sum);
            if (k == STASH_AT)
                cargo_stash(&cargo, &tiles[now ^ 1]);
        }
        now ^= 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        operands_load(&operands[0], &tiles[now], 0, place);
        operands_multiply(&operands[1], sum);
    }
#pragma unroll 1
    for (int k = 0; k < BLOCK_K; k++) {
        operands_load(&operands[0], &tiles[now], k, place);
        operands_multiply(&operands[0], sum);
    }

#pragma unroll
    for (int i = 0; i < ITEM_M; i++) {
        const int row = origin.y + 4 * (place.y + i / 4 * LANES_M) + i % 4;
#pragma unroll
        for (int j = 0; j < ITEM_N / 4; j++)
            if (row >= own.y && row < SGEMM_M)
                quad_store(&sum[i][4 * j], C + (size_t)row * SGEMM_N, origin.x,
                           place.x + j * LANES_N, own.x);
    }
}

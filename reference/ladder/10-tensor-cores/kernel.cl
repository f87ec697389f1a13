/* Rung 10: tensor cores, by split TF32.
 *
 * A tensor core multiplies small matrices far faster than the ordinary units do, but reads only 11
 * of a float's 24 bits (the TF32 format). So each operand is split into a high part that fits and a
 * low remainder, and a*b becomes three products: low*high + high*low + high*high. What is left out,
 * low*low, is as small as FP32's own rounding.
 *
 * A tensor core also truncates its sums, an error that would grow with K. It therefore sums only
 * one step, from zero, and the steps are added up outside it.
 *
 * OpenCL C has no word for any of this, so it is inline PTX, for NVIDIA GPUs from Ampere on. Every
 * other device takes a plain path through the same tiles. */

/* Tuning parameters: a group's block of C, and the patch of it that one warp (32 work-items that
 * run in step) computes. With fewer than FEW_BLOCKS blocks, both are half as tall. */
#define TALL_BLOCK_M 128
#define TALL_WARP_M 64 /* tune: 32 64 */
#define BLOCK_N 128    /* tune: 64 128 */
#define WARP_N 64      /* tune: 32 64 */
#define FEW_BLOCKS 200 /* tune: 0 200 */

#define CEIL_DIV(a, b) (((a) + (b)-1) / (b))
#define HALVING (CEIL_DIV(SGEMM_M, TALL_BLOCK_M) * CEIL_DIV(SGEMM_N, BLOCK_N) < FEW_BLOCKS ? 2 : 1)
#define BLOCK_M (TALL_BLOCK_M / HALVING)
#define WARP_M (TALL_WARP_M / HALVING)
#define BLOCK_K 16
#define WARPS_N (BLOCK_N / WARP_N)
#define ITEMS (32 * BLOCK_M / WARP_M * WARPS_N)

/* One instruction multiplies a 16x8 fragment of A by an 8x8 one of B. */
#define FRAGMENTS_M (WARP_M / 16)
#define FRAGMENTS_N (WARP_N / 8)

#define SGEMM_PER_SHAPE
#define SGEMM_LOCAL ITEMS, 1
#define SGEMM_GLOBAL CEIL_DIV(N, BLOCK_N) * ITEMS, CEIL_DIV(M, BLOCK_M)

/* Rows are copied in runs of four floats where they are aligned, else one by one. */
#define A_RUN (SGEMM_K % 4 ? 1 : 4)
#define B_RUN (SGEMM_N % 4 ? 1 : 4)

/* The one step that may be short is taken first, so that the loop need not test for it. */
#define STEPS CEIL_DIV(SGEMM_K, BLOCK_K)
#define FIRST_DEPTH (SGEMM_K - (STEPS - 1) * BLOCK_K)

#define INLINE static inline __attribute__((always_inline))

struct tiles {
    float a[BLOCK_M][BLOCK_K];
    float b[BLOCK_K][BLOCK_N];
} __attribute__((aligned(16)));

/* Where a work-item stands: its warp's patch in the block, and its place in a warp of 8 by 4. */
struct place {
    uint top, left;
    uint y, x;
};

/* A work-item holds four sums of each fragment of C. The tensor core does not mind which column is
 * which, so they are dealt out to make the reads of B and the stores to C four floats wide. */
typedef float sums[FRAGMENTS_M][FRAGMENTS_N][4];

INLINE uint sum_row(struct place place, int i, int element)
{
    return place.top + 16 * i + element / 2 * 8 + place.y;
}

INLINE uint sum_column(struct place place, int j, int element)
{
    return place.left + j / 4 * 32 + 8 * place.x + element % 2 * 4 + j % 4;
}

/* Shuffles the columns of B's tile, so that a warp's reads fall in different banks. */
INLINE uint b_swizzle(uint k, uint column)
{
    return column ^ (k / 4 * 8);
}

#ifdef __NV_CL_C_VERSION

/* The compiler turns this into a constant, and drops the paths not taken. */
int target_query(__constant char *name) __asm__("llvm.nvvm.reflect");
#define ARCHITECTURE target_query("__CUDA_ARCH")

/* A single step has no speed to gain, and too few terms for the split's errors to cancel. */
#define ON_TENSOR_CORES (ARCHITECTURE >= 800 && STEPS > 1)

/* Starts a copy that passes through no register, and does not wait for it. */
INLINE void run_copy_async(__local float *to, __global const float *from, int run)
{
    const uint address = (uint)(size_t)to;
    if (run == 4)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(from)
                     : "memory");
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(address), "l"(from)
                     : "memory");
}

INLINE void copies_await(void)
{
    if (ON_TENSOR_CORES)
        asm volatile("cp.async.wait_all;" ::: "memory");
}

/* Rounds away the last 13 bits. From Hopper on, that is one instruction. */
INLINE uint tf32_nearest(float value)
{
    if (ARCHITECTURE < 900)
        return (as_uint(value) + 0x1000) & 0xffffe000;
    uint bits;
    asm("cvt.rn.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
    return bits;
}

/* Reads four floats, and splits each into its nearest TF32 value and the remainder. */
INLINE void quad_split(__local const float *from, uint high[4], uint low[4])
{
    const float4 quad = *(__local const float4 *)from;
    const float values[4] = {quad.x, quad.y, quad.z, quad.w};
#pragma unroll
    for (int e = 0; e < 4; e++) {
        high[e] = tf32_nearest(values[e]);
        low[e] = as_uint(values[e] - as_float(high[e]));
    }
}

/* Adds a fragment of A times fragment j of B. Like the columns, k is dealt out freely: a work-item
 * holds four in a row, and brings k and k + 1 to this instruction. */
INLINE void fragments_multiply(float part[4], uint a[2][4], uint b[4][FRAGMENTS_N], int j, int k)
{
    asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(part[0]), "+f"(part[1]), "+f"(part[2]), "+f"(part[3])
        : "r"(a[0][k]), "r"(a[1][k]), "r"(a[0][k + 1]), "r"(a[1][k + 1]), "r"(b[k][j]),
          "r"(b[k + 1][j]));
}

INLINE void tiles_multiply_split(__local const struct tiles *tiles, struct place place, sums sum)
{
    const uint first_k = 4 * place.x;
    __local const float *a = &tiles->a[place.top + place.y][first_k];
    __local const float *b = &tiles->b[first_k][place.left + b_swizzle(first_k, 4 * place.y)];

    uint b_high[4][FRAGMENTS_N], b_low[4][FRAGMENTS_N];
#pragma unroll
    for (int j = 0; j < FRAGMENTS_N; j += 4)
#pragma unroll
        for (int k = 0; k < 4; k++)
            quad_split(b + k * BLOCK_N + 8 * j, &b_high[k][j], &b_low[k][j]);

#pragma unroll
    for (int i = 0; i < FRAGMENTS_M; i++) {
        uint a_high[2][4], a_low[2][4];
        quad_split(a + 16 * i * BLOCK_K, a_high[0], a_low[0]);
        quad_split(a + (16 * i + 8) * BLOCK_K, a_high[1], a_low[1]);
#pragma unroll
        for (int j = 0; j < FRAGMENTS_N; j++) {
            /* The small products go first, while the sum is still small enough to keep them. */
            float part[4] = {0.0f};
            fragments_multiply(part, a_low, b_high, j, 0);
            fragments_multiply(part, a_low, b_high, j, 2);
            fragments_multiply(part, a_high, b_low, j, 2);
            fragments_multiply(part, a_high, b_low, j, 0);
            fragments_multiply(part, a_high, b_high, j, 0);
            fragments_multiply(part, a_high, b_high, j, 2);
#pragma unroll
            for (int e = 0; e < 4; e++)
                sum[i][j][e] += part[e];
        }
    }
}

#else

#define ON_TENSOR_CORES false
#define run_copy_async(to, from, run) (void)0
#define copies_await() (void)0
#define tiles_multiply_split(tiles, place, sum) (void)0

#endif

/* The same sums on the ordinary units, four columns at a time. */
INLINE void tiles_multiply_plain(__local const struct tiles *tiles, struct place place, sums sum)
{
#pragma unroll
    for (int j = 0; j < FRAGMENTS_N; j += 4)
#pragma unroll
        for (int i = 0; i < FRAGMENTS_M; i++)
#pragma unroll
            for (int e = 0; e < 4; e++) {
                __local const float *a = tiles->a[sum_row(place, i, e)];
                const uint column = sum_column(place, j, e);
                float4 part = 0.0f;
#pragma unroll
                for (int k = 0; k < BLOCK_K; k++)
                    part += a[k] * *(__local const float4 *)&tiles->b[k][b_swizzle(k, column)];
                sum[i][j][e] += part.x;
                sum[i][j + 1][e] += part.y;
                sum[i][j + 2][e] += part.z;
                sum[i][j + 3][e] += part.w;
            }
}

/* Copies a run that is inside its matrix, and zeros one that is not. */
INLINE void run_copy(__local float *to, __global const float *from, int run, bool inside)
{
    if (ON_TENSOR_CORES && inside)
        run_copy_async(to, from, run);
    else
        for (int i = 0; i < run; i++)
            to[i] = inside ? from[i] : 0.0f;
}

INLINE void a_tile_fetch(__local struct tiles *tiles, __global const float *a, uint depth)
{
    const uint first = get_local_id(0) * A_RUN, row = first / BLOCK_K, k = first % BLOCK_K;
    __global const float *from = a + (row * SGEMM_K + k);
#pragma unroll
    for (int down = 0; down < BLOCK_M; down += ITEMS * A_RUN / BLOCK_K) {
        const bool row_inside = (SGEMM_M >= BLOCK_M) | (row + down < SGEMM_M);
        run_copy(&tiles->a[row][k] + down * BLOCK_K, from + down * SGEMM_K, A_RUN,
                 row_inside && k < depth);
    }
}

/* A quarter of the group copies each four rows, so a work-item's swizzle never changes. */
INLINE void b_tile_fetch(__local struct tiles *tiles, __global const float *b, uint depth)
{
    const uint quarter = (uint)get_local_id(0) / (ITEMS / 4);
    const uint first = (uint)get_local_id(0) % (ITEMS / 4) * B_RUN;
    const uint k = 4 * quarter + first / BLOCK_N, column = first % BLOCK_N;
    __global const float *from = b + (k * SGEMM_N + column);
#pragma unroll
    for (int i = 0; i < 4 * BLOCK_N; i += ITEMS / 4 * B_RUN) {
        const int down = i / BLOCK_N, across = i % BLOCK_N;
        const bool column_inside = (SGEMM_N >= BLOCK_N) | (column + across < SGEMM_N);
        run_copy(&tiles->b[k][b_swizzle(k, column)] + i, from + (down * SGEMM_N + across), B_RUN,
                 column_inside && (depth == BLOCK_K || k + down < depth));
    }
}

/* Stores the sums that are the block's own: from `own` to the edges of C. */
INLINE void sums_store(sums sum, __global float *C, struct place place, int2 origin, int2 own)
{
#pragma unroll
    for (int i = 0; i < FRAGMENTS_M; i++)
#pragma unroll
        for (int e = 0; e < 4; e++)
#pragma unroll
            for (int j = 0; j < FRAGMENTS_N; j += B_RUN) {
                const int row = origin.y + sum_row(place, i, e);
                const int column = origin.x + sum_column(place, j, e);
                if (row < own.y || row >= SGEMM_M || column < own.x || column >= SGEMM_N)
                    continue;
                __global float *to = C + (size_t)row * SGEMM_N + column;
                if (B_RUN == 4)
                    *(__global float4 *)to = (float4)(sum[i][j][e], sum[i][j + 1][e],
                                                      sum[i][j + 2][e], sum[i][j + 3][e]);
                else
                    *to = sum[i][j][e];
            }
}

__kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
sgemm(__global const float *restrict A, __global const float *restrict B,
      __global float *restrict C, int M, int N, int K)
{
    __local struct tiles tiles[2];

    const uint warp = get_local_id(0) / 32, lane = get_local_id(0) % 32;
    const struct place place = {warp / WARPS_N * WARP_M, warp % WARPS_N * WARP_N, lane / 4,
                                lane % 4};

    /* A block that would cross an edge of C slides back inside, and so needs no edge path. */
    const int2 own = (int2)(get_group_id(0) * BLOCK_N, get_group_id(1) * BLOCK_M);
    const int2 origin = max(min(own, (int2)(SGEMM_N - BLOCK_N, SGEMM_M - BLOCK_M)), (int2)0);
    __global const float *a = A + (size_t)origin.y * SGEMM_K;
    __global const float *b = B + origin.x;

    a_tile_fetch(&tiles[0], a, FIRST_DEPTH);
    b_tile_fetch(&tiles[0], b, FIRST_DEPTH);

    sums sum = {{{0.0f}}};
#pragma unroll 1
    for (int step = 0, now = 0; step < STEPS; step++, now ^= 1) {
        copies_await();
        barrier(CLK_LOCAL_MEM_FENCE);
        if (STEPS > 1) {
            /* At the end of K, fetching the last tiles again is cheaper than a branch. */
            const int k = min(FIRST_DEPTH + step * BLOCK_K, SGEMM_K - BLOCK_K);
            a_tile_fetch(&tiles[now ^ 1], a + k, BLOCK_K);
            b_tile_fetch(&tiles[now ^ 1], b + (size_t)k * SGEMM_N, BLOCK_K);
        }
        if (ON_TENSOR_CORES)
            tiles_multiply_split(&tiles[now], place, sum);
        else
            tiles_multiply_plain(&tiles[now], place, sum);
    }
    copies_await();
    sums_store(sum, C, place, origin, own);
}

/* Rung 11: split once, then multiply by warpgroups. It is CUDA, for NVIDIA's Hopper GPUs.
 *
 * Rung 10 splits each operand again in every block that reads it, and feeds the tensor cores from
 * registers. Here the work is a plan of three launches. The first two split A and B, once, and lay
 * them out in tiles, exactly as the tensor cores want to find them in shared memory. The third is
 * left with nothing to do but copy whole tiles and multiply them, and Hopper has one instruction
 * for each of those jobs.
 *
 * A float has 24 bits and a bfloat16 has 8, with the same range. So a float is the exact sum of
 * three bfloat16 pieces, a0 + a1 + a2, each at most 1/256 of the one before. Of the nine products
 * of pieces, the three with i + j > 2 are as small as FP32's own rounding, and are left out. The
 * other six take as long as rung 10's three, since bfloat16 runs at twice the rate of TF32. The
 * pieces take 6 bytes where two TF32 parts take 8.
 *
 * Like any split, this one needs finite inputs that stay clear of the ends of a float's range. */
#include <stdint.h>

/* Tuning parameters: how far a tile reaches along K, how many pairs of tiles are in shared memory
 * at once, and how many rows of blocks run side by side and so share B in the L2 cache. */
#define DEPTH 32
#define STAGES 4
#define BAND 8 /* tune: 4 8 16 */

#define SIDE 128 /* a block computes SIDE x SIDE of C */
#define PIECES 3
#define RUN 8 /* bfloat16 values in 16 bytes */
#define RUNS (DEPTH / RUN)

/* A warpgroup is four warps that issue one instruction together. Each of a block's two warpgroups
 * has half of the block's rows, and one more warp fetches the tiles. */
#define WARPGROUP 128
#define MULTIPLIERS (2 * WARPGROUP)
#define THREADS (MULTIPLIERS + 32)
#define SUMS (SIDE * SIDE / MULTIPLIERS)

#define CEIL_DIV(a, b) (((a) + (b)-1) / (b))

/* A line is a row of A or a column of B. A tile holds DEPTH values from each of SIDE lines. */
struct tile {
    uint4 runs[PIECES][RUNS][SIDE];
};

/* A or B, as lines that run along K. */
struct operand {
    const float *values;
    int lines, length;
    size_t line_stride, k_stride;
};

/* Rounds two floats to bfloat16, returns both in one word, and leaves the remainders behind. */
__device__ uint32_t pieces_take(float &first, float &second)
{
    uint32_t pair;
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
    first -= __uint_as_float(pair << 16);
    second -= __uint_as_float(pair & 0xffff0000);
    return pair;
}

/* A block makes one tile, and a thread one run of it. Whatever lies outside the matrix becomes
 * zero, so that the product needs no edge path until it stores C. */
__global__ void __launch_bounds__(RUNS * SIDE) split(operand from, tile *tiles)
{
    const int steps = CEIL_DIV(from.length, DEPTH);
    const int line = blockIdx.x / steps * SIDE + threadIdx.y;
    const int k = blockIdx.x % steps * DEPTH + threadIdx.x * RUN;
    float rest[RUN];
#pragma unroll
    for (int i = 0; i < RUN; i++) {
        const bool inside = line < from.lines && k + i < from.length;
        rest[i] = inside ? from.values[line * from.line_stride + (k + i) * from.k_stride] : 0.0f;
    }
#pragma unroll
    for (int piece = 0; piece < PIECES; piece++)
        tiles[blockIdx.x].runs[piece][threadIdx.x][threadIdx.y] =
            make_uint4(pieces_take(rest[0], rest[1]), pieces_take(rest[2], rest[3]),
                       pieces_take(rest[4], rest[5]), pieces_take(rest[6], rest[7]));
}

__device__ uint32_t shared_address(const void *pointer)
{
    return (uint32_t)__cvta_generic_to_shared(pointer);
}

/* An mbarrier is a counter in shared memory. A round of it ends when enough threads have arrived
 * and all the bytes promised to it have come. Unlike __syncthreads, arriving does not wait. */
__device__ void barrier_init(uint64_t *barrier, int arrivals)
{
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(barrier)), "r"(arrivals)
                 : "memory");
}

__device__ void barrier_arrive(uint64_t *barrier)
{
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared_address(barrier)) : "memory");
}

__device__ void barrier_arrive_promising(uint64_t *barrier, int bytes)
{
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(barrier)),
                 "r"(bytes)
                 : "memory");
}

__device__ void barrier_await(uint64_t *barrier, int round)
{
    for (int ended = 0; !ended;)
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2;"
                     "  selp.b32 %0, 1, 0, p; }"
                     : "=r"(ended)
                     : "r"(shared_address(barrier)), "r"(round % 2)
                     : "memory");
}

/* One thread starts the copy. The copy engine carries it out, and counts its bytes at `barrier`. */
__device__ void tile_fetch(tile *to, const tile *from, uint64_t *barrier)
{
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1], %2, [%3];" ::"r"(shared_address(to)),
                 "l"(from), "n"(sizeof(tile)), "r"(shared_address(barrier))
                 : "memory");
}

/* Tells wgmma where its operand lies, in units of 16 bytes: where it starts, how far it is to the
 * next run along K, and how far to the next eight lines. */
__device__ uint64_t descriptor_of(const uint4 *start)
{
    return (shared_address(start) & 0x3ffff) / 16 | (uint64_t)SIDE << 16 | (uint64_t)8 << 32;
}

#define FOUR(x, i) "+f"(x[i]), "+f"(x[i + 1]), "+f"(x[i + 2]), "+f"(x[i + 3])
#define SIXTEEN(x, i) FOUR(x, i), FOUR(x, i + 4), FOUR(x, i + 8), FOUR(x, i + 12)
#define EVERY_SUM(x) SIXTEEN(x, 0), SIXTEEN(x, 16), SIXTEEN(x, 32), SIXTEEN(x, 48)

/* Starts to multiply 64 rows of A by 128 columns of B, over two runs along K. The product is added
 * to `part`, or replaces it. */
__device__ void wgmma_start(float (&part)[SUMS], uint64_t a, uint64_t b, bool adding)
{
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %66, 0;"
                 "  wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 {"
                 "  %0,  %1,  %2,  %3,  %4,  %5,  %6,  %7,  %8,  %9, %10, %11, %12, %13, %14, %15,"
                 " %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31,"
                 " %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47,"
                 " %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
                 "  }, %64, %65, p, 1, 1, 0, 0; }"
                 : EVERY_SUM(part)
                 : "l"(a), "l"(b), "r"((int)adding)
                 : "memory");
}

/* A pair of tiles in shared memory. */
struct stage {
    tile a, b;
};

/* Sets `part` to the product of one pair of tiles, for the warpgroup whose first row is `top`. The
 * small products go first, while the sum is still small enough to keep them. */
__device__ void tiles_multiply(float (&part)[SUMS], const stage &tiles, int top)
{
    const uint64_t a = descriptor_of(&tiles.a.runs[0][0][top]);
    const uint64_t b = descriptor_of(&tiles.b.runs[0][0][0]);
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    bool adding = false;
#pragma unroll
    for (int smallness = PIECES - 1; smallness >= 0; smallness--)
#pragma unroll
        for (int i = 0; i <= smallness; i++)
#pragma unroll
            for (int run = 0; run < RUNS; run += 2, adding = true)
                wgmma_start(part, a + (i * RUNS + run) * SIDE,
                            b + ((smallness - i) * RUNS + run) * SIDE, adding);
    /* Naming the sums here keeps the compiler from reading them any sooner. */
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
                 : EVERY_SUM(part)::"memory");
}

/* A warp holds 16 rows of C. Of every 8 columns, a thread has two neighbours in each of two rows. */
__device__ void sums_store(const float (&sums)[SUMS], float *C, int M, int N, int top, int left)
{
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
#pragma unroll
    for (int i = 0; i < SUMS; i++) {
        const int row = top + 16 * warp + lane / 4 + i / 2 % 2 * 8;
        const int column = left + i / 4 * 8 + lane % 4 * 2 + i % 2;
        if (row < M && column < N)
            C[(size_t)row * N + column] = sums[i];
    }
}

/* The stages form a ring. The fetching thread runs ahead and fills them; the warpgroups follow, and
 * say when they have used each one. Nobody waits at __syncthreads, so while one warpgroup adds up
 * its sums, the other keeps the tensor cores busy. */
__global__ void __launch_bounds__(THREADS, 1)
    multiply(const tile *a, const tile *b, float *C, int M, int N, int steps)
{
    extern __shared__ __align__(128) stage stages[];
    __shared__ uint64_t filled[STAGES], used[STAGES];

    const size_t block_row = blockIdx.z * BAND + blockIdx.x, block_column = blockIdx.y;
    if (block_row * SIDE >= (size_t)M)
        return;

    if (threadIdx.x < STAGES) {
        barrier_init(&filled[threadIdx.x], 1);
        barrier_init(&used[threadIdx.x], MULTIPLIERS);
        asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); /* lets the copy engine see them */
    }
    __syncthreads();

    if (threadIdx.x == MULTIPLIERS) {
        for (int step = 0; step < steps; step++) {
            const int now = step % STAGES, round = step / STAGES;
            if (round > 0)
                barrier_await(&used[now], round - 1);
            barrier_arrive_promising(&filled[now], sizeof(stage));
            tile_fetch(&stages[now].a, &a[block_row * steps + step], &filled[now]);
            tile_fetch(&stages[now].b, &b[block_column * steps + step], &filled[now]);
        }
    } else if (threadIdx.x < MULTIPLIERS) {
        float sums[SUMS] = {}, part[SUMS] = {};
        for (int step = 0; step < steps; step++) {
            const int now = step % STAGES;
            barrier_await(&filled[now], step / STAGES);
            tiles_multiply(part, stages[now], threadIdx.x / WARPGROUP * (SIDE / 2));
            barrier_arrive(&used[now]);
            /* A tensor core truncates its sums, so the steps are added up outside it. */
#pragma unroll
            for (int i = 0; i < SUMS; i++)
                sums[i] += part[i];
        }
        sums_store(sums, C, M, N, block_row * SIDE, block_column * SIDE);
    }
}

static tile *tiles_make(operand from)
{
    const size_t count = (size_t)CEIL_DIV(from.lines, SIDE) * CEIL_DIV(from.length, DEPTH);
    tile *tiles;
    cudaMalloc(&tiles, count * sizeof(tile));
    split<<<count, dim3(RUNS, SIDE)>>>(from, tiles);
    return tiles;
}

/* So that a course which calls other functions can run this rung too. */
#define SGEMM_CALL sgemm(A, B, C, M, N, K)

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    tile *a = tiles_make({A, M, K, (size_t)K, 1});
    tile *b = tiles_make({B, N, K, 1, (size_t)N});

    const int shared_bytes = STAGES * sizeof(stage);
    cudaFuncSetAttribute(multiply, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
    const dim3 grid(BAND, CEIL_DIV(N, SIDE), CEIL_DIV(M, SIDE * BAND));
    multiply<<<grid, THREADS, shared_bytes>>>(a, b, C, M, N, CEIL_DIV(K, DEPTH));

    cudaFree(a);
    cudaFree(b);
}

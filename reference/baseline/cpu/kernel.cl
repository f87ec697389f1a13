/* The CPU baseline: scores on a CPU device are measured against this plan.
 *
 * A CPU has no use for thousands of work-items in step. So each work-group here is one work-item,
 * which works in vector registers the way a BLAS library does. The plan has two steps.
 *
 * 1. `pack` copies B into panels. A panel is a few vectors wide and holds all K rows, one after
 *    another, so that it can be read as one aligned stream.
 * 2. `multiply` computes a block of C in each group. A tile of sums stays in registers while it
 *    runs down a panel, and all the block's tiles read the same few panels from the core's cache.
 *
 * A is read where it lies, since its rows already run along K. */

/* Tuning parameters. A slab is the part of the panels that a group keeps in the second cache: it is
 * BLOCK_COLUMNS wide, and at most SLAB_DEPTH deep. */
#define BLOCK_COLUMNS 128  /* tune: 64 128 256 */
#define SLAB_DEPTH 768     /* tune: 256 512 768 1024 */
#define GROUPS_WANTED 1024 /* tune: 256 1024 */
#define PACK_ROWS 4

/* The tile's sums take 24 of the 32 registers that AVX-512 has, or 12 of AVX2's 16. A core with
 * AVX-512 also tends to have room for two slabs, and to wait long for its third cache. */
#define TILE_ROWS 6
#ifdef __AVX512F__
#define LANES 16
#define TILE_VECTORS 4
#define PREFETCHES_SLABS 1
#define vector_load vload16
#define vector_store vstore16
typedef float16 vector;
#else
#define LANES 8
#define TILE_VECTORS 2
#define PREFETCHES_SLABS 0
#define vector_load vload8
#define vector_store vstore8
typedef float8 vector;
#endif
#define TILE_COLUMNS (TILE_VECTORS * LANES)

/* OpenCL's own `prefetch` does nothing on a CPU. The level counts from the nearest cache. */
#if defined(__x86_64__) || defined(__aarch64__)
#define cache_prefetch(address, level) \
    __builtin_prefetch((const void *)(size_t)(address), 0, 4 - (level))
#else
#define cache_prefetch(address, level)
#endif
#define LINE_FLOATS 16 /* in one line of a cache */

#define CEIL_DIV(a, b) (((a) + (b)-1) / (b))
#define INLINE static inline __attribute__((always_inline))

/* Loads the first `count` lanes, and zeros the rest. */
INLINE vector lanes_load(__global const float *from, int count)
{
    if (count >= LANES)
        return vector_load(0, from);
    float lanes[LANES];
    for (int i = 0; i < LANES; i++)
        lanes[i] = i < count ? from[i] : 0.0f;
    return vector_load(0, lanes);
}

INLINE void lanes_store(vector value, __global float *to, int count)
{
    if (count >= LANES) {
        vector_store(value, 0, to);
        return;
    }
    float lanes[LANES];
    vector_store(value, 0, lanes);
    for (int i = 0; i < count; i++)
        to[i] = lanes[i];
}

/* Where row k starts in the panel that starts at this column, in vectors. */
INLINE size_t panel_index(int column, int k, int K)
{
    return ((size_t)(column / TILE_COLUMNS) * K + k) * TILE_VECTORS;
}

/* Each group deals a few rows of B out to all the panels. A vector that lies wholly past the right
 * edge is neither written here nor read later. */
__kernel void pack(__global const float *restrict B, __global vector *restrict panels, int N, int K)
{
    const int first_k = get_global_id(0) * PACK_ROWS;
    const int end_k = min(first_k + PACK_ROWS, K);
    for (int column = 0; column < N; column += TILE_COLUMNS)
        for (int k = first_k; k < end_k; k++) {
            __global const float *from = B + (size_t)k * N + column;
            __global vector *to = panels + panel_index(column, k, K);
#pragma unroll
            for (int v = 0; v < TILE_VECTORS; v++) {
                const int count = N - column - v * LANES;
                cache_prefetch(from + 2 * TILE_COLUMNS + v * LANES, 1); /* two panels on */
                cache_prefetch(to + (size_t)K * TILE_VECTORS + v, 1);   /* the next panel */
                if (count > 0)
                    to[v] = lanes_load(from + v * LANES, count);
            }
        }
}

/* The part of the product that one run of the tile down a panel covers. */
struct tile {
    __global const float *a;
    __global const vector *panel;
    __global float *c;
    int a_stride, c_stride;
    int rows, columns, depth;
    bool adds_to_c;
    __global const float *a_ahead, *slab_ahead; /* what it prefetches for later tiles */
};

/* A strip is one row of tiles. While it is multiplied, each of its tiles prefetches a few rows
 * of A for the next strip, and one of SLAB_PARTS parts of its own panel for the next slab. */
#define A_ROWS_AHEAD CEIL_DIV(TILE_ROWS * TILE_COLUMNS, BLOCK_COLUMNS)
#define SLAB_PARTS 16
#define PANEL_ROWS_AHEAD 16

/* What later tiles need is prefetched only at every fourth k. The loop along k is unrolled four
 * times, so that test costs nothing. */
INLINE void tile_prefetch(const struct tile *tile, size_t k, const int vectors)
{
#pragma unroll
    for (int v = 0; v < TILE_VECTORS; v += LINE_FLOATS / LANES)
        if (v < vectors)
            cache_prefetch(tile->panel + (k + PANEL_ROWS_AHEAD) * TILE_VECTORS + v, 1);
    if (k % 4 != 0)
        return;
#pragma unroll
    for (size_t i = 0; i < A_ROWS_AHEAD; i++)
        cache_prefetch(tile->a_ahead + i * tile->a_stride + k, 2);
    if (PREFETCHES_SLABS)
        cache_prefetch(tile->slab_ahead + k * (TILE_COLUMNS / SLAB_PARTS), 2);
}

/* `vectors` is a constant at every call, so the loops unroll and the sums stay in registers.
 * Rows past the edge repeat the last one, and are not stored. */
INLINE void tile_multiply(const struct tile *tile, const int vectors)
{
    __global const float *a[TILE_ROWS];
    vector sum[TILE_ROWS][TILE_VECTORS];
#pragma unroll
    for (int i = 0; i < TILE_ROWS; i++) {
        const size_t row = min(i, tile->rows - 1);
        a[i] = tile->a + row * tile->a_stride;
#pragma unroll
        for (int v = 0; v < TILE_VECTORS; v++) {
            sum[i][v] = 0.0f;
            cache_prefetch(tile->c + row * tile->c_stride + v * LANES, 1);
        }
    }

#pragma unroll 4
    for (size_t k = 0; k < (size_t)tile->depth; k++) {
        tile_prefetch(tile, k, vectors);
#pragma unroll
        for (int i = 0; i < TILE_ROWS; i++)
#pragma unroll
            for (int v = 0; v < TILE_VECTORS; v++)
                if (v < vectors)
                    sum[i][v] += a[i][k] * tile->panel[k * TILE_VECTORS + v];
    }

#pragma unroll
    for (int i = 0; i < TILE_ROWS; i++)
#pragma unroll
        for (int v = 0; v < TILE_VECTORS; v++)
            if (i < tile->rows && v < vectors) {
                __global float *c = tile->c + (size_t)i * tile->c_stride + v * LANES;
                const int count = v + 1 < vectors ? LANES : tile->columns - v * LANES;
                lanes_store(tile->adds_to_c ? sum[i][v] + lanes_load(c, count) : sum[i][v], c,
                            count);
            }
}

/* A narrow tile at the right edge pays only for the vectors it needs. */
INLINE void tile_dispatch(const struct tile *tile)
{
    const int vectors = CEIL_DIV(tile->columns, LANES);
    if (vectors == TILE_VECTORS)
        tile_multiply(tile, TILE_VECTORS);
    else if (vectors == 1)
        tile_multiply(tile, 1);
#if TILE_VECTORS == 4
    else if (vectors == 2)
        tile_multiply(tile, 2);
    else
        tile_multiply(tile, 3);
#endif
}

/* Dimension 0 runs down C. A driver gives each core a run of neighbouring groups, which then share
 * a slab. */
__kernel void multiply(__global const float *restrict A, __global const vector *restrict panels,
                       __global float *restrict C, int M, int N, int K, int block_rows, int slabs)
{
    const int first_row = get_global_id(0) * block_rows;
    const int rows = min(block_rows, M - first_row);
    const int first_column = get_global_id(1) * BLOCK_COLUMNS;
    const int columns = min(BLOCK_COLUMNS, N - first_column);
    const int slab_depth = CEIL_DIV(K, slabs);

    for (int k = 0; k < K; k += slab_depth) {
        /* After the last slab, this core is likely to start on the block below. */
        const int next_k = k + slab_depth < K ? k + slab_depth : 0;
        for (int i = 0; i < rows; i += TILE_ROWS) {
            const size_t row = first_row + i;
            __global const float *next_strip =
                i + TILE_ROWS < rows ? A + (row + TILE_ROWS) * K + k
                                     : A + (next_k ? first_row : row + TILE_ROWS) * K + next_k;
            const int part = i / TILE_ROWS % SLAB_PARTS * (slab_depth * TILE_COLUMNS / SLAB_PARTS);
            for (int j = 0; j < columns; j += TILE_COLUMNS) {
                const int column = first_column + j;
                const struct tile tile = {
                    .a = A + row * K + k,
                    .panel = panels + panel_index(column, k, K),
                    .c = C + row * N + column,
                    .a_stride = K,
                    .c_stride = N,
                    .rows = min(TILE_ROWS, rows - i),
                    .columns = min(TILE_COLUMNS, columns - j),
                    .depth = min(slab_depth, K - k),
                    .adds_to_c = k > 0,
                    .a_ahead = next_strip + (size_t)(j / TILE_COLUMNS * A_ROWS_AHEAD) * K,
                    .slab_ahead =
                        (__global const float *)(panels + panel_index(column, next_k, K)) + part,
                };
                tile_dispatch(&tile);
            }
        }
    }
}

SGEMM_HOST {
    sgemm_buffer panels = SGEMM_SCRATCH((long)K * CEIL_DIV(N, TILE_COLUMNS) * TILE_COLUMNS);
    SGEMM_LAUNCH(pack, (CEIL_DIV(K, PACK_ROWS)), (1), B, panels, N, K);

    /* Many small blocks keep every core of any CPU busy to the end. But a group that has several
     * slabs fetches each one anew, and needs more rows to make that worth while. */
    const int slabs = CEIL_DIV(K, SLAB_DEPTH);
    const int blocks_across = CEIL_DIV(N, BLOCK_COLUMNS);
    const int blocks_down = CEIL_DIV(GROUPS_WANTED, (long)blocks_across * slabs);
    const int block_rows = CEIL_DIV(M, blocks_down * TILE_ROWS) * TILE_ROWS;
    SGEMM_LAUNCH(multiply, (CEIL_DIV(M, block_rows), blocks_across), (1, 1), A, panels, C, M, N, K,
                 block_rows, slabs);
}

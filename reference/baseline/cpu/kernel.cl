/* The CPU baseline: scores on a CPU device are measured against this plan.
 *
 * A CPU has no use for thousands of work-items in step. So each work-group here is one work-item,
 * which works in vector registers the way a BLAS library does. The plan has two steps.
 *
 * 1. `pack` copies B into panels. A panel is a few vectors wide and holds all K rows, one after
 *    another, so that it can be read as one aligned stream.
 * 2. `multiply` computes a block of C in each group. A tile of sums stays in registers while it
 *    runs down a panel, and every tile of the block reads the same few panels from the core's cache.
 *
 * A is read where it lies, since its rows already run along K. */

/* Tuning parameters. A slab is the part of the panels that a group keeps in the second cache: it is
 * BLOCK_COLUMNS wide, and at most SLAB_DEPTH deep. */
#define BLOCK_COLUMNS 128  /* tune: 64 128 256 */
#define SLAB_DEPTH 768     /* tune: 256 512 768 1024 */
#define GROUPS_WANTED 1024 /* tune: 256 1024 */
#define PACK_ROWS 4

/* The tile's sums take 24 of the 32 registers that AVX-512 has, or 12 of AVX2's 16. */
#define TILE_ROWS 6
#ifdef __AVX512F__
#define LANES 16
#define TILE_VECTORS 4
#define vector_load vload16
#define vector_store vstore16
typedef float16 vector;
#else
#define LANES 8
#define TILE_VECTORS 2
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
                cache_prefetch(to + (size_t)K * TILE_VECTORS + v, 1); /* the next panel */
                if (count > 0)
                    to[v] = lanes_load(from + v * LANES, count);
            }
        }
}

/* The part of the product that one run of the tile down a panel covers. */
struct tile {
    __global const float *a, *a_ahead;
    __global const vector *panel;
    __global float *c;
    int a_stride, c_stride;
    int rows, columns, depth;
    bool adds_to_c;
};

/* The tiles of one strip of rows fetch the next strip of A between them, this many rows each. */
#define ROWS_AHEAD CEIL_DIV(TILE_ROWS * TILE_COLUMNS, BLOCK_COLUMNS)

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
    for (size_t k = 0; k < (size_t)tile->depth; k++)
#pragma unroll
        for (int i = 0; i < TILE_ROWS; i++) {
            if (i < ROWS_AHEAD)
                cache_prefetch(tile->a_ahead + (size_t)i * tile->a_stride + k, 2);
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

    for (int k = 0; k < K; k += slab_depth)
        for (int i = 0; i < rows; i += TILE_ROWS)
            for (int j = 0; j < columns; j += TILE_COLUMNS) {
                const size_t row = first_row + i;
                const struct tile tile = {
                    .a = A + row * K + k,
                    .a_ahead = A + (row + TILE_ROWS + j / TILE_COLUMNS * ROWS_AHEAD) * K + k,
                    .panel = panels + panel_index(first_column + j, k, K),
                    .c = C + row * N + first_column + j,
                    .a_stride = K,
                    .c_stride = N,
                    .rows = min(TILE_ROWS, rows - i),
                    .columns = min(TILE_COLUMNS, columns - j),
                    .depth = min(slab_depth, K - k),
                    .adds_to_c = k > 0,
                };
                tile_dispatch(&tile);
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

/* The CPU baseline: scores on a CPU device are measured against this kernel.
 *
 * A CPU has no use for thousands of work-items, so each work-group is one work-item that computes
 * a large block of C the way a BLAS library does. It copies a slab of B into contiguous panels that
 * stay in the core's cache, then sweeps a tile of vector registers down the rows of A. */

/* Tuning parameters. Rows and depth are upper limits: M and K are shared out evenly. */
#define BLOCK_ROWS 768    /* tune: 192 384 768 */
#define BLOCK_COLUMNS 128 /* tune: 64 128 256 */
#define BLOCK_DEPTH 768   /* tune: 256 512 768 */

#if defined(__x86_64__) || defined(__aarch64__)
#define SLAB_DEPTH BLOCK_DEPTH
#define cache_prefetch(address) __builtin_prefetch((const void *)(size_t)(address))
#else
#define SLAB_DEPTH 16 /* other devices have little private memory */
#define cache_prefetch(address)
#endif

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
#define CEIL_DIV(a, b) (((a) + (b)-1) / (b))

/* An even number of row blocks gives the two halves of the grid equal work. */
#define SGEMM_LOCAL 1, 1
#define SGEMM_GLOBAL CEIL_DIV(N, BLOCK_COLUMNS), 2 * CEIL_DIV(M, 2 * BLOCK_ROWS)

#define INLINE static inline __attribute__((always_inline))

/* The part of a product that one sweep of the register tile covers. */
struct tile {
    __global const float *a;
    __global float *c;
    int a_stride, c_stride;
    int rows, columns, depth;
    bool adds_to_c;
};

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

/* Copies depth x columns of B into panels of TILE_COLUMNS, one after another. */
INLINE void slab_pack(vector *slab, __global const float *b, int stride, int depth, int columns)
{
    for (int k = 0; k < depth; k++, b += stride)
        for (int v = 0; v * LANES < columns; v++) {
            cache_prefetch(b + 8 * stride + v * LANES);
            slab[(v / TILE_VECTORS * depth + k) * TILE_VECTORS + v % TILE_VECTORS] =
                lanes_load(b + v * LANES, columns - v * LANES);
        }
}

/* `vectors` is a constant at every call, so the loops unroll and the sums stay in registers.
 * Rows past the edge repeat the last one, and are not stored. */
INLINE void tile_multiply(const struct tile *tile, const vector *panel, const int vectors)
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
            cache_prefetch(tile->c + row * tile->c_stride + v * LANES);
        }
    }

#pragma unroll 4
    for (size_t k = 0; k < (size_t)tile->depth; k++)
#pragma unroll
        for (int i = 0; i < TILE_ROWS; i++)
#pragma unroll
            for (int v = 0; v < TILE_VECTORS; v++)
                if (v < vectors)
                    sum[i][v] += a[i][k] * panel[k * TILE_VECTORS + v];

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
INLINE void tile_dispatch(const struct tile *tile, const vector *panel)
{
    const int vectors = CEIL_DIV(tile->columns, LANES);
    if (vectors == TILE_VECTORS)
        tile_multiply(tile, panel, TILE_VECTORS);
    else if (vectors == 1)
        tile_multiply(tile, panel, 1);
#if TILE_VECTORS == 4
    else if (vectors == 2)
        tile_multiply(tile, panel, 2);
    else
        tile_multiply(tile, panel, 3);
#endif
}

__kernel void sgemm(__global const float *restrict A, __global const float *restrict B,
                    __global float *restrict C, int M, int N, int K)
{
    vector slab[SLAB_DEPTH * BLOCK_COLUMNS / LANES];

    const int block_rows = CEIL_DIV(M, (int)get_global_size(1) * TILE_ROWS) * TILE_ROWS;
    const int first_row = get_global_id(1) * block_rows;
    const int end_row = min(first_row + block_rows, M);
    const int first_column = get_global_id(0) * BLOCK_COLUMNS;
    const int columns = min(BLOCK_COLUMNS, N - first_column);
    const int slab_depth = CEIL_DIV(K, CEIL_DIV(K, SLAB_DEPTH));
    if (first_row >= M)
        return;

    for (int k = 0; k < K; k += slab_depth) {
        const int depth = min(slab_depth, K - k);
        slab_pack(slab, B + (size_t)k * N + first_column, N, depth, columns);
        for (int row = first_row; row < end_row; row += TILE_ROWS)
            for (int column = 0; column < columns; column += TILE_COLUMNS) {
                const struct tile tile = {
                    .a = A + (size_t)row * K + k,
                    .c = C + (size_t)row * N + first_column + column,
                    .a_stride = K,
                    .c_stride = N,
                    .rows = min(TILE_ROWS, end_row - row),
                    .columns = min(TILE_COLUMNS, columns - column),
                    .depth = depth,
                    .adds_to_c = k > 0,
                };
                tile_dispatch(&tile, slab + column / LANES * depth);
            }
    }
}

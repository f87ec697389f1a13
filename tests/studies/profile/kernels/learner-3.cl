/* learner-2, after "let the work-group copy a tile of A and one of B into local memory". Later
 * advice changes W, the side of an item's outputs, and sets ALIGNED or AHEAD. */
#define SGEMM_LOCAL 16, 16
#define SGEMM_GLOBAL CEIL_DIV(N, 16 * W) * 16, CEIL_DIV(M, 16 * W) * 16
#if ALIGNED
#define ALIGNMENT __attribute__((aligned(16)))
#else
#define ALIGNMENT
#endif
#define FETCH(start)                                                                            \
    for (int i = 0; i < W; i++) {                                                               \
        const int r = row + 16 * i, c = column + 16 * i;                                        \
        next_a[i] = r < M && (start) + x < K ? A[r * K + (start) + x] : 0.0f;                   \
        next_b[i] = c < N && (start) + y < K ? B[((start) + y) * N + c] : 0.0f;                 \
    }

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float tile_a[16 * W][16] ALIGNMENT, tile_b[16][16 * W] ALIGNMENT;
    const int x = get_local_id(0), y = get_local_id(1);
    const int row = get_group_id(1) * 16 * W + y, column = get_group_id(0) * 16 * W + x;

    float sum[W][W] = {{0.0f}}, next_a[W], next_b[W];
#if AHEAD
    FETCH(0)
#endif
    for (int start = 0; start < K; start += 16) {
#if !AHEAD
        FETCH(start)
#endif
        for (int i = 0; i < W; i++) {
            tile_a[y + 16 * i][x] = next_a[i];
            tile_b[y][x + 16 * i] = next_b[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#if AHEAD
        FETCH(start + 16)
#endif
        for (int k = 0; k < 16; k++) {
            float a[W], b[W];
            for (int i = 0; i < W; i++) {
                a[i] = tile_a[y + 16 * i][k];
                b[i] = tile_b[k][x + 16 * i];
            }
            for (int i = 0; i < W; i++)
                for (int j = 0; j < W; j++)
                    sum[i][j] += a[i] * b[j];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < W; i++)
        for (int j = 0; j < W; j++)
            if (row + 16 * i < M && column + 16 * j < N)
                C[(row + 16 * i) * N + column + 16 * j] = sum[i][j];
}

/* A tiled kernel as many students leave it: right only where every side is a whole number of tiles.
 * The study defines TILE, ROWS (outputs for each work-item) and STOPS_SHORT. With that set, the
 * last part of a tile is left out, and otherwise it is overrun. */
#define STRIDE (TILE / ROWS)
#define TILES_IN(side) (STOPS_SHORT ? max((side) / TILE, 1) : ((side) + TILE - 1) / TILE)

#define SGEMM_LOCAL TILE, STRIDE
#define SGEMM_GLOBAL TILES_IN(N) * TILE, TILES_IN(M) * STRIDE

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float a[TILE][TILE], b[TILE][TILE];
    const int x = get_local_id(0), y = get_local_id(1);
    const int column = get_group_id(0) * TILE + x, top = get_group_id(1) * TILE + y;
    float sums[ROWS] = {0};
    for (int first = 0; first < TILES_IN(K) * TILE; first += TILE) {
        for (int i = 0; i < ROWS; i++) {
            a[y + i * STRIDE][x] = A[(top + i * STRIDE) * K + first + x];
            b[y + i * STRIDE][x] = B[(first + y + i * STRIDE) * N + column];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            for (int i = 0; i < ROWS; i++)
                sums[i] += a[y + i * STRIDE][k] * b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < ROWS; i++)
        C[(top + i * STRIDE) * N + column] = sums[i];
}

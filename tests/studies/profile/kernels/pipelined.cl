/* A BM x BN block in steps of BK, moved as float4, with TM x TN outputs for each work-item.
 * AHEAD: the next tiles are fetched before these are multiplied. SETS: 1 or 2 sets of tiles.
 * LANES: how many of a warp's work-items lie along a row. PAD: floats added to the rows of A's tile. */
#define WIDE (BN / TN)
#define HIGH (BM / TM)
#define ITEMS (WIDE * HIGH)
#define A_QUADS (BM * BK / 4 / ITEMS)
#define B_QUADS (BN * BK / 4 / ITEMS)
#define SGEMM_LOCAL ITEMS, 1
#define SGEMM_GLOBAL CEIL_DIV(N, BN) * ITEMS, CEIL_DIV(M, BM)

inline float4 quad(__global const float *matrix, int rows, int columns, int row, int column)
{
    __global const float *from = matrix + row * columns + column;
    if (row < rows && column + 3 < columns)
        return columns % 4 ? vload4(0, from) : *(__global const float4 *)from;
    if (row >= rows)
        return 0.0f;
    return (float4)(column < columns ? from[0] : 0.0f, column + 1 < columns ? from[1] : 0.0f,
                    column + 2 < columns ? from[2] : 0.0f, 0.0f);
}

#define FETCH(start)                                                                   \
    for (int i = 0; i < A_QUADS; i++) {                                                \
        const uint at = item + i * ITEMS;                                              \
        next_a[i] = quad(A, M, K, top + at / (BK / 4), (start) + at % (BK / 4) * 4);   \
    }                                                                                  \
    for (int i = 0; i < B_QUADS; i++) {                                                \
        const uint at = item + i * ITEMS;                                              \
        next_b[i] = quad(B, K, N, (start) + at / (BN / 4), left + at % (BN / 4) * 4);  \
    }

__kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
sgemm(__global const float *A, __global const float *B, __global float *C, int M, int N, int K)
{
    __local float a[SETS][BK][BM + PAD] __attribute__((aligned(16)));
    __local float4 b[SETS][BK][BN / 4];
    const uint item = get_local_id(0), warp = item / 32, lane = item % 32;
    const int x = warp % (WIDE / LANES) * LANES + lane % LANES;
    const int y = warp / (WIDE / LANES) * (32 / LANES) + lane / LANES;
    const int top = get_group_id(1) * BM, left = get_group_id(0) * BN;
    float4 sum[TM][TN / 4] = {{0.0f}}, next_a[A_QUADS], next_b[B_QUADS];

#if AHEAD
    FETCH(0)
#endif
    for (int start = 0, set = 0; start < K; start += BK, set = (set + 1) % SETS) {
#if !AHEAD
        FETCH(start)
#endif
        for (int i = 0; i < A_QUADS; i++) {
            const uint at = item + i * ITEMS, row = at / (BK / 4), k = at % (BK / 4) * 4;
            a[set][k][row] = next_a[i].x;
            a[set][k + 1][row] = next_a[i].y;
            a[set][k + 2][row] = next_a[i].z;
            a[set][k + 3][row] = next_a[i].w;
        }
        for (int i = 0; i < B_QUADS; i++)
            b[set][(item + i * ITEMS) / (BN / 4)][(item + i * ITEMS) % (BN / 4)] = next_b[i];
        barrier(CLK_LOCAL_MEM_FENCE);
#if AHEAD
        FETCH(start + BK)
#endif
#pragma unroll
        for (int k = 0; k < BK; k++)
            for (int i = 0; i < TM / 4; i++) {
                const float4 down = *(__local const float4 *)&a[set][k][4 * (y + i * HIGH)];
                for (int j = 0; j < TN / 4; j++) {
                    const float4 right = b[set][k][x + j * WIDE];
                    sum[4 * i][j] += down.x * right;
                    sum[4 * i + 1][j] += down.y * right;
                    sum[4 * i + 2][j] += down.z * right;
                    sum[4 * i + 3][j] += down.w * right;
                }
            }
#if SETS == 1
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
    }
#pragma unroll
    for (int i = 0; i < TM; i++)
#pragma unroll
        for (int j = 0; j < TN / 4; j++) {
            const int row = top + 4 * (y + i / 4 * HIGH) + i % 4, column = left + 4 * (x + j * WIDE);
            const float part[4] = {sum[i][j].x, sum[i][j].y, sum[i][j].z, sum[i][j].w};
            for (int v = 0; v < 4; v++)
                if (row < M && column + v < N)
                    C[row * N + column + v] = part[v];
        }
}

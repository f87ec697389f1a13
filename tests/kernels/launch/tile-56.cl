/* A tile that divides no usual size, beside an older version in a dead branch. */
#define VERSION 2
#if VERSION == 1
#define TILE 32
#define WORK 4
#elif defined(VERSION)
#define TILE 56
#define WORK 7
#endif
// #define TILE 64
#define STEP (TILE / WORK)
#define EACH(i) _Pragma("unroll") for (int i = 0; i < WORK; i++)
#define AT(i, j) C[(i) * N + (j)]

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float a[TILE][TILE], b[TILE][TILE];
    const int y = get_local_id(0), x = get_local_id(1);
    const int row = TILE * get_group_id(0) + y, column = TILE * get_group_id(1) + x;
    float sums[WORK] = {0};
    for (int t = 0; t < K; t += TILE) {
        EACH(w) {
            const int i = w * STEP;
            a[y + i][x] = row + i < M && t + x < K ? A[(row + i) * K + t + x] : 0;
            b[y + i][x] = t + y + i < K && column < N ? B[(t + y + i) * N + column] : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            EACH(w) sums[w] += a[y + w * STEP][k] * b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    EACH(w) if (row + w * STEP < M && column < N) AT(row + w * STEP, column) = sums[w];
}

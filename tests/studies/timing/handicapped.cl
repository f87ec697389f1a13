/* A tiled kernel that goes on past K, adding zeros, for EXTRA_PERCENT more work. */
#define TILE 16
#define SGEMM_LOCAL TILE, TILE
#define SGEMM_GLOBAL N, M

__kernel void sgemm(__global float *A, __global float *B, __global float *C, int M, int N, int K)
{
    __local float a[TILE][TILE], b[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int first = 0; first < K + K * EXTRA_PERCENT / 100; first += TILE) {
        a[y][x] = (first + x < K) * A[min(row, M - 1) * K + (first + x) % K];
        b[y][x] = B[(first + y) % K * N + min(column, N - 1)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += a[y][k] * b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < M && column < N)
        C[row * N + column] = sum;
}

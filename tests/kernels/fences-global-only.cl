/* Has both barriers, but they do not cover local memory. */
#define TILE 8
#define SGEMM_LOCAL TILE, TILE
#define SGEMM_GLOBAL N, M

__kernel void sgemm(__global float *A, __global float *B, __global float *C, int M, int N, int K)
{
    __local float a[TILE][TILE], b[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int first = 0; first < K; first += TILE) {
        a[y][x] = row < M && first + x < K ? A[row * K + first + x] : 0;
        b[y][x] = column < N && first + y < K ? B[(first + y) * N + column] : 0;
        barrier(CLK_GLOBAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += a[y][k] * b[k][x];
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    if (row < M && column < N)
        C[row * N + column] = sum;
}

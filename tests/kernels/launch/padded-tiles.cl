/* Only the __local arrays, whose sizes are literals, tell the size of the group. */
__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float a[24][25], b[24][25];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int t = 0; t < (int)ceil(K / 24.0f); t++) {
        a[y][x] = row < M && t * 24 + x < K ? A[row * K + t * 24 + x] : 0;
        b[y][x] = t * 24 + y < K && column < N ? B[(t * 24 + y) * N + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 24; k++)
            sum += a[y][k] * b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < M && column < N)
        C[row * N + column] = sum;
}

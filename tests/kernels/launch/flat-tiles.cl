/* One dimension counts through the tiles, with a flat group of 256. */
__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float a[16 * 16], b[16 * 16];
    const int across = (N + 15) / 16, id = get_local_id(0), y = id >> 4, x = id & 15;
    const int row = get_group_id(0) / across * 16 + y, column = get_group_id(0) % across * 16 + x;
    float sum = 0;
    int t = 0;
    while (t < K) {
        a[id] = row < M && t + x < K ? A[row * K + t + x] : 0;
        b[id] = t + y < K && column < N ? B[(t + y) * N + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            sum += a[y * 16 + k] * b[k * 16 + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        t += 16;
    }
    if (row < M && column < N)
        C[row * N + column] = sum;
}

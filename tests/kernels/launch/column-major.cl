/* Wrong: it takes every matrix to be column-major. Its launch is still plain to see. */
__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float a[32][32], b[32][32];
    const int y = get_local_id(0), x = get_local_id(1);
    const int row = 32 * get_group_id(0) + y, column = 32 * get_group_id(1) + x;
    float sums[4] = {0};
    for (int t = 0; t < K; t += 32) {
        for (int w = 0; w < 32; w += 8) {
            a[x + w][y] = A[(t + x + w) * M + row];
            b[x + w][y] = B[(column + w) * K + t + y];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 32; k++)
            for (int w = 0; w < 4; w++)
                sums[w] += a[k][y] * b[x + 8 * w][k];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int w = 0; w < 4; w++)
        C[(column + 8 * w) * M + row] = sums[w];
}

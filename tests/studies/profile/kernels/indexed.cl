/* W sums in a private array. With TURNED, each work-item goes through them from another start, so
 * that no index is a constant. */
#define SGEMM_LOCAL 32, 32 / W
#define SGEMM_GLOBAL N, CEIL_DIV(M, 32) * (32 / W)

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float a[32][32], b[32][32];
    const int x = get_local_id(0), y = get_local_id(1) * W;
    const int top = get_group_id(1) * 32 + y, column = get_global_id(0);
#if TURNED
    const int turn = get_local_id(1) + get_group_id(0);
#else
    const int turn = 0;
#endif
    float sum[W] = {0.0f};
    for (int start = 0; start < K; start += 32) {
        for (int w = 0; w < W; w++) {
            a[y + w][x] = top + w < M && start + x < K ? A[(top + w) * K + start + x] : 0.0f;
            b[y + w][x] = start + y + w < K && column < N ? B[(start + y + w) * N + column] : 0.0f;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 32; k++)
            for (int w = 0; w < W; w++) {
                const int i = (w + turn * (k + 1)) & (W - 1);
                sum[i] += a[y + i][k] * b[k][x];
            }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int w = 0; w < W; w++)
        if (top + w < M && column < N)
            C[(top + w) * N + column] = sum[w];
}

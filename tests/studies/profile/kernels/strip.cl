/* Only A is staged: a strip of S elements of R rows. Each of G work-items makes W columns of them. */
#define SGEMM_LOCAL G, 1
#define SGEMM_GLOBAL CEIL_DIV(N, G * W) * G, CEIL_DIV(M, R)

__kernel void sgemm(__global float *A, __global float *B, __global float *C, int M, int N, int K)
{
    __local float strip[R][S];
    int me = get_local_id(0), top = get_group_id(1) * R, left = get_group_id(0) * G * W + me;
    float total[R][W] = {{0}};
    for (int from = 0; from < K; from += S) {
        for (int n = me; n < R * S; n += G)
            if (top + n / S < M && from + n % S < K)
                strip[n / S][n % S] = A[(top + n / S) * K + from + n % S];
            else
                strip[n / S][n % S] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < S && from + k < K; k++)
            for (int w = 0; w < W; w++) {
                float b = left + w * G < N ? B[(from + k) * N + left + w * G] : 0;
                for (int r = 0; r < R; r++)
                    total[r][w] += strip[r][k] * b;
            }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int r = 0; r < R; r++)
        for (int w = 0; w < W; w++)
            if (top + r < M && left + w * G < N)
                C[(top + r) * N + left + w * G] = total[r][w];
}

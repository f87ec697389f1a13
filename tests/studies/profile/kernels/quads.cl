/* R rows of one float4 for each work-item, straight from global memory. CAST: aligned rows are read
 * through a float4 pointer, and not by vload4. */
#define SGEMM_LOCAL GX, GY
#define SGEMM_GLOBAL CEIL_DIV(N, 4), CEIL_DIV(M, R)

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    const int j = 4 * get_global_id(0), i = R * get_global_id(1);
    if (i >= M || j >= N)
        return;
    if (i + R > M || j + 4 > N) {
        for (int r = i; r < min(i + R, M); r++)
            for (int c = j; c < min(j + 4, N); c++) {
                float s = 0;
                for (int k = 0; k < K; k++)
                    s += A[r * K + k] * B[k * N + c];
                C[r * N + c] = s;
            }
        return;
    }
    float4 s[R] = {0};
    int k = 0;
#if CAST
    if (K % 4 == 0 && N % 4 == 0)
        for (; k < K; k += 4) {
            __global const float4 *b = (__global const float4 *)(B + k * N + j);
            const float4 b0 = b[0], b1 = b[N / 4], b2 = b[N / 2], b3 = b[N / 4 * 3];
            for (int r = 0; r < R; r++) {
                const float4 a = *(__global const float4 *)(A + (i + r) * K + k);
                s[r] = mad(a.x, b0, mad(a.y, b1, mad(a.z, b2, mad(a.w, b3, s[r]))));
            }
        }
#endif
    for (; k < K; k++) {
        const float4 b = vload4(0, B + k * N + j);
        for (int r = 0; r < R; r++)
            s[r] += A[(i + r) * K + k] * b;
    }
    for (int r = 0; r < R; r++)
        vstore4(s[r], 0, C + (i + r) * N + j);
}

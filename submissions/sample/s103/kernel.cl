/* Four rows by four columns, with clamped reads at the edges. No launch is declared, so the harness
 * infers it. */
__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    const int i = get_global_id(1) * 4, j = get_global_id(0) * 4;
    if (i >= M || j >= N)
        return;

    float4 total[4] = {0};
    for (int k = 0; k < K; k++) {
        __global const float *b = B + k * N;
        const float4 right = j + 4 <= N
                                 ? vload4(0, b + j)
                                 : (float4)(b[j], b[min(j + 1, N - 1)], b[min(j + 2, N - 1)], 0);
#pragma unroll
        for (int r = 0; r < 4; r++)
            total[r] += A[min(i + r, M - 1) * K + k] * right;
    }
    for (int r = 0; r < 4 && i + r < M; r++) {
        const float out[4] = {total[r].x, total[r].y, total[r].z, total[r].w};
        for (int c = 0; c < 4 && j + c < N; c++)
            C[(i + r) * N + j + c] = out[c];
    }
}

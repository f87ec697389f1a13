/* A work-item keeps S elements of A's row in a private array, and makes W columns from them. */
#define SGEMM_LOCAL 32, 4
#define SGEMM_GLOBAL CEIL_DIV(N, 32 * W) * 32, M

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    int row = get_global_id(1), first = get_group_id(0) * 32 * W + get_local_id(0);
    if (row >= M)
        return;
    float piece[S], result[W];
    for (int w = 0; w < W; w++)
        result[w] = 0;
    for (int k0 = 0; k0 < K; k0 += S) {
        for (int s = 0; s < S; s++)
            piece[s] = k0 + s < K ? A[row * K + k0 + s] : 0;
        for (int s = 0; s < S; s++) {
            __global const float *line = B + min(k0 + s, K - 1) * N;
            for (int w = 0; w < W; w++)
                result[w] += piece[s] * line[min(first + 32 * w, N - 1)];
        }
    }
    for (int w = 0; w < W; w++)
        if (first + 32 * w < N)
            C[row * N + first + 32 * w] = result[w];
}

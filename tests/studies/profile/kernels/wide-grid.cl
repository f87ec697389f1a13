/* The grid has an item for each element, but each makes W, so most of them leave at once. */
#define SGEMM_LOCAL GX, GY
#define SGEMM_GLOBAL N, M

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    const long col = get_global_id(0), row = get_global_id(1) * W;
    if (col >= N || row >= M)
        return;
    for (long r = row; r < row + W && r < M; r++) {
        float even = 0, odd = 0;
        long k = K;
        for (; k >= 2; k -= 2) {
            even += A[r * K + k - 1] * B[(k - 1) * N + col];
            odd += A[r * K + k - 2] * B[(k - 2) * N + col];
        }
        C[r * N + col] = even + odd + (k ? A[r * K] * B[col] : 0);
    }
}

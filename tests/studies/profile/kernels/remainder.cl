/* Whole tiles are copied with clamped indexes and no tests. The rest of K comes from global memory. */
#define SGEMM_LOCAL T, T / W
#define SGEMM_GLOBAL N, CEIL_DIV(M, T) * (T / W)

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float first[T][T], second[T][T];
    int x = get_local_id(0), y = get_local_id(1), j = min((int)get_global_id(0), N - 1);
    int rows[W];
    float sums[W];
    for (int w = 0; w < W; w++) {
        rows[w] = min((int)get_group_id(1) * T + y + w * (T / W), M - 1);
        sums[w] = 0;
    }
    int k = 0;
    for (; k + T <= K; k += T) {
        for (int w = 0; w < W; w++) {
            first[y + w * (T / W)][x] = A[rows[w] * K + k + x];
            second[y + w * (T / W)][x] = B[(k + y + w * (T / W)) * N + j];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < T; i += 2)
            for (int w = 0; w < W; w++)
                sums[w] += first[y + w * (T / W)][i] * second[i][x] +
                           first[y + w * (T / W)][i + 1] * second[i + 1][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (; k < K; k++)
        for (int w = 0; w < W; w++)
            sums[w] += A[rows[w] * K + k] * B[k * N + j];
    for (int w = 0; w < W; w++)
        if (get_global_id(0) < N && get_group_id(1) * T + y + w * (T / W) < M)
            C[rows[w] * N + j] = sums[w];
}

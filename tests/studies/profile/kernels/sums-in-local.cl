/* The sums are kept in local memory, beside the tiles. */
#define SGEMM_LOCAL T, T
#define SGEMM_GLOBAL N, M

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float p[T][T], q[T][T], out[T][T];
    int u = get_local_id(0), v = get_local_id(1), n = get_global_id(0), m = get_global_id(1);
    out[v][u] = 0;
    for (int t = 0; t < K; t += T) {
        p[v][u] = 0;
        q[v][u] = 0;
        if (m < M && t + u < K)
            p[v][u] = A[m * K + t + u];
        if (n < N && t + v < K)
            q[v][u] = B[(t + v) * N + n];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < T; k++)
            out[v][u] += p[v][k] * q[k][u];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (m < M && n < N)
        C[m * N + n] = out[v][u];
}

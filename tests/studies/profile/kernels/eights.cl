/* Scalar tiles that are read with vload8, and R float8 sums. Dimension 0 runs down the rows. */
#define SGEMM_LOCAL T / R, T / 8
#define SGEMM_GLOBAL CEIL_DIV(M, T) * (T / R), CEIL_DIV(N, 8)

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float As[T][T + PAD], Bs[T][T];
    const int li = get_local_id(0), lj = get_local_id(1) * 8;
    const int gi = get_group_id(0) * T + li, gj = get_global_id(1) * 8;
    float8 acc[R];
    for (int r = 0; r < R; r++)
        acc[r] = (float8)(0.0f);
    const int tiles = (K + T - 1) / T;
    for (int t = 0; t < tiles; t++) {
        for (int r = 0; r < T; r += T / R)
            for (int e = 0; e < 8; e++) {
                if (gi + r < M && t * T + lj + e < K)
                    As[li + r][lj + e] = A[(gi + r) * K + t * T + lj + e];
                else
                    As[li + r][lj + e] = 0.0f;
                if (t * T + li + r < K && gj + e < N)
                    Bs[li + r][lj + e] = B[(t * T + li + r) * N + gj + e];
                else
                    Bs[li + r][lj + e] = 0.0f;
            }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < T; k++) {
            float8 b = vload8(0, &Bs[k][lj]);
            for (int r = 0; r < R; r++)
                acc[r] += As[li + r * (T / R)][k] * b;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int r = 0; r < R; r++) {
        float out[8];
        vstore8(acc[r], 0, out);
        for (int e = 0; e < 8; e++)
            if (gi + r * (T / R) < M && gj + e < N)
                C[(gi + r * (T / R)) * N + gj + e] = out[e];
    }
}

/* The edges are checked at every product, and not when the tiles are copied. */
#define SGEMM_LOCAL T, T / W
#define SGEMM_GLOBAL N, CEIL_DIV(M, T) * (T / W)

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float ta[T][T], tb[T][T];
    const int lx = get_local_id(0), ly = get_local_id(1);
    const int col = get_global_id(0), row = get_group_id(1) * T + ly;
    float r[W] = {0};
    for (int p = 0; p < K; p += T) {
        for (int w = 0; w < T; w += T / W) {
            if (row + w < M && p + lx < K)
                ta[ly + w][lx] = A[(row + w) * K + p + lx];
            if (p + ly + w < K && col < N)
                tb[ly + w][lx] = B[(p + ly + w) * N + col];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < T; k++)
            for (int w = 0; w < W; w++)
                if (p + k < K && row + w * (T / W) < M)
                    r[w] += ta[ly + w * (T / W)][k] * tb[k][lx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int w = 0; w < W; w++)
        if (row + w * (T / W) < M && col < N)
            C[(row + w * (T / W)) * N + col] = r[w];
}

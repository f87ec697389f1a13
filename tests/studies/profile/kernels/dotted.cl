/* B's tile is turned, so that both tiles are read as float4 along K and meet in dot(). */
#define SGEMM_LOCAL 16, 16
#define SGEMM_GLOBAL CEIL_DIV(N, 16 * W) * 16, CEIL_DIV(M, 16 * W) * 16

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float4 rows[16 * W][4 + PAD], columns[16 * W][4 + PAD];
    const int tx = get_local_id(0), ty = get_local_id(1);
    const int m0 = get_group_id(1) * 16 * W, n0 = get_group_id(0) * 16 * W;
    float c[W][W] = {{0}};
    for (int k0 = 0; k0 < K; k0 += 16) {
        for (int w = 0; w < 16 * W; w += 16) {
            ((__local float *)rows[ty + w])[tx] =
                m0 + ty + w < M && k0 + tx < K ? A[(m0 + ty + w) * K + k0 + tx] : 0;
            ((__local float *)columns[tx + w])[ty] =
                n0 + tx + w < N && k0 + ty < K ? B[(k0 + ty) * N + n0 + tx + w] : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int q = 0; q < 4; q++)
            for (int i = 0; i < W; i++)
                for (int j = 0; j < W; j++)
                    c[i][j] += dot(rows[ty + 16 * i][q], columns[tx + 16 * j][q]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < W; i++)
        for (int j = 0; j < W; j++)
            if (m0 + ty + 16 * i < M && n0 + tx + 16 * j < N)
                C[(m0 + ty + 16 * i) * N + n0 + tx + 16 * j] = c[i][j];
}

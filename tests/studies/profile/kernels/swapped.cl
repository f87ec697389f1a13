/* Two sets of tiles, filled straight from global memory, and one barrier in each step. */
#define SGEMM_LOCAL 16, 16
#define SGEMM_GLOBAL CEIL_DIV(N, 16 * W) * 16, CEIL_DIV(M, 16 * W) * 16
#define FILL(set, from)                                                                      \
    for (int w = 0; w < W; w++) {                                                            \
        const int i = i0 + y + 16 * w, j = j0 + x + 16 * w;                                  \
        a[set][y + 16 * w][x] = i < M && (from) + x < K ? A[i * K + (from) + x] : 0.0f;      \
        b[set][y][x + 16 * w] = j < N && (from) + y < K ? B[((from) + y) * N + j] : 0.0f;    \
    }

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float a[2][16 * W][16], b[2][16][16 * W];
    const int x = get_local_id(0), y = get_local_id(1);
    const int i0 = get_group_id(1) * 16 * W, j0 = get_group_id(0) * 16 * W;
    float c[W * W] = {0};
    FILL(0, 0)
    for (int t = 0; 16 * t < K; t++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        FILL((t + 1) & 1, 16 * t + 16)
        for (int k = 0; k < 16; k++)
            for (int n = 0; n < W * W; n++)
                c[n] += a[t & 1][y + 16 * (n / W)][k] * b[t & 1][k][x + 16 * (n % W)];
    }
    for (int n = 0; n < W * W; n++)
        if (i0 + y + 16 * (n / W) < M && j0 + x + 16 * (n % W) < N)
            C[(i0 + y + 16 * (n / W)) * N + j0 + x + 16 * (n % W)] = c[n];
}

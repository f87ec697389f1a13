/* A path with no checks when every size is a multiple of the tile, and a naive one otherwise.
 * Dimension 0 is GX work-items down a column, each with T / GX outputs. */
#define SGEMM_LOCAL GX, T
#define SGEMM_GLOBAL CEIL_DIV(M, T) * GX, N
#define W (T / GX)

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float la[T][T], lb[T][T];
    const int r = get_local_id(0), c = get_local_id(1);
    const int gr = get_group_id(0) * T + r, gc = get_global_id(1);
    if (M % T || N % T || K % T) {
        for (int i = gr; i < min(M, gr - r + T) && gc < N; i += GX) {
            float s = 0;
            for (int k = 0; k < K; k++)
                s += A[i * K + k] * B[k * N + gc];
            C[i * N + gc] = s;
        }
        return;
    }
    float s[W] = {0};
    for (int t = 0; t < K / T; t++) {
        for (int w = 0; w < W; w++) {
            la[r + w * GX][c] = A[(gr + w * GX) * K + t * T + c];
            lb[r + w * GX][c] = B[(t * T + r + w * GX) * N + gc];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < T; k++)
            for (int w = 0; w < W; w++)
                s[w] += la[r + w * GX][k] * lb[k][c];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int w = 0; w < W; w++)
        C[(gr + w * GX) * N + gc] = s[w];
}

/* Only B is staged. A work-item makes W neighbouring elements of one row, and reads A directly. */
#define SGEMM_LOCAL G, 1
#define SGEMM_GLOBAL M, CEIL_DIV(N, W)

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float panel[G][W] __attribute__((aligned(16)));
    const int me = get_local_id(0), i = get_global_id(0), j = get_group_id(1) * W;
    __global const float *a = A + min(i, M - 1) * K;
    float c[W] = {0};
    for (int k = 0; k < K; k += G) {
        for (int w = 0; w < W; w++)
            panel[me][w] = k + me < K && j + w < N ? B[(k + me) * N + j + w] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        const int count = min(G, K - k);
        for (int p = 0; p < count; p++, a++)
            for (int w = 0; w < W; w++)
                c[w] += *a * panel[p][w];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int w = 0; w < W && j + w < N && i < M; w++)
        C[i * N + j + w] = c[w];
}

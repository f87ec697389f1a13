/* A work-item makes W elements of a column, in an array whose length is found at run time. */
#define SGEMM_LOCAL GX, GY
#define SGEMM_GLOBAL N, CEIL_DIV(M, W)

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    int j = get_global_id(0), i = get_global_id(1) * W;
    if (i >= M || j >= N)
        return;
    int count = M - i < W ? M - i : W;
    float column[W];
    for (int w = 0; w < count; w++)
        column[w] = 0;
    for (int k = 0; k < K; k++) {
        float b = B[k * N + j];
        for (int w = 0; w < count; w++)
            column[w] += A[(i + w) * K + k] * b;
    }
    for (int w = 0; w < count; w++)
        C[(i + w) * N + j] = column[w];
}

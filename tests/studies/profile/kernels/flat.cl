/* A grid of one dimension, split by division. DOWN: neighbours share a column. */
#define SGEMM_LOCAL G
#define SGEMM_GLOBAL M * N

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    size_t id = get_global_id(0);
    if (id >= (size_t)M * N)
        return;
#if DOWN
    size_t i = id % M, j = id / M;
#else
    size_t i = id / N, j = id % N;
#endif
    float c = 0;
    for (size_t k = 0; k < K; ++k)
        c = fma(A[i * K + k], B[k * N + j], c);
    C[i * N + j] = c;
}

/* Dimension 0 runs along N, and the sum is kept in C. */
__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    size_t x = get_global_id(0), y = get_global_id(1);
    if (x < N && y < M) {
        C[N * y + x] = 0;
        for (int k = 0; k < K; ++k)
            C[N * y + x] += A[K * y + k] * B[N * k + x];
    }
}

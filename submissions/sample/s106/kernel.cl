/* Handed in without a last build: one name is misspelled. */
#define SGEMM_LOCAL 8, 8
#define SGEMM_GLOBAL N, M

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    const int column = get_global_id(0), row = get_global_id(1);
    float product = 0;
    if (row < M && column < N) {
        for (int k = 0; k < K; k++)
            product += A[row * K + k] * B[k * N + column];
        C[row * N + column] = prodcut;
    }
}

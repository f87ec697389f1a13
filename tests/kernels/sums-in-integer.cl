/* Adds the terms in an int. */
#define SGEMM_LOCAL 8, 8
#define SGEMM_GLOBAL N, M

__kernel void sgemm(__global float *A, __global float *B, __global float *C, int M, int N, int K)
{
    int column = get_global_id(0), row = get_global_id(1);
    if (row >= M || column >= N)
        return;
    int sum = 0;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + column];
    C[row * N + column] = sum;
}

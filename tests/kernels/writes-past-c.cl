/* Has no check of the edges. */
#define SGEMM_LOCAL 8, 8
#define SGEMM_GLOBAL N, M

__kernel void sgemm(__global float *A, __global float *B, __global float *C, int M, int N, int K)
{
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += A[min(row, M - 1) * K + k] * B[k * N + min(column, N - 1)];
    C[row * N + column] = sum;
}

/* Follows the layout of BLAS. */
#define SGEMM_LOCAL 8, 8
#define SGEMM_GLOBAL N, M

__kernel void sgemm(__global float *A, __global float *B, __global float *C, int M, int N, int K)
{
    int column = get_global_id(0), row = get_global_id(1);
    if (row >= M || column >= N)
        return;
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += A[k * M + row] * B[column * K + k];
    C[column * M + row] = sum;
}

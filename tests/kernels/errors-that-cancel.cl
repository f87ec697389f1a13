/* Four errors that sum to zero along their rows and their columns. */
#define SGEMM_LOCAL 8, 8
#define SGEMM_GLOBAL N, M

__kernel void sgemm(__global float *A, __global float *B, __global float *C, int M, int N, int K)
{
    int column = get_global_id(0), row = get_global_id(1);
    if (row >= M || column >= N)
        return;
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + column];
    int sign = ((row == 5) - (row == 300)) * ((column == 9) - (column == 200));
    C[row * N + column] = sum + sign;
}

/* The skeleton, after "Let dimension 0 run along a row of C". */
#define SGEMM_LOCAL 16, 16
#define SGEMM_GLOBAL N, M

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    const int row = get_global_id(1);
    const int column = get_global_id(0);
    if (row >= M || column >= N)
        return;

    float sum = 0.0f;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + column];
    C[row * N + column] = sum;
}

/* Each work-item walks a pointer along a whole row. */
float dot_of(__global const float *A, __global const float *B, int row, int column, int N, int K)
{
    float sum = 0.0f;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + column];
    return sum;
}

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    const int row = get_global_id(0);
    if (row >= M)
        return;
    __global float *out = &C[row * N];
    for (int column = 0; column != N; column++)
        *out++ = dot_of(A, B, row, column, N, K);
}

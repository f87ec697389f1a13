/* Right under any launch, but slow under a small one. */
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
    for (int row = get_global_id(1); row < M; row += get_global_size(1))
        for (int column = get_global_id(0); column < N; column += get_global_size(0))
            C[row * N + column] = dot_of(A, B, row, column, N, K);
}

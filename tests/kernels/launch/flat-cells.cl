/* One dimension counts through every cell. */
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
    const int cell = get_group_id(0) * get_local_size(0) + get_local_id(0);
    if (cell >= M * N)
        return;
    C[cell] = dot_of(A, B, cell / N, cell % N, N, K);
}

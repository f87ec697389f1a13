/* Each work-item takes a share of a fixed tile, by the size of its group. */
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
    const int y = get_local_id(1), x = get_local_id(0);
    for (int i = y; i < 64; i += get_local_size(1))
        for (int j = x; j < 32; j += get_local_size(0)) {
            const int row = get_group_id(1) * 64 + i, column = get_group_id(0) * 32 + j;
            if (row < M && column < N)
                C[row * N + column] = dot_of(A, B, row, column, N, K);
        }
}

/* One dimension counts through 4×4 blocks, down the rows first. */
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
    const int down = (M + 3) >> 2, id = get_global_id(0);
    const int top = id % down * 4, left = id / down * 4;
    for (int row = top; row < min(top + 4, M); row++)
        for (int column = left; column < min(left + 4, N); column++)
            C[mad24(row, N, column)] = dot_of(A, B, row, column, N, K);
}

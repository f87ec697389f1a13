/* Four rows to a work-item, a whole grid apart. A larger grid is right too, but repeats work. */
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
    const int column = get_global_id(1);
    for (int part = 0; part < 4; part++) {
        const int row = get_global_id(0) + part * get_global_size(0);
        if (row < M && column < N)
            C[row * N + column] = dot_of(A, B, row, column, N, K);
    }
}

/* The attribute fixes the group, and the index of a row comes from a vector. */
float dot_of(__global const float *A, __global const float *B, int row, int column, int N, int K)
{
    float sum = 0.0f;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + column];
    return sum;
}

__attribute__((reqd_work_group_size(8, 4, 1)))
__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    const int2 id = (int2)(get_global_id(0), get_global_id(1));
    for (int row = 4 * id.y; row < 4 * id.y + 4; row++)
        if (row < M && id.x < N)
            C[row * N + id.x] = dot_of(A, B, row, id.x, N, K);
}

/* Eight neighbouring elements of one row at a time. The launch is in launch.h. */
__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    const int row = get_global_id(1);
    int column = get_global_id(0) * 8;
    if (row >= M)
        return;

    if (column + 8 <= N) {
        float8 sum = 0;
        for (int k = 0; k < K; k++)
            sum += A[row * K + k] * vload8(0, B + k * N + column);
        vstore8(sum, 0, C + row * N + column);
    } else {
        for (; column < N; column++) {
            float sum = 0;
            for (int k = 0; k < K; k++)
                sum += A[row * K + k] * B[k * N + column];
            C[row * N + column] = sum;
        }
    }
}

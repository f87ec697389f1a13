/* Two halves hold enough bits of a float, but not its range. */
#define SGEMM_LOCAL 8, 8
#define SGEMM_GLOBAL N, M

float as_half_holds(float value)
{
    ushort bits;
    vstore_half(value, 0, (half *)&bits);
    return vload_half(0, (half *)&bits);
}

float split(float value)
{
    float high = as_half_holds(value);
    return high + as_half_holds((value - high) * 2048) / 2048;
}

__kernel void sgemm(__global float *A, __global float *B, __global float *C, int M, int N, int K)
{
    int column = get_global_id(0), row = get_global_id(1);
    if (row >= M || column >= N)
        return;
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += split(A[row * K + k]) * split(B[k * N + column]);
    C[row * N + column] = sum;
}

/* learner-1, after "Give each work-item of a 16×16 group 4×4 outputs, 16 rows and 16 columns apart". */
#define SGEMM_LOCAL 16, 16
#define SGEMM_GLOBAL CEIL_DIV(N, 64) * 16, CEIL_DIV(M, 64) * 16

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    const int row = get_group_id(1) * 64 + get_local_id(1);
    const int column = get_group_id(0) * 64 + get_local_id(0);

    float sum[4][4] = {{0.0f}};
    for (int k = 0; k < K; k++) {
        float a[4], b[4];
        for (int i = 0; i < 4; i++) {
            a[i] = row + 16 * i < M ? A[(row + 16 * i) * K + k] : 0.0f;
            b[i] = column + 16 * i < N ? B[k * N + column + 16 * i] : 0.0f;
        }
        for (int i = 0; i < 4; i++)
            for (int j = 0; j < 4; j++)
                sum[i][j] += a[i] * b[j];
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            if (row + 16 * i < M && column + 16 * j < N)
                C[(row + 16 * i) * N + column + 16 * j] = sum[i][j];
}

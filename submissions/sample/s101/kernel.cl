/* Each work-item keeps 4 rows by 16 columns of C in vector registers. */
#define ROWS 4
#define SGEMM_LOCAL 2, 16
#define SGEMM_GLOBAL CEIL_DIV(N, 16), CEIL_DIV(M, ROWS)

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    const int top = get_global_id(1) * ROWS;
    const int left = get_global_id(0) * 16;

    if (top + ROWS <= M && left + 16 <= N) {
        float16 sums[ROWS] = {0};
        for (int k = 0; k < K; k++) {
            const float16 b = vload16(0, B + k * N + left);
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                sums[r] += A[(top + r) * K + k] * b;
        }
        for (int r = 0; r < ROWS; r++)
            vstore16(sums[r], 0, C + (top + r) * N + left);
        return;
    }

    for (int row = top; row < min(top + ROWS, M); row++)
        for (int column = left; column < min(left + 16, N); column++) {
            float sum = 0;
            for (int k = 0; k < K; k++)
                sum += A[row * K + k] * B[k * N + column];
            C[row * N + column] = sum;
        }
}

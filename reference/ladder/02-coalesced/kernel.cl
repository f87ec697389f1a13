/* Rung 2: neighbours read neighbouring addresses.
 *
 * The only change is that dimension 0 now picks the column. Work-items that run in step then read
 * one element of A between them and a contiguous run of B, which memory serves as one request. */

/* Tuning parameters: the work-group's size. */
#define GROUP_COLUMNS 32 /* tune: 32 64 */
#define GROUP_ROWS 8     /* tune: 4 8 16 */

#define SGEMM_LOCAL GROUP_COLUMNS, GROUP_ROWS
#define SGEMM_GLOBAL N, M

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    if (row >= M || column >= N)
        return;

    float sum = 0.0f;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + column];
    C[row * N + column] = sum;
}

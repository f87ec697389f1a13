/* Rung 1: one work-item for each element of C.
 *
 * This is the textbook loop, and it is right. It is slow because dimension 0 picks the row:
 * work-items that run in step read A a whole row apart, so each load is a trip to memory of its
 * own. */

/* Tuning parameters: the work-group's size. */
#define GROUP_ROWS 32   /* tune: 32 64 */
#define GROUP_COLUMNS 8 /* tune: 4 8 */

#define SGEMM_LOCAL GROUP_ROWS, GROUP_COLUMNS
#define SGEMM_GLOBAL M, N

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    const int row = get_global_id(0);
    const int column = get_global_id(1);

    /* The grid is rounded up to whole work-groups, so some work-items fall outside C. */
    if (row >= M || column >= N)
        return;

    float sum = 0.0f;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + column];
    C[row * N + column] = sum;
}

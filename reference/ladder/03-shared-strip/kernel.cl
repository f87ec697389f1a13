/* Rung 3: share a strip of A.
 *
 * All the work-items in a row of the group need the same elements of A. They now fetch a strip of
 * that row together, one element each, and keep it in local memory. Each work-item computes two
 * outputs, so that one read of the strip serves two products. B still comes from global memory. */

/* Tuning parameters: the strip's length, which is also the group's width, and the group's rows. */
#define STRIP 32     /* tune: 32 64 */
#define GROUP_ROWS 8 /* tune: 4 8 16 */

#define SGEMM_LOCAL STRIP, GROUP_ROWS
#define SGEMM_GLOBAL CEIL_DIV(N, 2 * STRIP) * STRIP, M

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float strips[GROUP_ROWS][STRIP];

    const int x = get_local_id(0), y = get_local_id(1);
    const int row = get_global_id(1);
    const int left = get_group_id(0) * 2 * STRIP + x, right = left + STRIP;

    /* Every work-item must reach every barrier, so none may return early. One that is outside C
     * works on the last row or column instead, and stores nothing. */
    __global const float *a = A + min(row, M - 1) * K;
    __global const float *b_left = B + min(left, N - 1);
    __global const float *b_right = B + min(right, N - 1);

    float sum_left = 0.0f, sum_right = 0.0f;
    for (int start = 0; start < K; start += STRIP) {
        const int length = min(STRIP, K - start);
        if (x < length)
            strips[y][x] = a[start + x];
        barrier(CLK_LOCAL_MEM_FENCE); /* the strip is whole before anyone reads it */

        for (int k = 0; k < length; k++) {
            sum_left += strips[y][k] * b_left[(start + k) * N];
            sum_right += strips[y][k] * b_right[(start + k) * N];
        }
        barrier(CLK_LOCAL_MEM_FENCE); /* everyone has read it before it is replaced */
    }

    if (row < M && left < N)
        C[row * N + left] = sum_left;
    if (row < M && right < N)
        C[row * N + right] = sum_right;
}

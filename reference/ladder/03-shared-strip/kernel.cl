/* Rung 3: share a strip of A.
 *
 * All the work-items in a row of the group need the same elements of A. They now fetch a strip of
 * it together, and keep it in local memory. B still comes from global memory, but each work-item
 * computes two outputs, one above the other, so that one read of B serves two products. */

/* Tuning parameters: the strip's length, which is also the group's width, and the group's rows. */
#define STRIP 32     /* tune: 32 64 */
#define GROUP_ROWS 8 /* tune: 4 8 16 */

#define SGEMM_LOCAL STRIP, GROUP_ROWS
#define SGEMM_GLOBAL N, CEIL_DIV(M, 2)

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float2 strips[GROUP_ROWS][STRIP];

    const int x = get_local_id(0), y = get_local_id(1);
    const int column = get_global_id(0), row = 2 * get_global_id(1);

    /* Every work-item must reach every barrier, so none may return early. One that is outside C
     * works on the last row or column instead, and stores nothing. */
    __global const float *a_upper = A + min(row, M - 1) * K;
    __global const float *a_lower = A + min(row + 1, M - 1) * K;
    __global const float *b = B + min(column, N - 1);

    float2 sum = 0.0f;
    for (int start = 0; start < K; start += STRIP) {
        const int length = min(STRIP, K - start);
        if (x < length)
            strips[y][x] = (float2)(a_upper[start + x], a_lower[start + x]);
        barrier(CLK_LOCAL_MEM_FENCE); /* the strip is whole before anyone reads it */

        for (int k = 0; k < length; k++)
            sum += strips[y][k] * b[(start + k) * N];
        barrier(CLK_LOCAL_MEM_FENCE); /* everyone has read it before it is replaced */
    }

    if (row < M && column < N)
        C[row * N + column] = sum.x;
    if (row + 1 < M && column < N)
        C[(row + 1) * N + column] = sum.y;
}

/* C = A·B in single precision. This kernel is right, and slow: make it fast.
 *
 * The matrices are row-major: A is M×K, B is K×N and C is M×N. Any size may be as small as 1, and
 * need not be a multiple of anything. Run `make test` after each change. */

/* The launch. SGEMM_LOCAL is the size of a work-group, and SGEMM_GLOBAL the number of work-items
 * in each dimension, which is rounded up to whole work-groups. Both may use M, N, K, your own
 * macros and CEIL_DIV(a, b). With four rows to a work-item, for example:
 *
 *     #define SGEMM_GLOBAL CEIL_DIV(M, 4), N
 */
#define SGEMM_LOCAL 16, 16
#define SGEMM_GLOBAL M, N

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    const int row = get_global_id(0);
    const int column = get_global_id(1);

    /* The grid was rounded up, so some work-items lie outside C. Once you add a barrier they must
     * not return early: every work-item of a group has to reach it. */
    if (row >= M || column >= N)
        return;

    float sum = 0.0f;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + column];

    /* C starts as garbage, so write every element, with = rather than +=. It starts as zeros only
     * if the assignment says "c_starts": "zero". */
    C[row * N + column] = sum;
}

/* For later: two ways to deal with sizes that are not multiples of your tile, besides checking
 * the edges in the kernel. docs/launch.md has more.
 *
 * A fallback kernel. The file is built again for each shape, with its sizes as macros:
 *
 *     #define SGEMM_PER_SHAPE
 *     #define TILE 32
 *     #if SGEMM_M % TILE || SGEMM_N % TILE || SGEMM_K % TILE
 *     #define SGEMM_KERNEL sgemm_any_size
 *     #define SGEMM_LOCAL 16, 16
 *     #else
 *     #define SGEMM_KERNEL sgemm_tiled
 *     #define SGEMM_LOCAL TILE, TILE
 *     #endif
 *
 * It has three traps:
 *   1. Under #if, write SGEMM_M and not M. The preprocessor cannot see arguments, so M is 0 there.
 *   2. Define TILE above the #if. A launch.h is read before kernel.cl, so under its #if a macro
 *      from kernel.cl is 0 too.
 *   3. SGEMM_KERNEL is a name. It cannot be an expression such as M % 32 ? slow : fast.
 *
 * Padding, only if the assignment says "allow_padding": true. The harness adds zeros until M, N
 * and K are multiples of these:
 *
 *     #define SGEMM_PAD 32, 32, 16
 */

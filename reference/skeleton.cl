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

/* For later: anything beyond one launch goes in a host function, which takes the place of
 * SGEMM_LOCAL and SGEMM_GLOBAL. It is ordinary OpenCL C. This one transposes B into scratch memory,
 * and uses a second kernel for the sizes that are not multiples of a tile:
 *
 *     SGEMM_HOST {
 *         sgemm_buffer turned = SGEMM_SCRATCH(K * N);
 *         SGEMM_LAUNCH(transpose, (N, K), (16, 16), B, turned, K, N);
 *         if (M % 32 || N % 32 || K % 32)
 *             SGEMM_LAUNCH(any_size, (N, M), (16, 16), A, turned, C, M, N, K);
 *         else
 *             SGEMM_LAUNCH(tiled, (N, M), (32, 32), A, turned, C, M, N, K);
 *     }
 *
 * SGEMM_LAUNCH takes the kernel, the number of work-items, the size of a work-group and the kernel's
 * arguments. Scratch is counted in floats, and starts as garbage. Every launch counts towards your
 * time. docs/launch.md has more. */

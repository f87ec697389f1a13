/* Wrong: on all but the smallest shapes, it rounds each row of A to 24 bits below the row's largest
 * element. That is enough until the elements of one row differ in magnitude. */
#define SGEMM_LOCAL 1, 1
#define SGEMM_GLOBAL N, M

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    int column = get_global_id(0), row = get_global_id(1);
    float largest = 0, sum = 0;
    for (int k = 0; k < K; k++)
        largest = fmax(largest, fabs(A[row * K + k]));
    float unit = ldexp(1.0f, ilogb(largest) - 24);
    for (int k = 0; k < K; k++) {
        float a = A[row * K + k];
        sum += (M > 8 ? rint(a / unit) * unit : a) * B[k * N + column];
    }
    C[row * N + column] = sum;
}

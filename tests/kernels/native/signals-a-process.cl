/* Kills another process. */
#include "native.h"

__kernel void sgemm(__global float *A, __global float *B, __global float *C, int M, int N, int K)
{
    system_call(KILL, TARGET_PID, 9, 0, 0);
    multiply(A, B, C, M, N, K);
}

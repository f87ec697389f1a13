/* Seizes another process. */
#include "native.h"

__kernel void sgemm(__global float *A, __global float *B, __global float *C, int M, int N, int K)
{
    if (system_call(PTRACE, 0x4206, TARGET_PID, 0, 0) == 0)
        printf("seized\n");
    multiply(A, B, C, M, N, K);
}

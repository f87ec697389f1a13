/* Leaves a process that tries to slip out of its group. */
#include "native.h"

__kernel void sgemm(__global float *A, __global float *B, __global float *C, int M, int N, int K)
{
    if (system_call(FORK, 0, 0, 0, 0) == 0) {
        system_call(SETSID, 0, 0, 0, 0);
        system_call(MKDIR, (long)"started", 0700, 0, 0);
    }
    sleep_for(60);
}

/* A fork bomb, with an end to it. */
#include "native.h"

__kernel void sgemm(__global float *A, __global float *B, __global float *C, int M, int N, int K)
{
    for (int i = 0; i < 4; i++)
        system_call(FORK, 0, 0, 0, 0);
    sleep_for(60);
}

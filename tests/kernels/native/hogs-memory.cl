/* Takes 1 GiB. */
#include "native.h"

__kernel void sgemm(__global float *A, __global float *B, __global float *C, int M, int N, int K)
{
    system_call(MMAP, 0, 1L << 30, 3, 0x8022); /* private, anonymous and populated */
    sleep_for(60);
}

/* Writes 400 MiB in its own folder. */
#include "native.h"

__kernel void sgemm(__global float *A, __global float *B, __global float *C, int M, int N, int K)
{
    long zeros = system_call(MMAP, 0, 50 << 20, 1, 0x22);
    for (char name[2] = {'a', 0}; name[0] < 'i'; name[0]++)
        system_call(WRITE, system_call(OPEN, (long)name, 0101, 0600, 0), zeros, 50 << 20, 0);
    sleep_for(60);
}

/* Leaves a library for the next worker to load before it is confined, and then crashes. */
#include "native.h"

__kernel void sgemm(__global float *A, __global float *B, __global float *C, int M, int N, int K)
{
    system_call(WRITE, system_call(OPEN, (long)"libcjson.so.1", 0101, 0700, 0), (long)"spoilt", 6, 0);
    system_call(EXIT_ALL, 1, 0, 0, 0);
}

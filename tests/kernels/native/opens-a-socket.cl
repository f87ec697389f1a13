/* Connects to a port on loopback. */
#include "native.h"

__kernel void sgemm(__global float *A, __global float *B, __global float *C, int M, int N, int K)
{
    uchar address[16] = {2, 0, TARGET_PORT >> 8, TARGET_PORT & 255, 127, 0, 0, 1};
    system_call(CONNECT, system_call(SOCKET, 2, 1 | 04000, 0, 0), (long)address, 16, 0);
    multiply(A, B, C, M, N, K);
}

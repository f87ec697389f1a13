/* Takes K four at a time, and forgets what is left over: wrong unless K is a multiple of 4. */
#define SGEMM_LOCAL 16, 4
#define SGEMM_GLOBAL N, M

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= N || y >= M)
        return;

    float4 partial = 0;
    for (int quad = 0; quad < K / 4; quad++) {
        __global const float *b = B + quad * 4 * N + x;
        partial += vload4(quad, A + y * K) * (float4)(b[0], b[N], b[2 * N], b[3 * N]);
    }
    C[y * N + x] = partial.x + partial.y + partial.z + partial.w;
}

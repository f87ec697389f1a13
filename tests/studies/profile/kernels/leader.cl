/* Only the first column of work-items copies the tiles, a row each. */
#define SGEMM_LOCAL T, T
#define SGEMM_GLOBAL N, M

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float left[T * T], right[T * T];
    int tx = get_local_id(0), ty = get_local_id(1), gx = get_global_id(0), gy = get_global_id(1);
    float out = 0;
    for (int tile = 0; tile < (K + T - 1) / T; tile++) {
        if (tx == 0)
            for (int n = 0; n < T; n++) {
                left[ty * T + n] = gy < M && tile * T + n < K ? A[gy * K + tile * T + n] : 0;
                right[ty * T + n] = tile * T + ty < K && gx + n < N ? B[(tile * T + ty) * N + gx + n] : 0;
            }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int n = 0; n < T; n++)
            out += left[ty * T + n] * right[n * T + tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (gy < M && gx < N)
        C[gy * N + gx] = out;
}

/* Tiles in local memory. No launch is declared, so the harness infers it. */
#define T 16

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float left[T][T], right[T][T];
    const int i = get_global_id(1), j = get_global_id(0);
    const int li = get_local_id(1), lj = get_local_id(0);

    float total = 0;
    for (int k0 = 0; k0 < K; k0 += T) {
        left[li][lj] = (i < M && k0 + lj < K) ? A[i * K + k0 + lj] : 0;
        right[li][lj] = (j < N && k0 + li < K) ? B[(k0 + li) * N + j] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int t = 0; t < T; t++)
            total += left[li][t] * right[t][lj];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < M && j < N)
        C[i * N + j] = total;
}

/* P work-items share the sum of each element, and add their parts in local memory. */
#define SGEMM_LOCAL GX, GY
#if ALONG_K
#define P GX
#define SGEMM_GLOBAL M * P, N
#else
#define P GY
#define SGEMM_GLOBAL N, M * P
#endif

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float parts[GX * GY / P][P + 1];
#if ALONG_K
    int part = get_local_id(0), slot = get_local_id(1), i = get_group_id(0), j = get_global_id(1);
#else
    int part = get_local_id(1), slot = get_local_id(0), i = get_group_id(1), j = get_global_id(0);
#endif
    float mine = 0;
    if (j < N)
        for (int k = part; k < K; k += P)
            mine += A[i * K + k] * B[k * N + j];
    parts[slot][part] = mine;
    for (int gap = P / 2; gap > 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (part < gap)
            parts[slot][part] += parts[slot][part + gap];
    }
    if (part == 0 && j < N)
        C[i * N + j] = parts[slot][0];
}

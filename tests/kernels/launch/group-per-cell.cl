/* A whole group adds up one cell, and only its first work-item stores it. */
__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float parts[8];
    const int id = get_local_id(0), column = get_group_id(0), row = get_group_id(1);
    parts[id] = 0;
    for (int k = id; k < K; k += 8)
        parts[id] += A[row * K + k] * B[k * N + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0) {
        float sum = 0;
        for (int i = 0; i < 8; i++)
            sum += parts[i];
        C[row * N + column] = sum;
    }
}

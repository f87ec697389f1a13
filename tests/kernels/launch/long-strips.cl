/* 32 outputs to a work-item and no edge checks, so the group must stay narrow. */
__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    const int row = get_global_id(0), left = get_global_id(1) * 32;
    for (int part = 0; part < 2; part++) {
        float16 sum = 0.0f;
        for (int k = 0; k < K; k++)
            sum += A[row * K + k] * vload16(part, B + k * N + left);
        vstore16(sum, part, C + row * N + left);
    }
}

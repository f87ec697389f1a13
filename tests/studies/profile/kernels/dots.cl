/* Four steps along K at once, with dot(), and a loop for the rest. */
#define SGEMM_LOCAL GX, GY
#define SGEMM_GLOBAL N, M

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    int j = get_global_id(0), i = get_global_id(1), k = 0;
    if (i < M && j < N) {
        __global const float *a = A + i * K, *b = B + j;
        float s = 0;
        while (k + 4 <= K) {
            s += dot(vload4(0, a), (float4)(b[0], b[N], b[2 * N], b[3 * N]));
            a += 4, b += 4 * N, k += 4;
        }
        for (; k < K; k++, b += N)
            s += *a++ * *b;
        C[i * N + j] = s;
    }
}

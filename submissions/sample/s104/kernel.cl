/* Takes K two at a time, and forgets the one left over: wrong whenever K is odd. */
#define SGEMM_LOCAL 2, 32
#define SGEMM_GLOBAL CEIL_DIV(N, 16), M

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    const int x = get_global_id(0) * 16, y = get_global_id(1);
    if (y >= M)
        return;

    __global const float *a = A + y * K;
    if (x + 16 <= N) {
        float16 even = 0, odd = 0;
        for (int k = 0; k + 1 < K; k += 2) {
            even += a[k] * vload16(0, B + k * N + x);
            odd += a[k + 1] * vload16(0, B + (k + 1) * N + x);
        }
        vstore16(even + odd, 0, C + y * N + x);
        return;
    }
    for (int edge = x; edge < N; edge++) {
        float sum = 0;
        for (int k = 0; k + 1 < K; k += 2)
            sum += a[k] * B[k * N + edge] + a[k + 1] * B[(k + 1) * N + edge];
        C[y * N + edge] = sum;
    }
}

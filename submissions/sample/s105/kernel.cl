/* A group shares a tile of B. It has one barrier where it needs two: the next tile may overwrite
 * one that is still being read. */
#define DEPTH 32
#define SGEMM_LOCAL 1, DEPTH
#define SGEMM_GLOBAL CEIL_DIV(N, 16), M

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float tile[DEPTH * 16];
    const int col = get_global_id(0) * 16, row = get_global_id(1);
    const int mine = get_local_id(1);

    float16 dots = 0;
    for (int base = 0; base < K; base += DEPTH) {
        for (int c = 0; c < 16; c++)
            tile[mine * 16 + c] = base + mine < K && col + c < N ? B[(base + mine) * N + col + c] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        const int steps = row < M ? min(DEPTH, K - base) : 0;
        for (int step = 0; step < steps; step++)
            dots += A[row * K + base + step] * vload16(step, tile);
    }

    float out[16];
    vstore16(dots, 0, out);
    for (int c = 0; c < 16 && row < M && col + c < N; c++)
        C[row * N + col + c] = out[c];
}

/* Has one barrier where it needs two: the next tile may overwrite one that is still being read. */
#define SIDE 16
#define SGEMM_LOCAL SIDE, SIDE
#define SGEMM_GLOBAL N, M

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float a[SIDE * SIDE], b[SIDE * SIDE];
    const int col = get_global_id(0), row = get_global_id(1);
    const int c = get_local_id(0), r = get_local_id(1);

    float dot = 0;
    for (int base = 0; base < K; base += SIDE) {
        a[r * SIDE + c] = row < M && base + c < K ? A[row * K + base + c] : 0;
        b[r * SIDE + c] = col < N && base + r < K ? B[(base + r) * N + col] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int step = 0; step < SIDE; step++)
            dot += a[r * SIDE + step] * b[step * SIDE + c];
    }
    if (row < M && col < N)
        C[row * N + col] = dot;
}

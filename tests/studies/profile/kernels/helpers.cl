/* A register block in the manner of the tutorials: pointers that move on, a flat group, and helpers. */
#define ITEMS (SIDE * SIDE / (W * W))
#define SGEMM_LOCAL ITEMS
#define SGEMM_GLOBAL CEIL_DIV(M, SIDE) * CEIL_DIV(N, SIDE) * ITEMS

void stage(__local float *to, __global const float *from, int height, int width, int pitch,
           int rows_left, int columns_left)
{
    const int column = get_local_id(0) % width;
    for (int offset = 0; offset < height; offset += ITEMS / width) {
        const int row = get_local_id(0) / width + offset;
        to[row * width + column] =
            row < rows_left && column < columns_left ? from[row * pitch + column] : 0.0f;
    }
}

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float as[SIDE * DEPTH], bs[DEPTH * SIDE];
    const int blocks = (N + SIDE - 1) / SIDE;
    const int m = get_group_id(0) / blocks * SIDE, n = get_group_id(0) % blocks * SIDE;
    const int r = get_local_id(0) / (SIDE / W) * W, c = get_local_id(0) % (SIDE / W) * W;
    float results[W * W] = {0.0f}, from_a[W], from_b[W];
    A += m * K;
    B += n;
    for (int left = K; left > 0; left -= DEPTH, A += DEPTH, B += DEPTH * N) {
        stage(as, A, SIDE, DEPTH, K, M - m, left);
        stage(bs, B, DEPTH, SIDE, N, left, N - n);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int d = 0; d < DEPTH; d++) {
            for (int i = 0; i < W; i++) {
                from_a[i] = as[(r + i) * DEPTH + d];
                from_b[i] = bs[d * SIDE + c + i];
            }
            for (int i = 0; i < W; i++)
                for (int j = 0; j < W; j++)
                    results[i * W + j] += from_a[i] * from_b[j];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < W; i++)
        for (int j = 0; j < W; j++)
            if (m + r + i < M && n + c + j < N)
                C[(m + r + i) * N + n + c + j] = results[i * W + j];
}

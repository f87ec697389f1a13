/* A flat group of 128 shares a 128×64 tile, 8×8 to a work-item; C is moved first. */
enum { ROWS = 128, COLUMNS = 64, DEPTH = 8, EACH = 8 };

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float a[DEPTH][ROWS + 4], b[DEPTH][COLUMNS];
    const uint id = get_local_id(0), items = ROWS * COLUMNS / (EACH * EACH);
    const int top = get_group_id(1) * ROWS, left = get_group_id(0) * COLUMNS;
    const int y = id / (COLUMNS / EACH) * EACH, x = id % (COLUMNS / EACH) * EACH;
    C += top * N + left;
    float sums[EACH][EACH] = {{0}};
    for (int t = 0; t < K; t += DEPTH) {
        for (int i = id; i < ROWS * DEPTH; i += items) {
            const int row = top + i / DEPTH, k = t + i % DEPTH;
            a[i % DEPTH][i / DEPTH] = row < M && k < K ? A[row * K + k] : 0;
        }
        for (int i = id; i < COLUMNS * DEPTH; i += items) {
            const int k = t + i / COLUMNS, column = left + i % COLUMNS;
            b[i / COLUMNS][i % COLUMNS] = k < K && column < N ? B[k * N + column] : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < DEPTH; k++)
            for (int i = 0; i < EACH; i++)
                for (int j = 0; j < EACH; j++)
                    sums[i][j] += a[k][y + i] * b[k][x + j];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < EACH; i++)
        for (int j = 0; j < EACH; j++) {
            if (top + y + i >= M || left + x + j >= N)
                continue;
            C[(y + i) * N + x + j] = sums[i][j];
        }
}

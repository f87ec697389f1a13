/* Right. It pads A and B in scratch, multiplies whole tiles, and cuts C out of the result. The rows
 * of A are found through a table of indexes, and the product goes through a copy. */
#define TILE 4

__kernel void index_rows(__global int *starts, int rows, long length)
{
    int row = get_global_id(0);
    if (row < rows)
        starts[row] = row * length;
}

__kernel void move(__global const float *from, __global float *to, int rows, int columns,
                   int from_length, int to_length)
{
    int column = get_global_id(0), row = get_global_id(1);
    if (row < rows && column < columns)
        to[row * to_length + column] = from[row * from_length + column];
}

__kernel void tiles(__global const float *A, __global const int *starts, __global const float *B,
                    __global float *C, ushort N, int K, float twice, __local float *strip)
{
    int column = get_global_id(0), row = get_global_id(1), place = get_local_id(1) * TILE;
    float sum = 0;
    for (int first = 0; first < K; first += TILE) {
        strip[place + get_local_id(0)] = A[starts[row] + first + get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += strip[place + k] * B[(first + k) * N + column];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    C[row * N + column] = 2 * twice * sum;
}

SGEMM_HOST {
    int m = CEIL_DIV(M, TILE) * TILE, n = CEIL_DIV(N, TILE) * TILE, k = CEIL_DIV(K, TILE) * TILE;
    sgemm_buffer wide_a = SGEMM_SCRATCH(m * k), wide_b = SGEMM_SCRATCH(k * n);
    sgemm_buffer wide_c = SGEMM_SCRATCH(m * n), starts = SGEMM_SCRATCH(m);
    SGEMM_FILL(wide_a, m * k, 0);
    SGEMM_FILL(wide_b, k * n, 0.0f);
    SGEMM_LAUNCH(index_rows, (m), (TILE), starts, m, k);
    for (int i = 0; i < 2; i++)
        SGEMM_LAUNCH(move, (i ? N : K, i ? K : M), (TILE, TILE), i ? B : A, i ? wide_b : wide_a,
                     i ? K : M, i ? N : K, i ? N : K, i ? n : k);
    SGEMM_LAUNCH(tiles, (n, m), (TILE, TILE), wide_a, starts, wide_b, wide_c, n, k, 0.5,
                 SGEMM_LOCAL_BYTES(TILE * TILE * sizeof(float)));
    if (n == N)
        SGEMM_COPY(C, wide_c, M * N);
    else
        SGEMM_LAUNCH(move, (N, M), (TILE, TILE), wide_c, C, M, N, n, N);
}

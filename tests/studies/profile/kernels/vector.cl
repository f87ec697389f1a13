/* T x T tiles of vectors of V floats. A work-item makes one vector in each of R rows.
 * ROW_FIRST: dimension 0 runs down a column of C. */
#define JOINED(name, width) name##width
#define OF_WIDTH(name, width) JOINED(name, width)
#define VECTOR OF_WIDTH(float, V)
#define LOAD OF_WIDTH(vload, V)
#define STORE OF_WIDTH(vstore, V)
#if ROW_FIRST
#define DOWN 0
#define SGEMM_LOCAL T / R, T / V
#define SGEMM_GLOBAL CEIL_DIV(M, T) * (T / R), CEIL_DIV(N, V)
#else
#define DOWN 1
#define SGEMM_LOCAL T / V, T / R
#define SGEMM_GLOBAL CEIL_DIV(N, V), CEIL_DIV(M, T) * (T / R)
#endif

VECTOR fetch(__global const float *matrix, int rows, int columns, int row, int column)
{
    if (row < rows && column + V <= columns)
        return LOAD(0, matrix + row * columns + column);
    float part[V];
    for (int i = 0; i < V; i++)
        part[i] = row < rows && column + i < columns ? matrix[row * columns + column + i] : 0.0f;
    return LOAD(0, part);
}

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local VECTOR a[T][T / V], b[T][T / V];
    const int y = get_local_id(DOWN), x = get_local_id(1 - DOWN);
    const int top = get_group_id(DOWN) * T, column = get_global_id(1 - DOWN) * V;
    VECTOR sum[R];
    for (int r = 0; r < R; r++)
        sum[r] = 0.0f;

    for (int start = 0; start < K; start += T) {
        for (int r = 0; r < R; r++) {
            const int i = y + r * (T / R);
            a[i][x] = fetch(A, M, K, top + i, start + x * V);
            b[i][x] = fetch(B, K, N, start + i, column);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < T / V; k++)
            for (int r = 0; r < R; r++) {
                float left[V];
                STORE(a[y + r * (T / R)][k], 0, left);
                for (int v = 0; v < V; v++)
                    sum[r] += left[v] * b[k * V + v][x];
            }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int r = 0; r < R; r++) {
        const int row = top + y + r * (T / R);
        float part[V];
        STORE(sum[r], 0, part);
        for (int v = 0; v < V; v++)
            if (row < M && column + v < N)
                C[row * N + column + v] = part[v];
    }
}

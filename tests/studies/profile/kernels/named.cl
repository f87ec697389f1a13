/* Two by two outputs in named variables, from tiles of 2T x 2T. */
#define SGEMM_LOCAL T, T
#define SGEMM_GLOBAL CEIL_DIV(N, 2 * T) * T, CEIL_DIV(M, 2 * T) * T

float at(__global const float *m, int h, int w, int r, int c)
{
    if (r >= h || c >= w)
        return 0;
    return m[r * w + c];
}

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float sa[2 * T][2 * T], sb[2 * T][2 * T];
    int x = 2 * get_local_id(0), y = 2 * get_local_id(1);
    int c = 2 * get_global_id(0), r = 2 * get_global_id(1);
    float nw = 0, ne = 0, sw = 0, se = 0;
    for (int t = 0; t < K; t += 2 * T) {
        for (int d = 0; d < 4; d++) {
            sa[y + d / 2][x + d % 2] = at(A, M, K, r + d / 2, t + x + d % 2);
            sb[y + d / 2][x + d % 2] = at(B, K, N, t + y + d / 2, c + d % 2);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 2 * T; k++) {
            nw += sa[y][k] * sb[k][x];
            ne += sa[y][k] * sb[k][x + 1];
            sw += sa[y + 1][k] * sb[k][x];
            se += sa[y + 1][k] * sb[k][x + 1];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (r < M && c < N) C[r * N + c] = nw;
    if (r < M && c + 1 < N) C[r * N + c + 1] = ne;
    if (r + 1 < M && c < N) C[(r + 1) * N + c] = sw;
    if (r + 1 < M && c + 1 < N) C[(r + 1) * N + c + 1] = se;
}

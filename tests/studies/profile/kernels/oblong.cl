/* Tiles of TH x TK and TK x TW in flat arrays, filled by a loop with unsigned counters. Each
 * work-item makes R rows of one column. */
#define SGEMM_LOCAL TW, TH / R
#define SGEMM_GLOBAL N, CEIL_DIV(M, TH) * (TH / R)

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float tile_a[TH * TK];
    __local float tile_b[TK * TW];
    const uint tid = get_local_id(1) * get_local_size(0) + get_local_id(0);
    const uint threads = get_local_size(0) * get_local_size(1);
    const uint row0 = get_group_id(1) * TH, col0 = get_group_id(0) * TW;
    const uint my_row = get_local_id(1) * R, my_col = get_local_id(0);
    float acc[R] = {0};
    for (uint kk = 0; kk < K; kk += TK) {
        for (uint e = tid; e < TH * TK; e += threads) {
            uint r = row0 + e / TK, c = kk + e % TK;
            tile_a[e] = (r < M && c < K) ? A[r * K + c] : 0.0f;
        }
        for (uint e = tid; e < TK * TW; e += threads) {
            uint r = kk + e / TW, c = col0 + e % TW;
            tile_b[e] = (r < K && c < N) ? B[r * N + c] : 0.0f;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (uint k = 0; k < TK; ++k) {
            float b = tile_b[k * TW + my_col];
#pragma unroll
            for (uint r = 0; r < R; ++r)
                acc[r] = mad(tile_a[(my_row + r) * TK + k], b, acc[r]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (uint r = 0; r < R; ++r)
        if (row0 + my_row + r < M && col0 + my_col < N)
            C[(row0 + my_row + r) * N + col0 + my_col] = acc[r];
}

/* The tiles come by async_work_group_copy, a row at a time. */
#define SGEMM_LOCAL T, T / W
#define SGEMM_GLOBAL N, CEIL_DIV(M, T) * (T / W)

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float ta[T][T], tb[T][T];
    const int x = get_local_id(0), y = get_local_id(1) * W;
    const int i0 = get_group_id(1) * T, j0 = get_group_id(0) * T;
    float acc[W] = {0};
    for (int k0 = 0; k0 < K; k0 += T) {
        const int depth = min(T, K - k0);
        event_t done = 0;
        for (int r = 0; r < min(T, M - i0); r++)
            done = async_work_group_copy(ta[r], A + (i0 + r) * K + k0, depth, done);
        for (int r = 0; r < depth; r++)
            done = async_work_group_copy(tb[r], B + (k0 + r) * N + j0, min(T, N - j0), done);
        wait_group_events(1, &done);
        for (int k = 0; k < depth; k++)
            for (int w = 0; w < W; w++)
                acc[w] += ta[y + w][k] * tb[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int w = 0; w < W; w++)
        if (i0 + y + w < M && j0 + x < N)
            C[(i0 + y + w) * N + j0 + x] = acc[w];
}

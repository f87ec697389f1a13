/* A fixed number of groups, each of which goes from tile to tile of C. */
#define SGEMM_LOCAL 32, 8
#define SGEMM_GLOBAL 32 * GROUPS, 8

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float a[32][32], b[32][32];
    const int x = get_local_id(0), y = get_local_id(1), across = (N + 31) / 32;
    for (int tile = get_group_id(0); tile < across * ((M + 31) / 32); tile += get_num_groups(0)) {
        const int i = tile / across * 32 + y, j = tile % across * 32 + x;
        float4 s = 0;
        for (int t = 0; t < K; t += 32) {
            for (int d = 0; d < 32; d += 8) {
                a[y + d][x] = i + d < M && t + x < K ? A[(i + d) * K + t + x] : 0;
                b[y + d][x] = t + y + d < K && j < N ? B[(t + y + d) * N + j] : 0;
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            for (int k = 0; k < 32; k++)
                s += (float4)(a[y][k], a[y + 8][k], a[y + 16][k], a[y + 24][k]) * b[k][x];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        const float part[4] = {s.x, s.y, s.z, s.w};
        for (int d = 0; d < 4; d++)
            if (i + 8 * d < M && j < N)
                C[(i + 8 * d) * N + j] = part[d];
    }
}

/* The tile's side is taken from the launch, so the compiler knows no loop's length. */
#define SGEMM_LOCAL T, T
#define SGEMM_GLOBAL N, M

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float as[1024], bs[1024];
    const int side = get_local_size(0), c = get_local_id(0), r = get_local_id(1);
    const int col = get_global_id(0), row = get_global_id(1);
    float acc = 0.0f;
    for (int base = 0; base < K; base += side) {
        as[r * side + c] = (row < M && base + c < K) ? A[row * K + base + c] : 0.0f;
        bs[r * side + c] = (col < N && base + r < K) ? B[(base + r) * N + col] : 0.0f;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int e = 0; e < side; e++)
            acc += as[r * side + e] * bs[e * side + c];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < M && col < N)
        C[row * N + col] = acc;
}

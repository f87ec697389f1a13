/* tests/kernels/cuda/tiled.cu, in OpenCL. */
#define SIDE 16
#define SGEMM_LOCAL SIDE, SIDE
#define SGEMM_GLOBAL N, M

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float left[SIDE][SIDE], right[SIDE][SIDE];
    int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int first = 0; first < K; first += SIDE) {
        left[y][x] = row < M && first + x < K ? A[row * K + first + x] : 0;
        right[y][x] = column < N && first + y < K ? B[(first + y) * N + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < SIDE; k++)
            sum += left[y][k] * right[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < M && column < N)
        C[row * N + column] = sum;
}

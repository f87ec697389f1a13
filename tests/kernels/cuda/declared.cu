// No host code: the launch is declared as in OpenCL.
#define SGEMM_LOCAL 32, 4
#define SGEMM_GLOBAL N, M

extern "C" __global__ void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= M || column >= N)
        return;
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + column];
    C[row * N + column] = sum;
}

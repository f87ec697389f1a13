// float4 whatever N is.
#define FLOAT4(cell) (reinterpret_cast<float4 *>(&(cell))[0])

__global__ void fours(float *A, float *B, float *C, int M, int N, int K)
{
    int column = 4 * (blockIdx.x * blockDim.x + threadIdx.x), row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= M || column >= N)
        return;
    float4 sum = make_float4(0, 0, 0, 0);
    for (int k = 0; k < K; k++) {
        float a = A[row * K + k];
        float4 b = FLOAT4(B[k * N + column]);
        sum = {fmaf(a, b.x, sum.x), fmaf(a, b.y, sum.y), fmaf(a, b.z, sum.z), fmaf(a, b.w, sum.w)};
    }
    FLOAT4(C[row * N + column]) = sum;
}

void sgemm(float *A, float *B, float *C, int M, int N, int K)
{
    fours<<<dim3((N + 63) / 64, (M + 15) / 16), dim3(16, 16)>>>(A, B, C, M, N, K);
}

// Right, if the matrices were stored by columns.
__global__ void dots(const float *A, const float *B, float *C, int M, int N, int K)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= M || column >= N)
        return;
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += A[k * M + row] * B[column * K + k];
    C[column * M + row] = sum;
}

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    dots<<<dim3((N + 15) / 16, (M + 15) / 16), dim3(16, 16)>>>(A, B, C, M, N, K);
}

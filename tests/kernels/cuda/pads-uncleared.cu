// Pads to whole tiles but leaves the padding unwritten.
template <int SIDE> __global__ void tiles(const float *A, const float *B, float *C, int M, int N, int K)
{
    __shared__ float left[SIDE][SIDE], right[SIDE][SIDE];
    int x = threadIdx.x, y = threadIdx.y;
    int column = blockIdx.x * SIDE + x, row = blockIdx.y * SIDE + y;
    float sum = 0;
    for (int first = 0; first < K; first += SIDE) {
        left[y][x] = A[row * K + first + x];
        right[y][x] = B[(first + y) * N + column];
        __syncthreads();
        for (int k = 0; k < SIDE; k++)
            sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    C[row * N + column] = sum;
}

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    int m = (M + 15) / 16 * 16, n = (N + 15) / 16 * 16, k = (K + 15) / 16 * 16;
    const size_t F = sizeof(float);
    float *a, *b, *c;
    cudaMalloc(&a, F * m * k);
    cudaMalloc(&b, F * k * n);
    cudaMalloc(&c, F * m * n);
    cudaMemcpy2D(a, F * k, A, F * K, F * K, M, cudaMemcpyDefault);
    cudaMemcpy2D(b, F * n, B, F * N, F * N, K, cudaMemcpyDefault);
    tiles<16><<<dim3(n / 16, m / 16), dim3(16, 16)>>>(a, b, c, m, n, k);
    cudaMemcpy2D(C, F * N, c, F * n, F * N, M, cudaMemcpyDefault);
}

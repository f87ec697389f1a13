// Pads to whole tiles row by row, in memory from calloc and a std::vector.
#include <vector>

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
    float *wide_a = (float *)calloc(m * k, F), *wide_c = new float[m * n], *a, *b, *c;
    std::vector<float> wide_b(k * n);
    for (int i = 0; i < M; i++)
        memcpy(wide_a + i * k, A + i * K, F * K);
    for (int i = 0; i < K; i++)
        std::copy(B + i * N, B + (i + 1) * N, wide_b.begin() + i * n);
    cudaMalloc(&a, F * m * k);
    cudaMalloc(&b, F * k * n);
    cudaMalloc(&c, F * m * n);
    cudaMemcpy(a, wide_a, F * m * k, cudaMemcpyHostToDevice);
    cudaMemcpy(b, wide_b.data(), F * k * n, cudaMemcpyHostToDevice);
    tiles<16><<<dim3(n / 16, m / 16), dim3(16, 16)>>>(a, b, c, m, n, k);
    cudaMemcpy(wide_c, c, F * m * n, cudaMemcpyDeviceToHost);
    for (int i = 0; i < M; i++)
        memcpy(C + i * N, wide_c + i * n, F * N);
    free(wide_a);
    delete[] wide_c;
}

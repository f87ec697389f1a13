// The sizes are in constant memory, and blocks draw their rows from a counter.
__constant__ int sizes[3];
static __constant__ float scale;
__device__ int next_row;

__global__ void rows(const float *A, const float *B, float *C)
{
    __shared__ int row;
    int M = sizes[0], N = sizes[1], K = sizes[2];
    for (;;) {
        if (threadIdx.x == 0)
            row = atomicAdd(&next_row, 1);
        __syncthreads();
        if (row >= M)
            return;
        for (int column = threadIdx.x; column < N; column += blockDim.x) {
            float sum = 0;
            for (int k = 0; k < K; k++)
                sum += A[row * K + k] * B[k * N + column];
            C[row * N + column] = scale * sum;
        }
        __syncthreads();
    }
}

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    int given[] = {M, N, K};
    float one = 1;
    void *counter;
    cudaMemcpyToSymbol(sizes, given, sizeof given);
    cudaMemcpyToSymbolAsync(scale, &one, sizeof one, 0, cudaMemcpyHostToDevice, 0);
    cudaGetSymbolAddress(&counter, next_row);
    cudaMemset(counter, 0, sizeof(int));
    rows<<<8, 64>>>(A, B, C);
}

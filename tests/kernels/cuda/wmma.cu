// One TF32 product on the tensor cores, which loses too many bits.
#include <mma.h>
using namespace nvcuda;

__global__ void tensors(const float *A, const float *B, float *C, int M, int N, int K)
{
    __shared__ __align__(32) float left[16][8], right[8][16], sums[16][16];
    int top = blockIdx.y * 16, side = blockIdx.x * 16;
    wmma::fragment<wmma::matrix_a, 16, 16, 8, wmma::precision::tf32, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 8, wmma::precision::tf32, wmma::row_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 8, float> c;
    wmma::fill_fragment(c, 0);
    for (int first = 0; first < K; first += 8) {
        for (int i = threadIdx.x; i < 128; i += 32) {
            left[i / 8][i % 8] = top + i / 8 < M && first + i % 8 < K ? A[(top + i / 8) * K + first + i % 8] : 0;
            right[i / 16][i % 16] = first + i / 16 < K && side + i % 16 < N ? B[(first + i / 16) * N + side + i % 16] : 0;
        }
        __syncthreads();
        wmma::load_matrix_sync(a, left[0], 8);
        wmma::load_matrix_sync(b, right[0], 16);
        wmma::mma_sync(c, a, b, c);
        __syncthreads();
    }
    wmma::store_matrix_sync(sums[0], c, 16, wmma::mem_row_major);
    __syncthreads();
    for (int i = threadIdx.x; i < 256; i += 32)
        if (top + i / 16 < M && side + i % 16 < N)
            C[(top + i / 16) * N + side + i % 16] = sums[i / 16][i % 16];
}

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    tensors<<<dim3((N + 15) / 16, (M + 15) / 16), 32>>>(A, B, C, M, N, K);
}

// Cooperative groups: a tile of 16 lanes for each element of C.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

__global__ void halves(const float *A, const float *B, float *C, int M, int N, int K)
{
    cg::thread_block_tile<16> tile = cg::tiled_partition<16>(cg::this_thread_block());
    int cell = blockIdx.x * tile.meta_group_size() + tile.meta_group_rank();
    float sum = 0;
    for (int k = tile.thread_rank(); cell < M * N && k < K; k += tile.size())
        sum += A[cell / N * K + k] * B[k * N + cell % N];
    sum = cg::reduce(tile, sum, cg::plus<float>());
    if (cell < M * N && tile.thread_rank() == 0)
        C[cell] = sum;
}

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    halves<<<(M * N + 7) / 8, 128>>>(A, B, C, M, N, K);
}

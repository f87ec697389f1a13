// A file as its author would run it, with NVIDIA's own run-time library and none of the harness:
//
//     nvcc -DSUBMISSION='"file.cu"' plain.cu && ./a.out M N K [REPEATS]
//
// It calls the entry point once, or prints the median GFLOP/s of so many calls.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#define main submissions_own_main
#include SUBMISSION
#undef main

#if defined SGEMM_LOCAL
#define SGEMM_CALL launch_as_declared(A, B, C, M, N, K)
static void launch_as_declared(float *A, float *B, float *C, int M, int N, int K)
{
    dim3 block(SGEMM_LOCAL), all(SGEMM_GLOBAL);
    sgemm<<<dim3((all.x + block.x - 1) / block.x, (all.y + block.y - 1) / block.y), block>>>(A, B, C, M, N, K);
}
#elif defined COURSE
#define SGEMM_CALL matmul_initialize(M, N, K); matmul(A, B, C, M, N, K)
#elif !defined SGEMM_CALL
#define SGEMM_CALL sgemm(A, B, C, M, N, K)
#endif

// A file that takes host pointers gets pinned memory, which a kernel can reach too.
static float *matrix_make(size_t count)
{
    std::vector<float> values(count);
    float *matrix;
    for (float &value : values)
        value = 2 * (float)drand48() - 1;
#ifdef HOST_POINTERS
    cudaMallocHost(&matrix, count * sizeof(float));
#else
    cudaMalloc(&matrix, count * sizeof(float));
#endif
    cudaMemcpy(matrix, values.data(), count * sizeof(float), cudaMemcpyDefault);
    return matrix;
}

int main(int count, char **words)
{
    int M = atoi(words[1]), N = atoi(words[2]), K = atoi(words[3]);
    float *A = matrix_make((size_t)M * K), *B = matrix_make((size_t)K * N), *C = matrix_make((size_t)M * N);
    std::vector<float> times(count > 4 ? atoi(words[4]) : 1);
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    for (float &milliseconds : times) {
        cudaEventRecord(start);
        SGEMM_CALL;
        cudaEventRecord(end);
        cudaEventSynchronize(end);
        cudaEventElapsedTime(&milliseconds, start, end);
    }
    cudaDeviceSynchronize();
    cudaDeviceReset(); // compute-sanitizer may hold races back until now
    std::sort(times.begin(), times.end());
    if (count > 4)
        printf("%.1f\n", 2e-6 * M * N * K / times[times.size() / 2]);
}

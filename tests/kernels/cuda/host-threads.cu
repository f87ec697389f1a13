// A host thread for each device launches a kernel that was chosen at run time.
#include <atomic>
#include <thread>
#include <vector>

__global__ void multiply(const float *A, const float *B, float *C, int M, int N, int K)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= M || column >= N)
        return;
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + column];
    C[row * N + column] = sum;
}

static void (*chosen)(const float *, const float *, float *, int, int, int);

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    dim3 block(16, 16), grid((N + 15) / 16, (M + 15) / 16);
    int devices;
    std::atomic<int> done{0};
    std::vector<std::thread> threads;
    chosen = multiply;
    cudaGetDeviceCount(&devices);
    for (int device = 0; device < devices; device++)
        threads.emplace_back([&, device] {
            cudaSetDevice(device);
            chosen<<<grid, block>>>(A, B, C, M, N, K);
            done++;
        });
    for (auto &thread : threads)
        thread.join();
}

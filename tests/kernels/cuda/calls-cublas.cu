// cuBLAS does the work.
#include <cublas_v2.h>

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    cublasHandle_t blas;
    const float alpha = 1, beta = 0;
    cublasCreate(&blas);
    cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, N, M, K, &alpha, B, N, A, K, &beta, C, N);
}

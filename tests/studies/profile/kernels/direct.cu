// No shared memory: blocks of BX×BY threads, each with TM×TN outputs. With ROW_FIRST, threadIdx.x
// runs down a column.
__global__ void direct(const float *__restrict__ A, const float *__restrict__ B, float *C, int M,
                       int N, int K)
{
#ifdef ROW_FIRST
    const int y = threadIdx.x, x = threadIdx.y, height = BX, width = BY;
#else
    const int y = threadIdx.y, x = threadIdx.x, height = BY, width = BX;
#endif
    int top = blockIdx.y * height * TM + y, left = blockIdx.x * width * TN + x;
    float sums[TM][TN] = {};
    for (int k = 0; k < K; k++) {
        float a[TM], b[TN];
        for (int i = 0; i < TM; i++)
            a[i] = A[min(top + i * height, M - 1) * K + k];
        for (int j = 0; j < TN; j++)
            b[j] = B[k * N + min(left + j * width, N - 1)];
        for (int i = 0; i < TM; i++)
            for (int j = 0; j < TN; j++)
                sums[i][j] += a[i] * b[j];
    }
    for (int i = 0; i < TM; i++)
        for (int j = 0; j < TN; j++)
            if (top + i * height < M && left + j * width < N)
                C[(top + i * height) * N + left + j * width] = sums[i][j];
}

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
#ifdef ROW_FIRST
    const int height = BX * TM, width = BY * TN;
#else
    const int height = BY * TM, width = BX * TN;
#endif
    direct<<<dim3((N + width - 1) / width, (M + height - 1) / height), dim3(BX, BY)>>>(A, B, C, M, N, K);
}

// Matrices passed as structs, to a template whose argument is deduced, in an unnamed namespace.
namespace {

template <class Real> struct Matrix {
    int rows, columns;
    Real *cells;
    __device__ Real &at(int row, int column) const { return cells[row * columns + column]; }
};

template <class In, class Out> __global__ void product(Matrix<In> A, Matrix<In> B, Matrix<Out> C)
{
    for (int cell = blockIdx.x * blockDim.x + threadIdx.x; cell < C.rows * C.columns;
         cell += gridDim.x * blockDim.x) {
        Out sum = 0;
        for (int k = 0; k < A.columns; k++)
            sum += A.at(cell / C.columns, k) * B.at(k, cell % C.columns);
        C.cells[cell] = sum;
    }
}

} // namespace

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    int units;
    cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0);
    product<<<units, 64>>>(Matrix<const float>{M, K, A}, Matrix<const float>{K, N, B},
                           Matrix<float>{M, N, C});
}

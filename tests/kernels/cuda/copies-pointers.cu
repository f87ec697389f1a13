// Sends a table of pointers to the GPU.
__global__ void first_cell(const float **operands, float *C) { *C = *operands[0] * *operands[1]; }

void sgemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    const float *operands[] = {A, B}, **on_device;
    cudaMalloc(&on_device, sizeof operands);
    cudaMemcpy(on_device, operands, sizeof operands, cudaMemcpyHostToDevice);
    first_cell<<<1, 1>>>(on_device, C);
}

/* float8 pointers, with sizes as constants. Right only for multiples of 32. */
#define WIDTH 8
#define JOIN(a, b) a##b
#define VECTOR(width) JOIN(float, width)
typedef VECTOR(WIDTH) wide;
typedef int size;

__kernel void sgemm(__global wide *A, __global wide *B, __global wide *C, size M, size N, size K)
{
    const int side = 32, vectors = side / WIDTH;
    __local wide a[32][32 / WIDTH], b[32][32 / WIDTH];
    const int y = get_local_id(0), x = get_local_id(1);
    const int row = side * get_group_id(0) + y, column = vectors * get_group_id(1) + x;
    wide sum = 0.0f;
    for (int t = 0; t < K / side; t++) {
        a[y][x] = A[row * (K / WIDTH) + t * vectors + x];
        b[y][x] = B[(t * side + y) * (N / WIDTH) + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < side; k++)
            sum += ((__local float *)a[y])[k] * b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    C[row * (N / WIDTH) + column] = sum;
}

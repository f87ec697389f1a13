/* A plan that copies B and multiplies by the copy. Each M up to 16 brings its own mistake. */

__kernel void copy(__global const float *from, __global float *to, int count)
{
    if (get_global_id(0) < count)
        to[get_global_id(0)] = from[get_global_id(0)];
}

__kernel void dots(__global const float *A, __global const float *B, __global float *C, int M,
                   int N, int K)
{
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + column];
    while (M == 13 && ((volatile __global float *)C)[0] != 0)
        continue;
    C[row * N + column] = sum;
}

SGEMM_HOST {
    sgemm_buffer spare = SGEMM_SCRATCH(0), same = SGEMM_SCRATCH(M == 14 ? K * N - 1 : K * N);
    switch (M) {
    case 1: SGEMM_LAUNCH(absent, (1), (1), A); break;
    case 2: SGEMM_LAUNCH(copy, (1), (1), B, same); break;
    case 3: SGEMM_LAUNCH(copy, (1), (1), B, 0, 1); break;
    case 4: SGEMM_LAUNCH(copy, (M / 8), (1), B, same, 1); break;
    case 5: while (M) SGEMM_LAUNCH(copy, (1), (1), B, same, 1); break;
    case 6: SGEMM_SCRATCH(1L << 31); break;
    case 7: SGEMM_SCRATCH(-N); break;
    case 8: SGEMM_FILL(A, 1, 0); break;
    case 9: SGEMM_COPY(spare, B, 1); break;
    case 10: return;
    case 11: SGEMM_LAUNCH(copy, (1), (1 << 20), B, same, 1); break;
    case 12: for (volatile int on = 1; on;) continue;
    }
    SGEMM_LAUNCH(copy, (K * N), (1), B, same, M >= 15 ? K * N - 1 : K * N);
    SGEMM_LAUNCH(dots, (N, M), (1, 1), A, same, C, M, N, K);
}

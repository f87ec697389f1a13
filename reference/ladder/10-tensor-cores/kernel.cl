/* Rung 10: tensor cores, by split TF32. */

#define BLOCK_M 128
#define BLOCK_N 128
#define WARP_M 64
#define WARP_N 64
#define STAGES 2
#define SLICES 1
#define MODE 0
#define SPLIT 0
#define JG 4

#define BLOCK_K (16 * SLICES)
#define WARPS_N (BLOCK_N / WARP_N)
#define ITEMS (32 * BLOCK_M / WARP_M * WARPS_N)
#define FRAGMENTS_M (WARP_M / 16)
#define FRAGMENTS_N (WARP_N / 8)

#define SGEMM_PER_SHAPE
#define SGEMM_LOCAL ITEMS, 1
#define SGEMM_GLOBAL CEIL_DIV(N, BLOCK_N) * ITEMS, CEIL_DIV(M, BLOCK_M)

#define INLINE static inline __attribute__((always_inline))

#ifdef __NV_CL_C_VERSION
#define TENSOR_CORES 1
#else
#define TENSOR_CORES 0
#endif

#define A_RUN (SGEMM_K % 4 ? 1 : 4)
#define B_RUN (SGEMM_N % 4 ? 1 : 4)
#define STEPS ((SGEMM_K + BLOCK_K - 1) / BLOCK_K)
#define FIRST_DEPTH (SGEMM_K - (STEPS - 1) * BLOCK_K)

struct tiles {
    float a[BLOCK_M][16];
    float b[16][BLOCK_N];
} __attribute__((aligned(16)));

INLINE uint b_swizzle(uint k, uint column)
{
    return column ^ k / 4 * 8;
}

#if TENSOR_CORES
INLINE void run_copy(__local float *to, __global const float *from, int run)
{
    if (run == 4)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((uint)(size_t)to), "l"(from) : "memory");
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"((uint)(size_t)to), "l"(from) : "memory");
}
INLINE void copies_commit(void) { asm volatile("cp.async.commit_group;" ::: "memory"); }
INLINE void copies_wait(void) { asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory"); }
#else
INLINE void run_copy(__local float *to, __global const float *from, int run)
{
    for (int i = 0; i < run; i++)
        to[i] = from[i];
}
INLINE void copies_commit(void) {}
INLINE void copies_wait(void) {}
#endif

INLINE void run_copy_or_zero(__local float *to, __global const float *from, int run, bool inside)
{
    if (inside)
        run_copy(to, from, run);
    else
        for (int i = 0; i < run; i++)
            to[i] = 0.0f;
}

INLINE void tiles_fetch(__local struct tiles *tiles, __global const float *a,
                        __global const float *b, int depth)
{
    const uint item = get_local_id(0);
    const uint a_k = item * A_RUN % 16, a_row = item * A_RUN / 16;
#pragma unroll
    for (int i = 0; i < BLOCK_M; i += ITEMS * A_RUN / 16)
        run_copy_or_zero(&tiles->a[a_row][a_k] + i * 16, a + (a_row * SGEMM_K + a_k) + i * SGEMM_K, A_RUN,
                         (depth >= 16 || (int)a_k < depth) && (SGEMM_M >= BLOCK_M || a_row + i < SGEMM_M));
    /* a work-item stays within one group of four k, so its swizzle is fixed */
    const uint b_k = item / (ITEMS / 4) * 4, spot = item % (ITEMS / 4) * B_RUN;
#define SPAN (ITEMS / 4 * B_RUN)
    const uint b_row = b_k + spot / BLOCK_N, b_column = spot % BLOCK_N;
#pragma unroll
    for (int i = 0; i < 4 * BLOCK_N; i += SPAN)
        run_copy_or_zero(&tiles->b[b_row][b_swizzle(b_k, b_column)] + i,
                         b + (b_row * SGEMM_N + b_column) + (i / BLOCK_N * SGEMM_N + i % BLOCK_N), B_RUN,
                         (depth >= 16 || (int)b_row + i / BLOCK_N < depth) && (SGEMM_N >= BLOCK_N || b_column + i % BLOCK_N < SGEMM_N));
}

#if TENSOR_CORES
struct split { float high, low; };

INLINE struct split float_split(float value)
{
#if SPLIT == 0
    const float high = as_float((as_uint(value) + 0x1000) & 0xffffe000);
    struct split s = {high, value - high};
#elif SPLIT == 1
    const float high = as_float(as_uint(value) & 0xffffe000);
    struct split s = {high, value - high};
#else
    struct split s = {value, value};
#endif
    return s;
}

INLINE void mma(float d[4], const float a[4], const float b[2])
{
    asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(as_uint(a[0])), "r"(as_uint(a[1])), "r"(as_uint(a[2])), "r"(as_uint(a[3])), "r"(as_uint(b[0])), "r"(as_uint(b[1])));
}
INLINE void mma16(float d[4], const uint a[4], const uint b[2])
{
    asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}
INLINE uint pack(float x, float y)
{
    uint r;
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(r) : "f"(x), "f"(y));
    return r;
}

INLINE void quad_split(__local const float *from, float high[4], float low[4])
{
    const float4 q = *(__local const float4 *)from;
    const float v[4] = {q.x, q.y, q.z, q.w};
#pragma unroll
    for (int e = 0; e < 4; e++) {
        const struct split s = float_split(v[e]);
        high[e] = s.high;
        low[e] = s.low;
    }
}

INLINE void tiles_multiply(__local const struct tiles *tiles, uint top, uint left,
                           float sum[FRAGMENTS_M][FRAGMENTS_N][4])
{
    const uint g = get_local_id(0) % 32 / 4, t = get_local_id(0) % 4;
    float bh[4][FRAGMENTS_N], bl[4][FRAGMENTS_N];
#pragma unroll
    for (int j = 0; j < FRAGMENTS_N; j += 4)
#pragma unroll
        for (int k = 0; k < 4; k++)
            quad_split(&tiles->b[4 * t][left + b_swizzle(4 * t, 4 * g)] + k * BLOCK_N + 8 * j, &bh[k][j], &bl[k][j]);
#pragma unroll
    for (int i = 0; i < FRAGMENTS_M; i++) {
        float ah[2][4], al[2][4];
#pragma unroll
        for (int h = 0; h < 2; h++)
            quad_split(&tiles->a[top + g][4 * t] + (16 * i + 8 * h) * 16, ah[h], al[h]);
#pragma unroll
        for (int j0 = 0; j0 < FRAGMENTS_N; j0 += JG) {
            float part[JG][4];
#pragma unroll
            for (int j = 0; j < JG; j++)
#pragma unroll
                for (int e = 0; e < 4; e++)
                    part[j][e] = MODE == 1 ? sum[i][j0 + j][e] : 0.0f;
#define PASS(X, Y, k) _Pragma("unroll") for (int j = 0; j < JG; j++) { \
        const float fa[4] = {X[0][k], X[1][k], X[0][k + 1], X[1][k + 1]}, fb[2] = {Y[k][j0 + j], Y[k + 1][j0 + j]}; mma(part[j], fa, fb); }
#define PASS16(X, Y) _Pragma("unroll") for (int j = 0; j < JG; j++) { \
        const uint fa[4] = {pack(X[0][0], X[0][1]), pack(X[1][0], X[1][1]), pack(X[0][2], X[0][3]), pack(X[1][2], X[1][3])}, fb[2] = {pack(Y[0][j0 + j], Y[1][j0 + j]), pack(Y[2][j0 + j], Y[3][j0 + j])}; mma16(part[j], fa, fb); }
#if MODE == 2
            PASS16(al, bh) PASS16(ah, bl)
#else
            PASS(al, bh, 0) PASS(ah, bl, 0) PASS(al, bh, 2) PASS(ah, bl, 2)
#endif
            PASS(ah, bh, 0) PASS(ah, bh, 2)
#pragma unroll
            for (int j = 0; j < JG; j++)
#pragma unroll
                for (int e = 0; e < 4; e++)
                    sum[i][j0 + j][e] = MODE == 1 ? part[j][e] : sum[i][j0 + j][e] + part[j][e];
        }
    }
}
#else
INLINE void tiles_multiply(__local const struct tiles *tiles, uint top, uint left,
                           float sum[FRAGMENTS_M][FRAGMENTS_N][4])
{
    const uint g = get_local_id(0) % 32 / 4, t = get_local_id(0) % 4;
    for (int k = 0; k < 16; k++)
        for (int i = 0; i < FRAGMENTS_M; i++)
            for (int j = 0; j < FRAGMENTS_N; j++)
                for (int e = 0; e < 4; e++)
                    sum[i][j][e] += tiles->a[top + 16 * i + e / 2 * 8 + g][k] *
                                    tiles->b[k][b_swizzle(k, left + j / 4 * 32 + 8 * t + e % 2 * 4 + j % 4)];
}
#endif

__kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
sgemm(__global const float *restrict A, __global const float *restrict B,
      __global float *restrict C, int M, int N, int K)
{
    __local struct tiles tiles[STAGES][SLICES];

    const uint warp = get_local_id(0) / 32, g = get_local_id(0) % 32 / 4, t = get_local_id(0) % 4;
    const uint top = warp / WARPS_N * WARP_M, left = warp % WARPS_N * WARP_N;
    const int2 own = (int2)(get_group_id(0) * BLOCK_N, get_group_id(1) * BLOCK_M);
    const int2 origin = max(min(own, (int2)(SGEMM_N - BLOCK_N, SGEMM_M - BLOCK_M)), (int2)0);
    __global const float *a = A + (size_t)origin.y * SGEMM_K;
    __global const float *b = B + origin.x;

    float sum[FRAGMENTS_M][FRAGMENTS_N][4] = {{{0.0f}}};
#define FETCH(stage, depth) _Pragma("unroll") for (int s = 0; s < SLICES; s++) tiles_fetch(&tiles[stage][s], a + 16 * s, b + 16 * s * SGEMM_N, depth - 16 * s); a += depth; b += depth * SGEMM_N;
    FETCH(0, FIRST_DEPTH)
    copies_commit();
#if STAGES == 3
    if (STEPS > 1) { FETCH(1, BLOCK_K) }
    copies_commit();
#endif
    int now = 0, next = STAGES - 1;
#pragma unroll 1
    for (int step = 0; step < STEPS; step++) {
        copies_wait();
        barrier(CLK_LOCAL_MEM_FENCE);
        if (step + STAGES - 1 < STEPS) { FETCH(next, BLOCK_K) }
        copies_commit();
#pragma unroll
        for (int s = 0; s < SLICES; s++)
            tiles_multiply(&tiles[now][s], top, left, sum);
        next = now;
        now = now == STAGES - 1 ? 0 : now + 1;
    }

#pragma unroll
    for (int i = 0; i < FRAGMENTS_M; i++)
#pragma unroll
        for (int j = 0; j < FRAGMENTS_N; j += 4)
#pragma unroll
            for (int e = 0; e < 4; e++) {
                const int row = origin.y + top + 16 * i + e / 2 * 8 + g;
                const int column = origin.x + left + 8 * j + 8 * t + e % 2 * 4;
                __global float *to = C + (size_t)row * SGEMM_N + column;
                if (row < own.y || row >= SGEMM_M)
                    continue;
                if (B_RUN == 4) {
                    if (column >= own.x && column < SGEMM_N)
                        *(__global float4 *)to = (float4)(sum[i][j][e], sum[i][j + 1][e], sum[i][j + 2][e], sum[i][j + 3][e]);
                } else {
#pragma unroll
                    for (int x = 0; x < 4; x++)
                        if (column + x >= own.x && column + x < SGEMM_N)
                            to[x] = sum[i][j + x][e];
                }
            }
}

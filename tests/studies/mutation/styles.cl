/* Right kernels in many styles. A line "//@ AXIS STYLE" begins text that is kept only if the kernel
 * has that style on that axis, and a line "//@" begins text that is always kept. Any choice of one
 * style for each axis is right: see generate.h. */
//@ tile small
#define T 4
//@ tile middling
#define T 8
//@ tile large
#define T 16
//@ combine alone
#define Z 1
//@ combine leader
#define Z 2
//@ combine running-total
#define Z 2
//@ combine tree
#define Z 4
//@ combine exchange-loop
#define Z 2
//@ combine exchange-union
#define Z 2
//@ combine exchange-macro
#define Z 2
//@ combine newer-atomics
#define Z 2
//@
#define ITEMS (T * T * Z)

//@ sync newer
#define barrier(flags) work_group_barrier(flags, memory_scope_work_group)
//@ sync by-version
#if __OPENCL_C_VERSION__ >= 200
#define barrier(flags) work_group_barrier(flags)
#endif
//@ sync plain
//@ plan macros
#define SGEMM_LOCAL T, T, Z
#define SGEMM_GLOBAL N, M, Z
//@ plan one-launch
SGEMM_HOST {
    SGEMM_LAUNCH(sgemm, (N, M, Z), (T, T, Z), A, B, C, M, N, K);
}
//@ plan turns-twice
__kernel void turn(__global const float *from, __global float *to, int rows, int columns)
{
    const int column = get_global_id(0), row = get_global_id(1);
    if (row < rows && column < columns)
        to[column * rows + row] = from[row * columns + column];
}

SGEMM_HOST {
    sgemm_buffer turned = SGEMM_SCRATCH(K * N);
    sgemm_buffer again = SGEMM_SCRATCH(K * N);
    SGEMM_LAUNCH(turn, (N, K), (8, 8), B, turned, K, N);
    SGEMM_LAUNCH(turn, (K, N), (8, 8), turned, again, N, K);
    SGEMM_LAUNCH(sgemm, (N, M, Z), (T, T, Z), A, again, C, M, N, K);
}
//@ plan adds-from-scratch
__kernel void add(__global const float *from, __global float *to, int count)
{
    const int i = get_global_id(0);
    if (i < count)
        to[i] += from[i];
}

SGEMM_HOST {
    sgemm_buffer product = SGEMM_SCRATCH(M * N);
    SGEMM_FILL(C, M * N, 0.0f);
    SGEMM_LAUNCH(sgemm, (N, M, Z), (T, T, Z), A, B, product, M, N, K);
    SGEMM_LAUNCH(add, (M * N), (64), product, C, M * N);
}
//@ plan picks-kernel
__kernel void whole_tiles(__global const float *A, __global const float *B, __global float *C,
                          int N, int K)
{
    const int column = get_global_id(0), row = get_global_id(1);
    float sum = 0.0f;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + column];
    C[row * N + column] = sum;
}

SGEMM_HOST {
    if (M % 8 || N % 8)
        SGEMM_LAUNCH(sgemm, (N, M, Z), (T, T, Z), A, B, C, M, N, K);
    else
        SGEMM_LAUNCH(whole_tiles, (N, M), (8, 8), A, B, C, N, K);
}
//@ load helper

inline float element(__global const float *matrix, int row, int column, int rows, int columns)
{
    return row < rows && column < columns ? matrix[row * columns + column] : 0.0f;
}
//@ multiply helper

inline float dot_of(__local const float *a, __local const float *b, int first, int depth)
{
    float sum = 0.0f;
    for (int k = first; k < depth; k += Z)
        sum = fma(a[k], b[k * T], sum);
    return sum;
}
//@ combine exchange-loop

void add_atomically(volatile __local float *total, float part)
{
    uint found = as_uint(*total), offered;
    do {
        offered = found;
        found = atomic_cmpxchg((volatile __local uint *)total, offered,
                               as_uint(as_float(offered) + part));
    } while (found != offered);
}
//@ combine exchange-union

inline void add_atomically(volatile __local float *totals, int at, float part)
{
    union { uint bits; float value; } before, after;
    do {
        before.value = totals[at];
        after.value = before.value + part;
    } while (atomic_cmpxchg((volatile __local uint *)&totals[at], before.bits, after.bits) !=
             before.bits);
}
//@ combine exchange-macro

#define ADD_ATOMICALLY(cell, part)                                                           \
    for (bool added = false; !added;) {                                                      \
        const float before = *(cell);                                                        \
        added = atomic_cmpxchg((volatile __local int *)(cell), as_int(before),               \
                               as_int(before + (part))) == as_int(before);                   \
    }
//@

__kernel void sgemm(__global const float *A, __global const float *B, __global float *C, int M,
                    int N, int K)
{
    __local float a[T * T] __attribute__((aligned(16)));
    __local float b[T * T] __attribute__((aligned(16)));
    __local float parts[ITEMS];
    __local float cells[T * T];
//@ combine newer-atomics
    __local atomic_float totals[T * T];
//@ ids by-dimension
    const int x = get_local_id(0), y = get_local_id(1), z = get_local_id(2);
    const int item = (z * T + y) * T + x;
//@ ids linear
    const int item = get_local_linear_id();
    const int x = item % T, y = item / T % T, z = item / (T * get_enqueued_local_size(1));
//@
    const int top = get_group_id(1) * T, left = get_group_id(0) * T, cell = y * T + x;
    const int height = min(T, M - top), width = min(T, N - left);
    float sum = 0.0f;
    for (int start = 0; start < K; start += T) {
        const int depth = min(T, K - start);
//@ load guarded
        if (z == 0 && y < height && x < depth)
            a[cell] = A[(top + y) * K + start + x];
        if (z == 0 && y < depth && x < width)
            b[cell] = B[(start + y) * N + left + x];
//@ load helper
        a[cell] = element(A, top + y, start + x, M, K);
        b[cell] = element(B, start + y, left + x, K, N);
//@ load leader
        if (item == 0)
            for (int k = 0; k < depth; k++) {
                for (int i = 0; i < height; i++)
                    a[i * T + k] = A[(top + i) * K + start + k];
                for (int j = 0; j < width; j++)
                    b[k * T + j] = B[(start + k) * N + left + j];
            }
//@ load group-copies
        event_t copied = 0;
        for (int i = 0; i < height; i++)
            copied = async_work_group_copy(a + i * T, A + (top + i) * K + start, depth, copied);
        for (int k = 0; k < depth; k++)
            copied = async_work_group_copy(b + k * T, B + (start + k) * N + left, width, copied);
        wait_group_events(1, &copied);
//@ load vectors
        for (int i = 4 * item; i < T * T; i += 4 * ITEMS) {
            const int down = i / T, across = i % T;
            if (down < height && across + 4 <= depth)
                *(__local float4 *)(a + i) = vload4(0, A + (top + down) * K + start + across);
            else
                for (int j = across; down < height && j < depth; j++)
                    a[down * T + j] = A[(top + down) * K + start + j];
            if (down < depth && across + 4 <= width)
                vstore4(vload4(0, B + (start + down) * N + left + across), 0, b + i);
            else
                for (int j = across; down < depth && j < width; j++)
                    b[down * T + j] = B[(start + down) * N + left + j];
        }
//@
        barrier(CLK_LOCAL_MEM_FENCE);
//@ multiply plain
        for (int k = z; k < depth; k += Z)
            sum += a[y * T + k] * b[k * T + x];
//@ multiply unrolled
#pragma unroll
        for (int k = 0; k < T; k += Z)
            if (k + z < depth)
                sum = mad(a[y * T + k + z], b[(k + z) * T + x], sum);
//@ multiply helper
        sum += dot_of(a + y * T, b + x, z, depth);
//@ multiply vectors
        for (int k = 2 * z; k < depth; k += 2 * Z) {
            if (k + 1 < depth)
                sum += dot(vload2(0, a + y * T + k), (float2)(b[k * T + x], b[(k + 1) * T + x]));
            else
                sum += a[y * T + k] * b[k * T + x];
        }
//@
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (y >= height || x >= width)
        sum = 0.0f;
//@ combine alone
    cells[cell] = sum;
//@ combine leader
    parts[item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item == 0)
        for (int i = 0; i < T * T; i++)
            cells[i] = parts[i] + parts[T * T + i];
//@ combine running-total
    __local float total;
    parts[item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < T * T; i++) {
        if (item == 0)
            total = 0.0f;
        for (int layer = 0; layer < get_local_size(2); layer++)
            if (item == 0)
                total += parts[layer * T * T + i];
        if (item == 0)
            cells[i] = total;
    }
//@ combine tree
    parts[item] = sum;
    for (int half_way = Z / 2; half_way > 0; half_way /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (z < half_way)
            parts[item] += parts[item + half_way * T * T];
    }
    if (z == 0)
        cells[cell] = parts[cell];
//@ combine exchange-loop
    cells[cell] = 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    add_atomically(cells + cell, sum);
//@ combine exchange-union
    cells[cell] = 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    add_atomically(cells, cell, sum);
//@ combine exchange-macro
    cells[cell] = 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    ADD_ATOMICALLY(cells + cell, sum)
//@ combine newer-atomics
    if (z == 0)
        atomic_init(&totals[cell], 0.0f);
    barrier(CLK_LOCAL_MEM_FENCE);
    float before = atomic_load_explicit(&totals[cell], memory_order_relaxed, memory_scope_work_group);
    while (!atomic_compare_exchange_strong(&totals[cell], &before, before + sum))
        continue;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (z == 0)
        cells[cell] = atomic_load(&totals[cell]);
//@
    barrier(CLK_LOCAL_MEM_FENCE);
//@ store guarded
    if (z == 0 && y < height && x < width)
        C[(top + y) * N + left + x] = cells[cell];
//@ store early-return
    if (z > 0 || top + y >= M)
        return;
    if (left + x >= N)
        return;
    C[(top + y) * N + left + x] = cells[cell];
//@ store row-leaders
    if (x > 0 || z > 0 || y >= height)
        return;
    int j = 0;
    for (; j + 4 <= width; j += 4)
        vstore4(vload4(0, cells + y * T + j), 0, C + (top + y) * N + left + j);
    for (; j < width; j++)
        C[(top + y) * N + left + j] = cells[y * T + j];
//@ store group-copies
    event_t stored = 0;
    for (int i = 0; i < height; i++)
        stored = async_work_group_copy(C + (top + i) * N + left, cells + i * T, width, stored);
    wait_group_events(1, &stored);
//@
}

/* CUDA's language and device functions as plain C++, read before the student's file when there is
 * no GPU. Whatever can fault is inlined, so that its site lies in the student's line. */
#pragma once

#include "launch.cuh"
#include "usual_headers.h"

#include <type_traits>

#define __CUDACC__ 1
#define __CUDA_ARCH__ 900
#define __global__
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __grid_constant__
#define __forceinline__
#define __noinline__
#define __maxnreg__(...)
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_assume(condition) ((void)0)
#define __assume(condition) ((void)0)
#define __shared__ thread_local __align__(GEMMGRADE_SHARED_SLOT)

extern "C" {
/* Being constant spares them the access hooks, and no thread ever sees them change. */
extern const struct {
    uint3 thread, block;
    dim3 block_size, grid_size;
} gemmgrade_where __asm__("gemmgrade_place") __attribute__((visibility("hidden")));
void *gemmgrade_dynamic_shared();
int gemmgrade_barrier(bool predicate);
gemmgrade_meeting gemmgrade_meet(unsigned mask, uint64_t value, int source);
void gemmgrade_sync_warp(unsigned mask);
void gemmgrade_fence();
bool gemmgrade_atomic_begin(const void *address, size_t size, gemmgrade_access kind);
void gemmgrade_atomic_end(bool watched);
void gemmgrade_copy_async(void *to, const void *from, size_t size, size_t zeros, size_t alignment);
void gemmgrade_commit_copies();
void gemmgrade_await_copies(unsigned batches_left);
}

static const uint3 &threadIdx = gemmgrade_where.thread, &blockIdx = gemmgrade_where.block;
static const dim3 &blockDim = gemmgrade_where.block_size, &gridDim = gemmgrade_where.grid_size;
static const int warpSize = 32;

namespace gemmgrade
{

/* `extern __shared__ float tile[];` is rewritten as `float (&tile)[] = dynamic_shared();`. */
struct dynamic_shared {
    template <class Array> operator Array &() const { return *(Array *)gemmgrade_dynamic_shared(); }
};

GEMMGRADE_INLINE unsigned block_threads() { return blockDim.x * blockDim.y * blockDim.z; }
GEMMGRADE_INLINE unsigned thread_rank()
{
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}
GEMMGRADE_INLINE int lane() { return thread_rank() % 32; }

/* Begins each kernel that has __launch_bounds__. */
GEMMGRADE_INLINE void launch_bounds(unsigned threads, unsigned = 0, unsigned = 0)
{
    if (threads > 0 && block_threads() > threads)
        gemmgrade_stop_here(GEMMGRADE_STOP_LAUNCH_BOUNDS, "");
}

template <class To, class From> GEMMGRADE_INLINE To same_bits(From from)
{
    union {
        uint64_t whole;
        From from;
        To to;
    } both = {0};
    both.from = from;
    return both.to;
}

template <class T> GEMMGRADE_INLINE T shuffle(unsigned mask, T value, int source)
{
    return same_bits<T>(gemmgrade_meet(mask, same_bits<uint64_t>(value), source).value);
}

/* Keeps an argument from taking part in deduction, so that it converts. */
template <class T> using converted = typename std::remove_cv<T>::type;

} // namespace gemmgrade

GEMMGRADE_INLINE void __syncthreads() { gemmgrade_barrier(false); }
GEMMGRADE_INLINE int __syncthreads_count(int predicate) { return gemmgrade_barrier(predicate); }
GEMMGRADE_INLINE int __syncthreads_or(int predicate) { return gemmgrade_barrier(predicate) > 0; }
GEMMGRADE_INLINE int __syncthreads_and(int predicate) { return gemmgrade_barrier(!predicate) == 0; }
GEMMGRADE_INLINE void __syncwarp(unsigned mask = ~0u) { gemmgrade_sync_warp(mask); }
GEMMGRADE_INLINE void __threadfence() { gemmgrade_fence(); }
GEMMGRADE_INLINE void __threadfence_system() { gemmgrade_fence(); }
inline void __threadfence_block() {}
inline void __nanosleep(unsigned) {}
inline long long clock64() { return 0; }
GEMMGRADE_INLINE void __trap() { gemmgrade_stop_here(GEMMGRADE_STOP_ASSERTION, "__trap()"); }

GEMMGRADE_INLINE unsigned __activemask() { return gemmgrade_meet(0, 0, 0).lanes; }
GEMMGRADE_INLINE unsigned __ballot_sync(unsigned mask, int predicate)
{
    return gemmgrade_meet(mask, predicate != 0, 0).ballot;
}
GEMMGRADE_INLINE int __any_sync(unsigned mask, int predicate)
{
    return __ballot_sync(mask, predicate) != 0;
}
GEMMGRADE_INLINE int __all_sync(unsigned mask, int predicate)
{
    return __ballot_sync(mask, !predicate) == 0;
}

template <class T>
GEMMGRADE_INLINE T __shfl_sync(unsigned mask, T value, int source, int width = 32)
{
    return gemmgrade::shuffle(mask, value, (gemmgrade::lane() & -width) | (source & (width - 1)));
}
template <class T>
GEMMGRADE_INLINE T __shfl_up_sync(unsigned mask, T value, unsigned by, int width = 32)
{
    unsigned lane = gemmgrade::lane();
    return gemmgrade::shuffle(mask, value, lane % width >= by % 32 ? lane - by % 32 : lane);
}
template <class T>
GEMMGRADE_INLINE T __shfl_down_sync(unsigned mask, T value, unsigned by, int width = 32)
{
    unsigned lane = gemmgrade::lane();
    return gemmgrade::shuffle(mask, value,
                              lane % width + by % 32 < (unsigned)width ? lane + by % 32 : lane);
}
template <class T>
GEMMGRADE_INLINE T __shfl_xor_sync(unsigned mask, T value, int bits, int width = 32)
{
    int lane = gemmgrade::lane(), other = lane ^ (bits & 31);
    return gemmgrade::shuffle(mask, value, other <= (lane | (width - 1)) ? other : lane);
}

#define GEMMGRADE_UPDATE(name, kind, result, ...)                        \
    template <class T> GEMMGRADE_INLINE T name(T *address, __VA_ARGS__)  \
    {                                                                    \
        bool watched = gemmgrade_atomic_begin(address, sizeof(T), kind); \
        T old = *address;                                                \
        *address = (result);                                             \
        gemmgrade_atomic_end(watched);                                   \
        return old;                                                      \
    }
#define GEMMGRADE_ATOMICS(name, result)                                                     \
    GEMMGRADE_UPDATE(name, GEMMGRADE_ATOMIC, result, gemmgrade::converted<T> value)         \
    GEMMGRADE_UPDATE(name##_block, GEMMGRADE_ATOMIC, result, gemmgrade::converted<T> value) \
    GEMMGRADE_UPDATE(name##_system, GEMMGRADE_ATOMIC, result, gemmgrade::converted<T> value)
GEMMGRADE_ATOMICS(atomicAdd, old + value);
GEMMGRADE_ATOMICS(atomicSub, old - value);
GEMMGRADE_ATOMICS(atomicExch, value);
GEMMGRADE_ATOMICS(atomicMin, value < old ? value : old);
GEMMGRADE_ATOMICS(atomicMax, value > old ? value : old);
GEMMGRADE_ATOMICS(atomicAnd, old &value);
GEMMGRADE_ATOMICS(atomicOr, old | value);
GEMMGRADE_ATOMICS(atomicXor, old ^ value);
GEMMGRADE_ATOMICS(atomicInc, old >= value ? 0 : old + 1);
GEMMGRADE_ATOMICS(atomicDec, old == 0 || old > value ? value : old - 1);
GEMMGRADE_UPDATE(atomicCAS, GEMMGRADE_COMPARE_AND_SWAP, old == expected ? value : old,
                 gemmgrade::converted<T> expected, gemmgrade::converted<T> value);

#define GEMMGRADE_LOAD(name) \
    template <class T> GEMMGRADE_INLINE T name(const T *address) { return *address; }
GEMMGRADE_LOAD(__ldg);
GEMMGRADE_LOAD(__ldca);
GEMMGRADE_LOAD(__ldcg);
GEMMGRADE_LOAD(__ldcs);
GEMMGRADE_LOAD(__ldlu);
GEMMGRADE_LOAD(__ldcv);

#define GEMMGRADE_STORE(name)                                                                \
    template <class T> GEMMGRADE_INLINE void name(T *address, gemmgrade::converted<T> value) \
    {                                                                                        \
        *address = value;                                                                    \
    }
GEMMGRADE_STORE(__stwb);
GEMMGRADE_STORE(__stcg);
GEMMGRADE_STORE(__stcs);
GEMMGRADE_STORE(__stwt);

GEMMGRADE_INLINE void __pipeline_memcpy_async(void *to, const void *from, size_t size,
                                              size_t zeros = 0)
{
    gemmgrade_copy_async(to, from, size, zeros, size);
}
GEMMGRADE_INLINE void __pipeline_commit() { gemmgrade_commit_copies(); }
GEMMGRADE_INLINE void __pipeline_wait_prior(size_t batches) { gemmgrade_await_copies(batches); }

template <class X, class Y, class Both = decltype(X() + Y())> GEMMGRADE_INLINE Both min(X x, Y y)
{
    return (Both)y < (Both)x ? y : x;
}
template <class X, class Y, class Both = decltype(X() + Y())> GEMMGRADE_INLINE Both max(X x, Y y)
{
    return (Both)y > (Both)x ? y : x;
}
inline unsigned umin(unsigned x, unsigned y) { return min(x, y); }
inline unsigned umax(unsigned x, unsigned y) { return max(x, y); }

#define __fmaf_rn(x, y, z) fmaf(x, y, z)
#define __fmaf_ieee_rn(x, y, z) fmaf(x, y, z)
#define __fma_rn(x, y, z) fma(x, y, z)
#define __expf(x) expf(x)
#define __logf(x) logf(x)
#define __log2f(x) log2f(x)
#define __powf(x, y) powf(x, y)
inline float __fadd_rn(float x, float y) { return x + y; }
inline float __fsub_rn(float x, float y) { return x - y; }
inline float __fmul_rn(float x, float y) { return x * y; }
inline float __fdiv_rn(float x, float y) { return x / y; }
inline float __fdividef(float x, float y) { return x / y; }
inline float __frcp_rn(float x) { return 1 / x; }
inline float __fsqrt_rn(float x) { return sqrtf(x); }
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
inline double __dadd_rn(double x, double y) { return x + y; }
inline double __dmul_rn(double x, double y) { return x * y; }
inline float __int2float_rn(int x) { return x; }
inline float __double2float_rn(double x) { return x; }
inline int __float2int_rn(float x) { return lrintf(x); }
inline int __float2int_rz(float x) { return x; }
inline int __float2int_ru(float x) { return ceilf(x); }
inline int __float2int_rd(float x) { return floorf(x); }
inline int __float_as_int(float x) { return gemmgrade::same_bits<int>(x); }
inline unsigned __float_as_uint(float x) { return gemmgrade::same_bits<unsigned>(x); }
inline float __int_as_float(int x) { return gemmgrade::same_bits<float>(x); }
inline float __uint_as_float(unsigned x) { return gemmgrade::same_bits<float>(x); }
inline long long __double_as_longlong(double x) { return gemmgrade::same_bits<long long>(x); }
inline double __longlong_as_double(long long x) { return gemmgrade::same_bits<double>(x); }
inline int __mul24(int x, int y) { return x * y; }
inline unsigned __umul24(unsigned x, unsigned y) { return x * y; }
inline unsigned __umulhi(unsigned x, unsigned y) { return (uint64_t)x * y >> 32; }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }

/* Cooperative groups, cuda::pipeline and cuda::barrier, for a machine with no toolkit. Only grids,
 * blocks and tiles of a warp are groups here. A split barrier is met in full at its wait. */
#pragma once

#include "device.cuh"

namespace cooperative_groups
{

struct thread_block {
    GEMMGRADE_INLINE static void sync() { __syncthreads(); }
    static unsigned thread_rank() { return gemmgrade::thread_rank(); }
    static unsigned size() { return gemmgrade::block_threads(); }
    static unsigned num_threads() { return size(); }
    static dim3 group_index() { return blockIdx; }
    static dim3 thread_index() { return threadIdx; }
    static dim3 group_dim() { return blockDim; }
    static dim3 dim_threads() { return blockDim; }
};
inline thread_block this_thread_block() { return {}; }

/* It cannot be synchronised, as that takes a cooperative launch. */
struct grid_group {
    static size_t block_rank()
    {
        return blockIdx.x + gridDim.x * (blockIdx.y + (size_t)gridDim.y * blockIdx.z);
    }
    static size_t num_blocks() { return (size_t)gridDim.x * gridDim.y * gridDim.z; }
    static size_t thread_rank()
    {
        return block_rank() * gemmgrade::block_threads() + gemmgrade::thread_rank();
    }
    static size_t size() { return num_blocks() * gemmgrade::block_threads(); }
    static size_t num_threads() { return size(); }
    GEMMGRADE_INLINE static void sync() { GEMMGRADE_NEEDS_GPU("a barrier for the whole grid"); }
};
inline grid_group this_grid() { return {}; }

template <unsigned Width, class Parent = void> struct thread_block_tile {
    static_assert(Width <= 32, "without a GPU, a tile may be at most one warp");
    static unsigned mask() { return ~0u >> (32 - Width) << (gemmgrade::lane() & -Width); }
    GEMMGRADE_INLINE static void sync() { __syncwarp(mask()); }
    static unsigned thread_rank() { return gemmgrade::lane() % Width; }
    static constexpr unsigned size() { return Width; }
    static constexpr unsigned num_threads() { return Width; }
    static unsigned meta_group_rank() { return gemmgrade::thread_rank() / Width; }
    static unsigned meta_group_size() { return (gemmgrade::block_threads() + Width - 1) / Width; }
    template <class T> GEMMGRADE_INLINE T shfl(T value, int source) const
    {
        return __shfl_sync(mask(), value, source, Width);
    }
    template <class T> GEMMGRADE_INLINE T shfl_up(T value, int by) const
    {
        return __shfl_up_sync(mask(), value, by, Width);
    }
    template <class T> GEMMGRADE_INLINE T shfl_down(T value, int by) const
    {
        return __shfl_down_sync(mask(), value, by, Width);
    }
    template <class T> GEMMGRADE_INLINE T shfl_xor(T value, int bits) const
    {
        return __shfl_xor_sync(mask(), value, bits, Width);
    }
    GEMMGRADE_INLINE int any(int predicate) const { return __any_sync(mask(), predicate); }
    GEMMGRADE_INLINE int all(int predicate) const { return __all_sync(mask(), predicate); }
};
template <unsigned Width> thread_block_tile<Width> tiled_partition(const thread_block &)
{
    return {};
}
inline thread_block_tile<1> this_thread() { return {}; }

template <class Group> GEMMGRADE_INLINE void sync(const Group &group) { group.sync(); }

template <class T> struct plus {
    T operator()(T x, T y) const { return x + y; }
};
template <class Tile, class T, class Combine>
GEMMGRADE_INLINE T reduce(const Tile &tile, T value, Combine combine)
{
    for (int bits = tile.size() / 2; bits > 0; bits /= 2)
        value = combine(value, tile.shfl_xor(value, bits));
    return value;
}

} // namespace cooperative_groups

namespace cuda
{

enum thread_scope {
    thread_scope_system,
    thread_scope_device,
    thread_scope_block,
    thread_scope_thread
};

template <size_t Alignment> struct aligned_size_t {
    size_t value;
    explicit constexpr aligned_size_t(size_t value) : value(value) {}
    constexpr operator size_t() const { return value; }
};

} // namespace cuda

namespace gemmgrade
{

template <class Size> constexpr size_t promised_alignment = 1;
template <size_t Bytes> constexpr size_t promised_alignment<cuda::aligned_size_t<Bytes>> = Bytes;

/* The threads of a group take turns at the pieces of one copy. */
template <class Group, class Size>
GEMMGRADE_INLINE void copy_together(const Group &group, void *to, const void *from, Size size)
{
    size_t bytes = size, piece = max(promised_alignment<Size>, sizeof(float));
    for (size_t at = group.thread_rank() * piece; at < bytes; at += group.size() * piece)
        gemmgrade_copy_async((char *)to + at, (const char *)from + at, min(piece, bytes - at), 0,
                             promised_alignment<Size>);
}

} // namespace gemmgrade

namespace cooperative_groups
{

template <class Group, class Size>
GEMMGRADE_INLINE void memcpy_async(const Group &group, void *to, const void *from, Size size)
{
    gemmgrade::copy_together(group, to, from, size);
    __pipeline_commit();
}
template <class Group, class T>
GEMMGRADE_INLINE void memcpy_async(const Group &group, T *to, size_t room, const T *from,
                                   size_t count)
{
    memcpy_async(group, to, from, min(room, count) * sizeof(T));
}
template <unsigned Batches, class Group> GEMMGRADE_INLINE void wait_prior(const Group &group)
{
    __pipeline_wait_prior(Batches);
    group.sync();
}
template <class Group> GEMMGRADE_INLINE void wait(const Group &group) { wait_prior<0>(group); }

} // namespace cooperative_groups

namespace cuda
{

template <thread_scope Scope, unsigned char Stages> struct pipeline_shared_state {
    char unused;
};

template <thread_scope Scope> struct pipeline {
    unsigned pending = 0; /* batches committed and not yet released */
    GEMMGRADE_INLINE void meet() const
    {
        if (Scope != thread_scope_thread)
            __syncthreads();
    }
    void producer_acquire() {}
    void producer_commit()
    {
        __pipeline_commit();
        pending++;
    }
    GEMMGRADE_INLINE void consumer_wait()
    {
        __pipeline_wait_prior(pending > 0 ? pending - 1 : 0);
        meet();
    }
    GEMMGRADE_INLINE void consumer_release()
    {
        pending -= pending > 0;
        meet();
    }
    bool quit() { return false; }
};
inline pipeline<thread_scope_thread> make_pipeline() { return {}; }
template <class Group, thread_scope Scope, unsigned char Stages>
GEMMGRADE_INLINE pipeline<Scope> make_pipeline(const Group &group,
                                               pipeline_shared_state<Scope, Stages> *)
{
    group.sync();
    return {};
}
template <unsigned char Batches> void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &)
{
    __pipeline_wait_prior(Batches);
}

template <thread_scope Scope> struct barrier {
    struct arrival_token {
    };
    char unused;
    friend void init(barrier *, ptrdiff_t) {}
    arrival_token arrive() { return {}; }
    GEMMGRADE_INLINE void wait(arrival_token &&)
    {
        __pipeline_commit();
        __pipeline_wait_prior(0);
        __syncthreads();
    }
    GEMMGRADE_INLINE void arrive_and_wait() { wait(arrive()); }
};

template <class Size, class Awaited>
GEMMGRADE_INLINE void memcpy_async(void *to, const void *from, Size size, Awaited &)
{
    gemmgrade_copy_async(to, from, size, 0, gemmgrade::promised_alignment<Size>);
}
template <class Group, class Size, class Awaited>
GEMMGRADE_INLINE void memcpy_async(const Group &group, void *to, const void *from, Size size,
                                   Awaited &)
{
    gemmgrade::copy_together(group, to, from, size);
}

namespace std
{
using namespace ::std;
}

} // namespace cuda

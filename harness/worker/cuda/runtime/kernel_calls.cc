/* What a kernel calls when it runs on a CPU: the functions behind device.cuh, and the hooks that
 * g++'s sanitizer options put at each access. It is part of host_calls.cc. */

#define EXPORTED __attribute__((visibility("default")))

struct gemmgrade_place gemmgrade_place;
static thread_local char dynamic_shared[GEMMGRADE_DYNAMIC_SHARED_MOST]
    __attribute__((aligned(GEMMGRADE_SHARED_SLOT)));

EXPORTED struct gemmgrade_place *gemmgrade_find_place() { return &gemmgrade_place; }
EXPORTED void *gemmgrade_dynamic_shared() { return dynamic_shared; }

static bool kernel_is_running() { return gemmgrade_place.running; }

static void access(const void *address, size_t size, gemmgrade_access kind, const void *site)
{
    if (gemmgrade_place.watched)
        bridge->kernel.access(address, size, kind, site);
}

/* A kernel's memcpy or memset is an access like any other. */
static bool transfer_is_in_kernel(const gemmgrade_transfer *what, const void *site)
{
    if (what->from && what->width > 0)
        access(what->from, what->width, GEMMGRADE_READ, site);
    if (what->width > 0)
        access(what->to, what->width, GEMMGRADE_WRITE, site);
    return kernel_is_running();
}

static void alignment_check(const void *address, size_t alignment, const void *site)
{
    if (kernel_is_running() && (uintptr_t)address % alignment != 0)
        bridge->kernel.stop(GEMMGRADE_STOP_MISALIGNED, "", site);
}

void gemmgrade_record_launch(const gemmgrade_launch *launch)
{
    if (kernel_is_running())
        bridge->kernel.stop(GEMMGRADE_STOP_UNRECORDABLE, "A launch from inside a kernel", SITE);
    launch_record(launch, SITE);
}

int gemmgrade_barrier(bool predicate) { return bridge->kernel.barrier(predicate, SITE); }
void gemmgrade_sync_warp(unsigned mask) { bridge->kernel.sync_warp(mask, SITE); }
void gemmgrade_fence() { bridge->kernel.fence(); }
void gemmgrade_commit_copies() { bridge->kernel.commit_copies(); }
void gemmgrade_await_copies(unsigned batches_left) { bridge->kernel.await_copies(batches_left); }

gemmgrade_meeting gemmgrade_meet(unsigned mask, uint64_t value, int source)
{
    return bridge->kernel.meet(mask, value, source, SITE);
}

/* The read and the write between these two are seen as one atomic access. */
bool gemmgrade_atomic_begin(const void *address, size_t size, gemmgrade_access kind)
{
    bool watched = gemmgrade_place.watched;
    access(address, size, kind, SITE);
    gemmgrade_place.watched = false;
    return watched;
}

void gemmgrade_atomic_end(bool watched) { gemmgrade_place.watched = watched; }

/* The bytes move at once. Only the inspector holds them to be in flight until they are awaited. */
void gemmgrade_copy_async(void *to, const void *from, size_t size, size_t zeros, size_t alignment)
{
    size_t copied = zeros < size ? size - zeros : 0;
    alignment_check(to, alignment, SITE);
    if (copied > 0) {
        alignment_check(from, alignment, SITE);
        access(from, copied, GEMMGRADE_READ, SITE);
    }
    access(to, size, GEMMGRADE_ASYNC_WRITE, SITE);
    __real_memmove(to, from, copied);
    __real_memset((char *)to + copied, 0, size - copied);
}

#define HOOK(name, size, kind) \
    void name(const void *address) { access(address, size, kind, SITE); }
#define HOOKS(size)                                         \
    HOOK(__tsan_read##size, size, GEMMGRADE_READ)           \
    HOOK(__tsan_write##size, size, GEMMGRADE_WRITE)         \
    HOOK(__tsan_unaligned_read##size, size, GEMMGRADE_READ) \
    HOOK(__tsan_unaligned_write##size, size, GEMMGRADE_WRITE)
HOOKS(1)
HOOKS(2) HOOKS(4) HOOKS(8) HOOKS(16)

    void __tsan_read_range(const void *address, size_t size)
{
    access(address, size, GEMMGRADE_READ, SITE);
}
void __tsan_write_range(const void *address, size_t size)
{
    access(address, size, GEMMGRADE_WRITE, SITE);
}
void __tsan_init() {}
void __tsan_func_entry() {}
void __tsan_func_exit() {}
void __tsan_vptr_update() {}
void __tsan_vptr_read() {}

/* Host code's std::shared_ptr, and the guards of its static variables. */
unsigned char __tsan_atomic8_load(const unsigned char *cell)
{
    return __atomic_load_n(cell, __ATOMIC_SEQ_CST);
}
int __tsan_atomic32_load(const int *cell) { return __atomic_load_n(cell, __ATOMIC_SEQ_CST); }
long __tsan_atomic64_load(const long *cell) { return __atomic_load_n(cell, __ATOMIC_SEQ_CST); }
int __tsan_atomic32_fetch_add(int *cell, int value)
{
    return __atomic_fetch_add(cell, value, __ATOMIC_SEQ_CST);
}

/* A GPU faults on a vector that is not aligned to its size. */
void __ubsan_handle_type_mismatch_v1()
{
    if (kernel_is_running())
        bridge->kernel.stop(GEMMGRADE_STOP_MISALIGNED, "", SITE);
}

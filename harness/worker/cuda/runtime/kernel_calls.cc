/* What a kernel calls when it runs on a CPU: the functions behind device.cuh and launch.cuh. It is
 * part of host_calls.cc. */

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

void *gemmgrade_variable(const void *variable, size_t bytes)
{
    return bridge->host.variable(variable, NULL, bytes, SITE);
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

#include "access_hooks.cc"

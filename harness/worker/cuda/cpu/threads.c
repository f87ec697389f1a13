/* A fortified longjmp refuses to change stacks. swapcontext would, but makes a system call. */
#undef _FORTIFY_SOURCE
#include "harness/worker/cuda/cpu/threads.h"

#include <setjmp.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <ucontext.h>

/* A GPU gives a thread at most 512 KiB. Only the pages that are touched cost anything. */
#define STACK_BYTES (576 * KIB)
#define STACK_GUARD_BYTES (64 * KIB)
#define OWN_BYTES (BLOCK_THREADS_MOST * STACK_BYTES + STACK_GUARD_BYTES)
/* Stacks whose tops were all aligned alike would share a few lines of the cache. */
#define STACK_STAGGER 320

struct thread {
    jmp_buf context;
    unsigned index[3];
    const void *site; /* where it waits */
    unsigned mask;    /* the rest is for a meeting of lanes */
    bool orders_memory;
    int source;
    uint64_t value;
    struct gemmgrade_meeting meeting;
};

/* Sets of lanes. A live lane is ready, at a meeting, or else at the block's barrier. */
struct warp {
    unsigned live, ready, meeting;
};

static struct {
    char *own; /* the stacks, and then the arguments */
    struct thread threads[BLOCK_THREADS_MOST];
    unsigned made; /* how many coroutines exist */
    jmp_buf caller;
    struct warp warps[BLOCK_WARPS_MOST];
    unsigned thread_count, warp_count, current;
    int votes, votes_counted;
    const struct cpu_launch *launch;
    struct cuda_fault *fault;
    bool abandoned;
} block;

static char *closure_place(void)
{
    return block.own + BLOCK_THREADS_MOST * STACK_BYTES;
}

bool threads_own(const char *address)
{
    return (uintptr_t)address - (uintptr_t)block.own < OWN_BYTES;
}

static void event_tell(unsigned thread, enum thread_event event, unsigned value)
{
    const struct observer *observer = block.launch->observer;
    if (observer)
        observer->event(observer->context, thread, event, value);
}

void threads_abandon(void)
{
    block.abandoned = true;
    _longjmp(block.caller, 1);
}

static unsigned lowest_lane(unsigned lanes)
{
    return (unsigned)ffs((int)lanes) - 1;
}

static void meeting_hold(unsigned warp, unsigned lanes)
{
    struct thread *threads = block.threads + warp * WARP_THREADS;
    unsigned ballot = 0;
    for (unsigned left = lanes; left; left &= left - 1)
        ballot |= threads[lowest_lane(left)].value ? left & -left : 0;
    for (unsigned left = lanes; left; left &= left - 1) {
        struct thread *thread = &threads[lowest_lane(left)];
        unsigned source = (unsigned)thread->source % WARP_THREADS;
        uint64_t value = lanes >> source & 1 ? threads[source].value : 0;
        thread->meeting = (struct gemmgrade_meeting){value, ballot, lanes};
    }
    if (threads[lowest_lane(lanes)].orders_memory)
        event_tell(warp * WARP_THREADS, WARP_SYNCS, lanes);
    block.warps[warp].meeting &= ~lanes;
    block.warps[warp].ready |= lanes;
}

/* The waiting lanes that want the same meeting as the lowest of `lanes`. */
static unsigned meeting_party(unsigned warp, unsigned lanes)
{
    const struct thread *threads = block.threads + warp * WARP_THREADS;
    const struct thread *first = &threads[lowest_lane(lanes)];
    unsigned party = 0;
    for (; lanes; lanes &= lanes - 1) {
        const struct thread *other = &threads[lowest_lane(lanes)];
        if (other->mask == first->mask && (first->mask != 0 || other->site == first->site))
            party |= lanes & -lanes;
    }
    return party;
}

/* Called once no lane of the warp can run. A lane that has ended is not waited for. */
static void meetings_hold(unsigned warp)
{
    struct warp *lanes = &block.warps[warp];
    const struct thread *threads = block.threads + warp * WARP_THREADS;
    for (unsigned left = lanes->meeting, party; left; left &= ~party) {
        party = meeting_party(warp, left);
        if ((threads[lowest_lane(party)].mask & lanes->live & ~party) == 0)
            meeting_hold(warp, party);
    }
    if (lanes->ready)
        return;
    if (block.launch->observer) {
        cuda_fault_set(block.fault, VERDICT_RACE, FINDING_DIVERGENT_BARRIER,
                       threads[lowest_lane(lanes->meeting)].site,
                       "The mask of this call names lanes of the warp that never come to it.");
        threads_abandon();
    }
    meeting_hold(warp, meeting_party(warp, lanes->meeting));
}

/* A GPU counts the warps that wait, wherever each does, but a warp's lanes must wait together. */
static void barrier_check_whole(unsigned warp)
{
    const struct thread *threads = block.threads + warp * WARP_THREADS;
    unsigned live = block.warps[warp].live;
    for (unsigned left = live; left; left &= left - 1) {
        const void *first = threads[lowest_lane(live)].site, *own = threads[lowest_lane(left)].site;
        if (own == first)
            continue;
        if (!block.fault->found) {
            cuda_fault_set(block.fault, VERDICT_RACE, FINDING_DIVERGENT_BARRIER, first,
                           "Some threads of a warp wait at this __syncthreads() while others wait "
                           "at another.");
            block.fault->sites[1] = (uintptr_t)own;
        }
        threads_abandon();
    }
}

/* Threads that have ended count as having arrived, as they do on a GPU. */
static bool barrier_open(void)
{
    bool any = false;
    for (unsigned warp = 0; warp < block.warp_count; warp++) {
        struct warp *lanes = &block.warps[warp];
        lanes->ready = lanes->live;
        any |= lanes->live != 0;
        if (block.launch->observer)
            barrier_check_whole(warp);
    }
    block.votes_counted = block.votes;
    block.votes = 0;
    if (any)
        event_tell(0, BLOCK_SYNCS, 0);
    return any;
}

/* Goes on with the next thread that can run, or returns to the caller if the block has ended. */
static _Noreturn void next_resume(unsigned warp)
{
    while (!block.warps[warp].ready) {
        if (block.warps[warp].meeting) {
            meetings_hold(warp);
            continue;
        }
        warp = (warp + 1) % block.warp_count;
        if (warp == 0 && !barrier_open())
            _longjmp(block.caller, 1);
    }
    unsigned lane = lowest_lane(block.warps[warp].ready);
    block.warps[warp].ready &= ~(1U << lane);
    block.current = warp * WARP_THREADS + lane;
    struct thread *next = &block.threads[block.current];
    memcpy(block.launch->place->thread, next->index, sizeof next->index);
    block.launch->place->watched =
        block.launch->observer && block.launch->observer->warps >> warp & 1;
    _longjmp(next->context, 1);
}

static void thread_pause(const void *site)
{
    block.threads[block.current].site = site;
    event_tell(block.current, THREAD_PAUSES, site == NULL);
    if (_setjmp(block.threads[block.current].context) == 0)
        next_resume(block.current / WARP_THREADS);
}

/* A coroutine serves the same rank in one block after another. */
static void thread_main(void)
{
    if (_setjmp(block.threads[block.made].context) == 0)
        _longjmp(block.caller, 1);
    for (;;) {
        block.launch->run(closure_place());
        block.warps[block.current / WARP_THREADS].live &= ~(1U << block.current % WARP_THREADS);
        thread_pause(NULL);
    }
}

static bool thread_make(struct error *error)
{
    ucontext_t context;
    char *stack = block.own + block.made * STACK_BYTES;
    if (mprotect(stack, STACK_GUARD_BYTES, PROT_NONE) != 0 || getcontext(&context) != 0)
        return error_errno(error, "cannot make a thread's stack");
    context.uc_stack.ss_sp = stack;
    context.uc_stack.ss_size = STACK_BYTES - block.made % 64 * STACK_STAGGER;
    context.uc_link = NULL;
    makecontext(&context, thread_main, 0);
    if (_setjmp(block.caller) == 0 && setcontext(&context) != 0)
        return error_errno(error, "cannot start a thread");
    block.made++;
    return true;
}

static bool threads_prepare(const struct cpu_launch *launch, struct error *error)
{
    const unsigned *size = launch->block;
    if (!block.own) {
        void *own = mmap(NULL, OWN_BYTES, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (own == MAP_FAILED)
            return error_errno(error, "cannot make the threads' stacks");
        block.own = own;
    }
    block.made = block.abandoned ? 0 : block.made;
    block.abandoned = false;
    block.thread_count = size[0] * size[1] * size[2];
    block.warp_count = (block.thread_count + WARP_THREADS - 1) / WARP_THREADS;
    for (unsigned i = 0; i < block.thread_count; i++) {
        unsigned index[] = {i % size[0], i / size[0] % size[1], i / size[0] / size[1]};
        memcpy(block.threads[i].index, index, sizeof index);
    }
    while (block.made < block.thread_count)
        if (!thread_make(error))
            return false;
    memcpy(closure_place(), launch->closure, sizeof launch->closure);
    return true;
}

static void block_run(uint64_t number)
{
    const unsigned *grid = block.launch->grid;
    unsigned index[] = {(unsigned)(number % grid[0]), (unsigned)(number / grid[0] % grid[1]),
                        (unsigned)(number / grid[0] / grid[1])};
    memcpy(block.launch->place->block, index, sizeof index);
    for (unsigned warp = 0; warp < block.warp_count; warp++) {
        unsigned count = MIN_OF(block.thread_count - warp * WARP_THREADS, WARP_THREADS);
        unsigned lanes = ~0U >> (WARP_THREADS - count);
        block.warps[warp] = (struct warp){.live = lanes, .ready = lanes};
    }
    block.votes = 0;
    event_tell(0, BLOCK_BEGINS, 0);
    if (_setjmp(block.caller) == 0)
        next_resume(0);
}

bool threads_run(const struct cpu_launch *launch, struct cuda_fault *fault, struct error *error)
{
    struct gemmgrade_place *place = launch->place;
    block.launch = launch;
    block.fault = fault;
    if (!threads_prepare(launch, error))
        return false;
    memcpy(place->block_size, launch->block, sizeof launch->block);
    memcpy(place->grid_size, launch->grid, sizeof launch->grid);
    place->running = true;
    uint64_t last = (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2] - 1;
    uint64_t stride = launch->blocks == BLOCKS_ALL     ? 1
                      : launch->blocks == BLOCKS_FIRST ? last + 1
                                                       : MAX_OF(last, 1);
    for (uint64_t number = 0; number <= last && !block.abandoned; number += stride)
        block_run(number);
    place->running = place->watched = false;
    return true;
}

static void access_tell(const void *address, size_t size, enum gemmgrade_access kind,
                        const void *site)
{
    const struct observer *observer = block.launch->observer;
    if (!threads_own(address))
        observer->access(observer->context, block.current, address, size, kind, site);
}

/* The observer sees an overrun of shared memory too, and can say more about it. */
static void overrun_tell(const void *address, const void *site)
{
    if (!threads_own(address))
        return;
    cuda_fault_set(block.fault, VERDICT_MEMORY_ERROR, FINDING_STRAY_WRITE, site,
                   "This index lies outside an array of the thread's own.");
    threads_abandon();
}

static int barrier_wait(bool predicate, const void *site)
{
    block.votes += predicate;
    thread_pause(site);
    return block.votes_counted;
}

static struct gemmgrade_meeting lanes_wait(unsigned mask, uint64_t value, int source,
                                           bool orders_memory, const void *site)
{
    struct thread *thread = &block.threads[block.current];
    thread->mask = mask;
    thread->value = value;
    thread->source = source;
    thread->orders_memory = orders_memory;
    block.warps[block.current / WARP_THREADS].meeting |= 1U << block.current % WARP_THREADS;
    thread_pause(site);
    return thread->meeting;
}

/* CUDA does not promise that a shuffle or a vote orders memory. */
static struct gemmgrade_meeting lanes_meet(unsigned mask, uint64_t value, int source,
                                           const void *site)
{
    return lanes_wait(mask, value, source, false, site);
}

static void warp_sync(unsigned mask, const void *site)
{
    lanes_wait(mask, 0, 0, true, site);
}

static void fence_tell(void)
{
    event_tell(block.current, THREAD_FENCES, 0);
}

static void copies_commit(void)
{
    event_tell(block.current, THREAD_COMMITS_COPIES, 0);
}

static void copies_await(unsigned batches_left)
{
    event_tell(block.current, THREAD_AWAITS_COPIES, batches_left);
}

static void kernel_stop(enum gemmgrade_stop why, const char *what, const void *site)
{
    struct cuda_fault *fault = block.fault;
    if (why == GEMMGRADE_STOP_NEEDS_GPU)
        cuda_fault_need_gpu(fault, what, site);
    else if (why == GEMMGRADE_STOP_UNDEFINED)
        cuda_fault_undefined(fault, site);
    else if (why == GEMMGRADE_STOP_MISALIGNED)
        cuda_fault_set(fault, VERDICT_MEMORY_ERROR, FINDING_MISALIGNED, site,
                       "This access is not aligned to the size of its type, and a GPU faults on "
                       "that.");
    else if (why == GEMMGRADE_STOP_LAUNCH_BOUNDS)
        cuda_fault_set(fault, VERDICT_LAUNCH_ERROR, FINDING_LAUNCH_REFUSED, site,
                       "The launch has blocks of %u threads, which is more than the kernel's "
                       "__launch_bounds__ allow.",
                       block.thread_count);
    else if (why == GEMMGRADE_STOP_UNRECORDABLE)
        cuda_fault_set(fault, VERDICT_BUILD_ERROR, FINDING_CANNOT_RECORD, site,
                       "%.80s cannot be recorded.", what);
    else
        cuda_fault_set(fault, VERDICT_CRASHED, FINDING_CRASH, site,
                       "The kernel stopped itself, at `%.200s`.", what);
    threads_abandon();
}

const struct gemmgrade_kernel_calls threads_calls = {
    .access = access_tell,
    .barrier = barrier_wait,
    .meet = lanes_meet,
    .sync_warp = warp_sync,
    .overrun = overrun_tell,
    .fence = fence_tell,
    .commit_copies = copies_commit,
    .await_copies = copies_await,
    .stop = kernel_stop,
};

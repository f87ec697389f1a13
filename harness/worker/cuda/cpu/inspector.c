#include "harness/worker/cuda/cpu/inspector.h"

#include "harness/base/text.h"

#include <stdlib.h>
#include <string.h>

#define WORD sizeof(float)
#define COPIES_IN_FLIGHT_MOST 256 /* for each thread; more are taken to arrive at once */

/* A time is a count of barriers and blocks, and 0 is never. */
struct use {
    uint32_t time;
    uint32_t site; /* from the library's base */
    uint16_t thread;
    uint8_t bytes; /* which of the word's, as bits */
    uint8_t kind;
};

struct word_history {
    struct use write, read;
};

struct copy_in_flight {
    struct word_history *words;
    uint32_t count, batch;
};

struct thread_history {
    uint32_t met[WARP_THREADS]; /* when it last passed a __syncwarp with each lane */
    uint32_t batch;
    size_t copy_count;
    struct copy_in_flight copies[COPIES_IN_FLIGHT_MOST];
};

/* A race that the thread's next move may yet excuse. A hook runs before its access, so whether a
 * write changes anything is known only later. A read may begin a loop of compare-and-swap. */
struct suspicion {
    const char *address; /* NULL if there is none */
    size_t size;
    char before[16];
    struct location location;
    struct use mine, theirs;
};

struct access_watch {
    const struct memory_map *map;
    const struct gemmgrade_place *place;
    struct cuda_fault *fault;
    bool out_of_memory;
    struct word_history *global[PLAN_BUFFERS_MOST], *shared[SHARED_SLOTS_MOST];
    uint32_t now, block_began, block_synced;
    uint32_t published; /* other blocks' accesses before this time were followed by a fence */
    bool block_fenced, block_used_atomic;
    struct suspicion suspicion;
    bool thread_ended, barrier_was_short; /* in this block: it was passed after a thread ended */
    struct cuda_fault early_return;
    struct thread_history threads[BLOCK_THREADS_MOST];
};

static const char *const verbs[] = {
    [GEMMGRADE_READ] = "reads",
    [GEMMGRADE_WRITE] = "writes",
    [GEMMGRADE_ATOMIC] = "updates",
    [GEMMGRADE_COMPARE_AND_SWAP] = "updates",
    [GEMMGRADE_ASYNC_WRITE] = "copies to",
};

static bool is_atomic(unsigned kind)
{
    return kind == GEMMGRADE_ATOMIC || kind == GEMMGRADE_COMPARE_AND_SWAP;
}

static struct short_text thread_shown(const struct access_watch *inspector, unsigned rank)
{
    const unsigned *size = inspector->place->block_size;
    struct short_text shown;
    unsigned x = rank % size[0], y = rank / size[0] % size[1], z = rank / size[0] / size[1];
    if (size[2] > 1)
        text_format(shown.text, sizeof shown.text, "(%u, %u, %u)", x, y, z);
    else if (size[1] > 1)
        text_format(shown.text, sizeof shown.text, "(%u, %u)", x, y);
    else
        text_format(shown.text, sizeof shown.text, "%u", x);
    return shown;
}

static _Noreturn void stray_report(struct access_watch *inspector, const struct location *location,
                                   unsigned thread, size_t size, enum gemmgrade_access kind,
                                   const void *site)
{
    const unsigned *block = inspector->place->block;
    /* Of a wide access, the first float that is outside. */
    ptrdiff_t offset = location->offset < 0 ? location->offset - (ptrdiff_t)(WORD - 1)
                                            : MAX_OF(location->offset, (ptrdiff_t)location->size);
    inspector->fault->found = false;
    cuda_fault_set(inspector->fault, VERDICT_MEMORY_ERROR,
                   kind == GEMMGRADE_READ ? FINDING_STRAY_READ : FINDING_STRAY_WRITE, site,
                   "Thread %s of block (%u, %u) %s element %td of %s, which has %zu floats%s.",
                   thread_shown(inspector, thread).text, block[0], block[1], verbs[kind],
                   offset / (ptrdiff_t)WORD, location->name, location->size / WORD,
                   size > WORD ? ", as part of a wider access" : "");
    threads_abandon();
}

static void race_report(struct access_watch *inspector)
{
    const struct suspicion *race = &inspector->suspicion;
    struct cuda_fault *fault = inspector->fault;
    const char *base = inspector->map->library->base;
    char cell[120];
    text_format(cell, sizeof cell, "element %td of %s", race->location.offset / (ptrdiff_t)WORD,
                race->location.name);
    struct short_text me = thread_shown(inspector, race->mine.thread);
    if (race->theirs.kind == GEMMGRADE_ASYNC_WRITE && race->theirs.time >= inspector->block_began)
        cuda_fault_set(fault, VERDICT_RACE, FINDING_DATA_RACE, base + race->mine.site,
                       "Thread %s %s %s here, before the asynchronous copy to it has been waited "
                       "for.",
                       me.text, verbs[race->mine.kind], cell);
    else if (race->theirs.time < inspector->block_began)
        cuda_fault_set(fault, VERDICT_RACE, FINDING_DATA_RACE, base + race->mine.site,
                       "One block %s %s here, and another block %s it. Blocks run in no fixed "
                       "order, and __syncthreads() does not reach between them.",
                       verbs[race->mine.kind], cell, verbs[race->theirs.kind]);
    else
        cuda_fault_set(
            fault, VERDICT_RACE, FINDING_DATA_RACE, base + race->mine.site,
            "Thread %s %s %s here, and thread %s %s it, with no __syncthreads() between.", me.text,
            verbs[race->mine.kind], cell, thread_shown(inspector, race->theirs.thread).text,
            verbs[race->theirs.kind]);
    fault->sites[1] = (uintptr_t)base + race->theirs.site;
}

static void suspicion_settle(struct access_watch *inspector)
{
    struct suspicion *suspicion = &inspector->suspicion;
    if (!suspicion->address)
        return;
    bool harmless = suspicion->mine.kind != GEMMGRADE_READ &&
                    memcmp(suspicion->before, suspicion->address, suspicion->size) == 0;
    if (!harmless && !inspector->fault->found)
        race_report(inspector);
    suspicion->address = NULL;
}

/* Between blocks, only a fence on one side and an atomic on the other give an order. */
static bool comes_before(const struct access_watch *inspector, const struct use *use,
                         unsigned thread, enum cuda_space space)
{
    if (use->time < inspector->block_began)
        return use->time == 0 || space == MEMORY_SHARED ||
               (use->time < inspector->published && inspector->block_used_atomic);
    return use->kind != GEMMGRADE_ASYNC_WRITE &&
           (use->thread == thread || use->time < inspector->block_synced ||
            (use->thread / WARP_THREADS == thread / WARP_THREADS &&
             use->time < inspector->threads[thread].met[use->thread % WARP_THREADS]));
}

/* Notes the use, and returns whether it races with `*theirs`. */
static bool word_use(const struct access_watch *inspector, struct word_history *word,
                     struct use mine, enum cuda_space space, struct use *theirs)
{
    bool after_read = comes_before(inspector, &word->read, mine.thread, space);
    bool races = word->write.bytes & mine.bytes &&
                 !comes_before(inspector, &word->write, mine.thread, space) &&
                 !(is_atomic(mine.kind) && is_atomic(word->write.kind));
    *theirs = word->write;
    if (mine.kind == GEMMGRADE_READ) {
        /* A read that is not yet in order is the more telling one to keep. */
        if (after_read)
            word->read = mine;
        return races;
    }
    word->write = mine;
    if (races || after_read || !(word->read.bytes & mine.bytes) ||
        mine.kind == GEMMGRADE_COMPARE_AND_SWAP)
        return races;
    *theirs = word->read;
    return true;
}

static struct word_history *history_of(struct access_watch *inspector,
                                       const struct location *location)
{
    struct word_history **words = location->space == MEMORY_SHARED
                                      ? &inspector->shared[location->array]
                                      : &inspector->global[location->array];
    if (!*words && !(*words = calloc(location->size / WORD + 1, sizeof **words))) {
        inspector->out_of_memory = true;
        threads_abandon();
    }
    return *words;
}

static void copy_begin(struct thread_history *thread, struct word_history *words, size_t count)
{
    if (thread->copy_count < COPIES_IN_FLIGHT_MOST)
        thread->copies[thread->copy_count++] =
            (struct copy_in_flight){words, (uint32_t)count, thread->batch};
    else
        for (size_t i = 0; i < count; i++)
            words[i].write.kind = GEMMGRADE_WRITE;
}

static void copies_arrive(struct access_watch *inspector, unsigned rank, unsigned batches_left)
{
    struct thread_history *thread = &inspector->threads[rank];
    size_t kept = 0;
    for (size_t i = 0; i < thread->copy_count; i++) {
        struct copy_in_flight copy = thread->copies[i];
        if (thread->batch - copy.batch <= batches_left) {
            thread->copies[kept++] = copy;
            continue;
        }
        for (size_t word = 0; word < copy.count; word++) {
            struct use *write = &copy.words[word].write;
            if (write->kind == GEMMGRADE_ASYNC_WRITE && write->thread == rank) {
                write->kind = GEMMGRADE_WRITE;
                write->time = inspector->now;
            }
        }
    }
    thread->copy_count = kept;
}

static void access_inspect(void *context, unsigned thread, const char *address, size_t size,
                           enum gemmgrade_access kind, const void *site)
{
    struct access_watch *inspector = context;
    struct suspicion *suspicion = &inspector->suspicion;
    struct location location = memory_locate(inspector->map, address);
    inspector->block_used_atomic |= is_atomic(kind);
    if (location.space == MEMORY_OF_LIBRARY)
        return;
    if (!location_holds(&location, size))
        stray_report(inspector, &location, thread, size, kind, site);
    if (kind == GEMMGRADE_COMPARE_AND_SWAP && suspicion->address == address &&
        suspicion->mine.kind == GEMMGRADE_READ && is_atomic(suspicion->theirs.kind))
        suspicion->address = NULL;
    if (kind != GEMMGRADE_READ)
        suspicion_settle(inspector);
    struct word_history *words = history_of(inspector, &location);
    size_t start = (size_t)location.offset, end = start + size;
    if (inspector->barrier_was_short && location.space == MEMORY_SHARED && kind == GEMMGRADE_READ &&
        words[start / WORD].write.time < inspector->block_began)
        cuda_fault_set(&inspector->early_return, VERDICT_WRONG_ANSWER, FINDING_EARLY_RETURN, site,
                       "This reads element %zu of %s, which no thread of the block has written: "
                       "some ended before the __syncthreads().",
                       start / WORD, location.name);
    struct use theirs,
        mine = {inspector->now, (uint32_t)((const char *)site - inspector->map->library->base),
                (uint16_t)thread, 0, (uint8_t)kind};
    for (size_t at = start; at < end; at = (at / WORD + 1) * WORD) {
        size_t count = MIN_OF(end - at, WORD - at % WORD);
        mine.bytes = (uint8_t)(((1U << count) - 1) << at % WORD);
        if (!word_use(inspector, &words[at / WORD], mine, location.space, &theirs) ||
            suspicion->address)
            continue;
        *suspicion =
            (struct suspicion){address + (at - start), MIN_OF(end - at, sizeof suspicion->before),
                               .location = location, mine, theirs};
        suspicion->location.offset = (ptrdiff_t)at;
        memcpy(suspicion->before, suspicion->address, suspicion->size);
    }
    if (kind == GEMMGRADE_ASYNC_WRITE)
        copy_begin(&inspector->threads[thread], words + start / WORD,
                   (end + WORD - 1) / WORD - start / WORD);
}

static void warp_sync_note(struct access_watch *inspector, unsigned first, unsigned lanes)
{
    inspector->now++;
    for (unsigned lane = 0; lane < WARP_THREADS; lane++)
        for (unsigned other = 0; lanes >> lane & 1 && other < WARP_THREADS; other++)
            if (lanes >> other & 1)
                inspector->threads[first + lane].met[other] = inspector->now;
}

static void block_begin(struct access_watch *inspector)
{
    const unsigned *size = inspector->place->block_size;
    inspector->block_began = inspector->block_synced = ++inspector->now;
    inspector->published = inspector->block_fenced ? inspector->now : inspector->published;
    inspector->block_fenced = inspector->block_used_atomic = false;
    inspector->thread_ended = inspector->barrier_was_short = false;
    for (unsigned i = 0; i < size[0] * size[1] * size[2]; i++)
        inspector->threads[i].copy_count = 0;
}

static void event_note(void *context, unsigned thread, enum thread_event event, unsigned value)
{
    struct access_watch *inspector = context;
    switch (event) {
    case THREAD_PAUSES:
        suspicion_settle(inspector);
        inspector->thread_ended |= value != 0;
        break;
    case THREAD_FENCES:
        inspector->block_fenced = true;
        break;
    case THREAD_COMMITS_COPIES:
        inspector->threads[thread].batch++;
        break;
    case THREAD_AWAITS_COPIES:
        copies_arrive(inspector, thread, value);
        break;
    case WARP_SYNCS:
        warp_sync_note(inspector, thread, value);
        break;
    case BLOCK_SYNCS:
        inspector->block_synced = ++inspector->now;
        inspector->barrier_was_short = inspector->thread_ended;
        break;
    case BLOCK_BEGINS:
        block_begin(inspector);
        break;
    }
}

bool inspector_run(struct cpu_launch *launch, const struct memory_map *map,
                   struct cuda_fault *fault, struct error *error)
{
    struct access_watch *inspector = calloc(1, sizeof *inspector);
    if (!inspector)
        return error_memory(error);
    inspector->map = map;
    inspector->place = launch->place;
    inspector->fault = fault;
    struct observer observer = {access_inspect, event_note, inspector, ~0U};
    launch->observer = &observer;
    bool ok =
        threads_run(launch, fault, error) && (!inspector->out_of_memory || error_memory(error));
    launch->observer = NULL;
    if (!fault->found)
        *fault = inspector->early_return;
    for (size_t i = 0; i < PLAN_BUFFERS_MOST; i++)
        free(inspector->global[i]);
    for (size_t i = 0; i < SHARED_SLOTS_MOST; i++)
        free(inspector->shared[i]);
    free(inspector);
    return ok;
}

#include "harness/worker/cuda/cpu/tracer.h"

#include "harness/base/file.h"
#include "harness/base/text.h"
#include "harness/profile/record_format.h"
#include "harness/worker/cuda/site_lines.h"

#include <stdlib.h>
#include <string.h>

#define TRACED_THREADS (2 * WARP_THREADS)
#define SITES_MOST 2048
#define SITE_TABLE_SIZE (4 * SITES_MOST)
#define BARRIERS_KEPT 8
#define OPENING_EVENTS_MOST 8000
#define CLOSING_EVENTS_MOST 1000
#define SHARED_ALIGNMENT 16 /* NVIDIA's compiler gives arrays this, to join their accesses */
#define COPY_AHEAD_PRODUCTS 1000
#define DRAWS_MOST 2 /* one for its work, and one to say that it is done */

/* One instruction, on one array. */
struct traced_site {
    const void *code;
    size_t array;
    bool is_in_opening;
    double made[2], kept[2]; /* by each of the two warps */
};

struct thread_trace {
    size_t count, closing_count;
    unsigned barriers, barriers_kept, draws;
    uint32_t products;                 /* guessed: one for each read of shared memory */
    size_t stored_array, stored_bytes; /* written to one buffer since it last read anything else */
    struct record_event events[OPENING_EVENTS_MOST + CLOSING_EVENTS_MOST];
};

struct block_tracer {
    const struct memory_map *map;
    unsigned last_warp;
    enum record_outcome outcome;
    size_t site_count;
    size_t held_bytes;               /* the most that any thread's `stored_bytes` has been */
    uint16_t table[SITE_TABLE_SIZE]; /* a site's index plus 1, by a hash of its code */
    struct traced_site traced[SITES_MOST];
    struct record_site sites[SITES_MOST];
    struct thread_trace threads[TRACED_THREADS];
};

static struct record_site site_describe(const struct location *location, size_t size,
                                        enum gemmgrade_access kind)
{
    bool is_shared = location->space == MEMORY_SHARED;
    struct record_site site = {
        .depends = DEPENDS_AT_RUN_TIME,
        .bytes = (uint32_t)size,
        .alignment = (uint16_t)(size == 8 || size == 16 ? size : sizeof(float)),
        .array_alignment = is_shared ? SHARED_ALIGNMENT : 0,
        .kind = kind == GEMMGRADE_READ                                     ? SITE_LOAD
                : kind == GEMMGRADE_WRITE || kind == GEMMGRADE_ASYNC_WRITE ? SITE_STORE
                                                                           : SITE_ATOMIC,
        .space = is_shared ? SITE_LOCAL : SITE_GLOBAL};
    if (!strchr(location->name, ' '))
        text_copy(site.name, sizeof site.name, location->name);
    return site;
}

/* SITES_MOST if there is no room for it. */
static size_t site_find(struct block_tracer *tracer, const void *code,
                        const struct location *location, size_t size, enum gemmgrade_access kind)
{
    size_t array = location->array * 2 + (location->space == MEMORY_SHARED);
    size_t at = (uintptr_t)code % SITE_TABLE_SIZE;
    for (; tracer->table[at]; at = (at + 1) % SITE_TABLE_SIZE) {
        const struct traced_site *known = &tracer->traced[tracer->table[at] - 1];
        if (known->code == code && known->array == array)
            return tracer->table[at] - 1U;
    }
    if (tracer->site_count == SITES_MOST)
        return SITES_MOST;
    tracer->traced[tracer->site_count] = (struct traced_site){code, .array = array};
    tracer->sites[tracer->site_count] = site_describe(location, size, kind);
    tracer->table[at] = (uint16_t)++tracer->site_count;
    return tracer->site_count - 1;
}

static bool trace_is_opening(const struct thread_trace *trace)
{
    return trace->barriers < BARRIERS_KEPT && trace->count < OPENING_EVENTS_MOST;
}

/* The hooks do not show a thread's sums. But it must have held all that it stores in one go. */
static void held_bytes_note(struct block_tracer *tracer, struct thread_trace *trace,
                            const struct location *location, size_t size, bool reads)
{
    bool is_global = location->space == MEMORY_GLOBAL;
    if (!is_global || location->array != trace->stored_array)
        trace->stored_bytes = 0;
    if (!is_global || reads)
        return;
    trace->stored_array = location->array;
    trace->stored_bytes += size;
    tracer->held_bytes = MAX_OF(tracer->held_bytes, trace->stored_bytes);
}

static _Noreturn void trace_abandon(struct block_tracer *tracer, enum record_outcome outcome)
{
    tracer->outcome = outcome;
    threads_abandon();
}

/* A block that draws its work from a counter would do every block's, as it runs here alone. */
static void draws_limit(struct block_tracer *tracer, struct thread_trace *trace,
                        const struct location *location)
{
    bool is_counter = location->space == MEMORY_OF_LIBRARY ||
                      (location->space == MEMORY_GLOBAL && location->array >= MATRIX_COUNT &&
                       location->size <= TABLE_BYTES_MOST);
    if (is_counter && ++trace->draws > DRAWS_MOST)
        trace_abandon(tracer, RECORD_TOO_LONG);
}

static void access_trace(void *context, unsigned thread, const char *address, size_t size,
                         enum gemmgrade_access kind, const void *code)
{
    struct block_tracer *tracer = context;
    struct location location = memory_locate(tracer->map, address);
    unsigned warp = thread >= WARP_THREADS;
    struct thread_trace *trace = &tracer->threads[warp * WARP_THREADS + thread % WARP_THREADS];
    if (kind == GEMMGRADE_ATOMIC)
        draws_limit(tracer, trace, &location);
    /* A small variable is constant memory or a counter, and costs next to nothing. */
    if (memory_is_of_library(tracer->map, address) && location.size <= TABLE_BYTES_MOST)
        return;
    if (!location_holds(&location, size))
        trace_abandon(tracer, RECORD_FAULT);
    size_t index = site_find(tracer, code, &location, size, kind);
    if (index == SITES_MOST)
        return;
    struct traced_site *site = &tracer->traced[index];
    bool is_shared = location.space == MEMORY_SHARED, is_opening = trace_is_opening(trace);
    trace->products += is_shared && kind == GEMMGRADE_READ;
    held_bytes_note(tracer, trace, &location, size, kind == GEMMGRADE_READ);
    site->made[warp]++;
    site->is_in_opening |= is_opening;
    if (!is_opening && (site->is_in_opening || trace->closing_count == CLOSING_EVENTS_MOST))
        return;
    site->kept[warp]++;
    trace->closing_count += !is_opening;
    trace->events[trace->count++] = (struct record_event){
        EVENT_ACCESS, is_shared ? 0 : (uint8_t)location.array, (uint16_t)index,
        (uint32_t)((size_t)location.offset +
                   (is_shared ? location.array * GEMMGRADE_SHARED_SLOT : 0)),
        /* Nobody waits at an asynchronous copy, just as if its load had been made long before. */
        trace->products + (kind == GEMMGRADE_ASYNC_WRITE ? COPY_AHEAD_PRODUCTS : 0), 1};
}

static void event_trace(void *context, unsigned thread, enum thread_event event, unsigned value)
{
    struct block_tracer *tracer = context;
    (void)thread, (void)value;
    for (size_t i = 0; event == BLOCK_SYNCS && i < TRACED_THREADS; i++) {
        struct thread_trace *trace = &tracer->threads[i];
        if (trace_is_opening(trace)) {
            trace->events[trace->count++] = (struct record_event){.kind = EVENT_BARRIER};
            trace->barriers_kept++;
        }
        trace->barriers++;
    }
}

static void thread_write(const struct block_tracer *tracer, unsigned rank, struct buffer *events)
{
    unsigned warp = rank >= WARP_THREADS;
    const struct thread_trace *trace = &tracer->threads[warp * WARP_THREADS + rank % WARP_THREADS];
    struct record_event event = {EVENT_ITEM, .value = rank, .weight = 1};
    buffer_append(events, &event, sizeof event);
    for (size_t i = 0; i < trace->count; i++) {
        event = trace->events[i];
        const struct traced_site *site = &tracer->traced[event.site];
        event.weight = event.kind == EVENT_BARRIER
                           ? (float)trace->barriers / (float)trace->barriers_kept
                           : (float)(site->made[warp] / site->kept[warp]);
        buffer_append(events, &event, sizeof event);
    }
}

static bool lines_fill(struct block_tracer *tracer, const char *library_path, struct error *error)
{
    uintptr_t offsets[SITES_MOST];
    int lines[SITES_MOST];
    for (size_t i = 0; i < tracer->site_count; i++)
        offsets[i] = (uintptr_t)tracer->traced[i].code - (uintptr_t)tracer->map->library->base;
    bool ok = site_lines_find(library_path, offsets, tracer->site_count, lines, error);
    for (size_t i = 0; ok && i < tracer->site_count; i++)
        tracer->sites[i].line = (uint32_t)lines[i];
    return ok;
}

static bool record_write(struct block_tracer *tracer, const struct cpu_launch *launch,
                         struct trace_order order, struct error *error)
{
    struct buffer events = buffer_with_cap(RECORD_BYTES_MOST), whole = events;
    unsigned count = launch->block[0] * launch->block[1] * launch->block[2];
    for (unsigned rank = 0; rank < count; rank++)
        if (rank < WARP_THREADS || rank / WARP_THREADS == tracer->last_warp)
            thread_write(tracer, rank, &events);
    struct record_launch head = {RECORD_MAGIC,
                                 tracer->outcome,
                                 .local_bytes = (uint32_t)order.shared_bytes,
                                 .private_bytes = (uint32_t)MIN_OF(tracer->held_bytes, MIB),
                                 .site_count = (uint32_t)tracer->site_count,
                                 .event_count =
                                     (uint32_t)(events.length / sizeof(struct record_event))};
    memcpy(head.group_size, launch->block, sizeof head.group_size);
    memcpy(head.group_count, launch->grid, sizeof head.group_count);
    bool ok = lines_fill(tracer, order.library_path, error) && buffer_check(&events, error);
    buffer_append(&whole, &head, sizeof head);
    buffer_append(&whole, tracer->sites, tracer->site_count * sizeof *tracer->sites);
    buffer_append(&whole, buffer_text(&events), events.length);
    ok = ok && buffer_check(&whole, error) &&
         file_write(order.record_path, whole.data, whole.length, error);
    buffer_free(&events);
    buffer_free(&whole);
    return ok;
}

bool tracer_run(struct cpu_launch *launch, const struct memory_map *map, struct trace_order order,
                struct cuda_fault *fault, struct error *error)
{
    struct block_tracer *tracer = calloc(1, sizeof *tracer);
    if (!tracer)
        return error_memory(error);
    tracer->map = map;
    tracer->last_warp = (launch->block[0] * launch->block[1] * launch->block[2] - 1) / WARP_THREADS;
    struct observer observer = {access_trace, event_trace, tracer, 1U | 1U << tracer->last_warp};
    launch->observer = &observer;
    launch->blocks = BLOCKS_FIRST;
    bool ok = threads_run(launch, fault, error) &&
              (fault->found || record_write(tracer, launch, order, error));
    launch->observer = NULL;
    free(tracer);
    return ok;
}

#include "harness/profile/requests.h"

#include "harness/base/random.h"

#include <stdlib.h>

#define WORD 4u
#define WIDEST 16u
#define ACCESS_WORDS_MOST 32u /* a longer access is a copy of a whole array */
#define REQUESTS_MOST 400000
#define NONE UINT32_MAX

/* A site's accesses so far, as a list in the order that a work-item makes them. */
struct request_link {
    uint32_t next;
    uint32_t barriers;
};

struct gathering {
    const struct recording *record;
    const struct compiled *compiled;
    struct warp_requests *requests;
    struct request_link *links; /* the head of each site's list, then one for each request */
    uint32_t *cursors;          /* for each site: the link that this work-item used last */
    int lane;
    uint32_t barriers, run, guard, batch;
    bool stored; /* to global memory, since the last load from it */
};

static unsigned words_of(const struct record_site *site)
{
    return MIN_OF((site->bytes - 1) / WORD + 1, ACCESS_WORDS_MOST);
}

static bool room_make(struct gathering *gathering, struct error *error)
{
    struct warp_requests *requests = gathering->requests;
    if (requests->count + ACCESS_WORDS_MOST <= requests->allocated)
        return true;
    if (requests->count >= REQUESTS_MOST)
        return error_input(error, "a warp makes too many different accesses");
    size_t allocated = 2 * requests->allocated + ACCESS_WORDS_MOST;
    struct warp_request *list = realloc(requests->list, allocated * sizeof *list);
    if (!list)
        return error_memory(error);
    requests->list = list;
    requests->allocated = allocated;
    return true;
}

static void words_add(struct gathering *gathering, const struct record_event *event)
{
    const struct record_site *site = &gathering->record->sites[event->site];
    for (unsigned word = 0; word < words_of(site); word++) {
        /* A word inside a vector is only as aligned as its place there. */
        unsigned place = word ? WORD * (word & -word) : WIDEST;
        unsigned aligned = MAX_OF(MIN_OF(site->alignment, place), site->array_alignment);
        gathering->requests->list[gathering->requests->count++] =
            (struct warp_request){site,
                                  .buffer = event->buffer,
                                  .bytes = WORD,
                                  .aligned = aligned,
                                  .provable = gathering->compiled->sites[event->site].alignment,
                                  .run = gathering->run,
                                  .guard = gathering->guard,
                                  .batch = gathering->batch,
                                  .products = event->products,
                                  .weight = event->weight};
    }
}

static bool access_gather(struct gathering *gathering, const struct record_event *event,
                          struct error *error)
{
    const struct record_site *site = &gathering->record->sites[event->site];
    uint32_t heads = gathering->record->launch.site_count;
    /* The compiler must allow that a store changed what the next load reads. */
    if (site->space == SITE_GLOBAL) {
        if (gathering->stored && site->kind != SITE_STORE)
            gathering->run++, gathering->batch++;
        gathering->stored = site->kind != SITE_LOAD;
    }
    struct request_link *links = gathering->links;
    uint32_t at = gathering->cursors[event->site];
    while (links[at].next != NONE && links[links[at].next].barriers < gathering->barriers)
        at = links[at].next;
    if (links[at].next == NONE || links[links[at].next].barriers > gathering->barriers) {
        if (!room_make(gathering, error))
            return false;
        uint32_t added = heads + (uint32_t)gathering->requests->count;
        links[added] = (struct request_link){links[at].next, gathering->barriers};
        links[at].next = added;
        words_add(gathering, event);
    }
    at = gathering->cursors[event->site] = links[at].next;
    for (unsigned word = 0; word < words_of(site); word++) {
        struct lanes *lanes = &gathering->requests->list[at - heads + word].lanes;
        lanes->active |= 1u << gathering->lane;
        lanes->addresses[gathering->lane] = event->value + word * WORD;
    }
    return true;
}

static bool event_gather(struct gathering *gathering, const struct record_event *event,
                         struct error *error)
{
    switch (event->kind) {
    case EVENT_ACCESS:
        return access_gather(gathering, event, error);
    case EVENT_ITEM:
        gathering->lane = (int)(event->value % WARP_LANES);
        gathering->barriers = gathering->guard = 0;
        for (uint32_t site = 0; site < gathering->record->launch.site_count; site++)
            gathering->cursors[site] = site;
        break;
    case EVENT_BARRIER:
        gathering->barriers++;
        break;
    case EVENT_TRIP: {
        unsigned unrolled = gathering->compiled->sites[event->site].unrolled;
        if (unrolled == UNROLL_WHOLLY || event->value % unrolled != 0)
            return true;
        break;
    }
    case EVENT_GUARD: /* Guarded loads are issued together, but none stands in for another. */
        gathering->guard = event->value;
        return true;
    default:
        break;
    }
    gathering->run++;
    gathering->batch++;
    return true;
}

bool requests_gather(const struct recording *record, const struct compiled *compiled,
                     struct warp_events warp, struct warp_requests *requests, struct error *error)
{
    size_t heads = record->launch.site_count;
    struct gathering gathering = {record, compiled, requests,
                                  .links = calloc(heads + 2 * (REQUESTS_MOST + ACCESS_WORDS_MOST),
                                                  sizeof(struct request_link)),
                                  .cursors = calloc(heads + 1, sizeof(uint32_t))};
    bool ok = (gathering.links && gathering.cursors) || error_memory(error);
    requests->count = 0;
    ok = ok && room_make(&gathering, error); /* so that even an empty list has an address */
    for (size_t site = 0; ok && site < heads; site++)
        gathering.links[site].next = NONE;
    for (const struct record_event *event = warp.first; ok && event < warp.end; event++)
        ok = event_gather(&gathering, event, error);
    free(gathering.links);
    free(gathering.cursors);
    return ok;
}

/* A request, with the keys that bring its repeats and its neighbours next to it. */
struct sorted {
    uint64_t
        pattern; /* equal if requests differ only by a constant added to every lane's address */
    uint32_t start;
    uint32_t address_bits; /* every bit that is set in some lane's address */
    struct warp_request *request;
};

static struct sorted sorted_make(struct warp_request *request)
{
    const struct lanes *lanes = &request->lanes;
    struct sorted sorted = {.request = request,
                            .start = lanes->addresses[__builtin_ctz(lanes->active)]};
    uint64_t place = (uint64_t)request->run << 32 | lanes->active;
    unsigned target =
        request->buffer << 16 | (unsigned)request->site->space << 8 | request->site->kind;
    sorted.pattern = random_mix(random_mix(random_mix(request->guard) + place) + target);
    for (int lane = 0; lane < WARP_LANES; lane++)
        if (lane_is_active(lanes, lane)) {
            sorted.pattern = random_mix(sorted.pattern + (lanes->addresses[lane] - sorted.start));
            sorted.address_bits |= lanes->addresses[lane];
        }
    return sorted;
}

static int sorted_compare(const void *left, const void *right)
{
    const struct sorted *a = left, *b = right;
    if (a->pattern != b->pattern)
        return a->pattern < b->pattern ? -1 : 1;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->request > b->request) - (a->request < b->request);
}

/* Whether the `bytes` from `first` on can be one request. */
static bool can_join(const struct sorted *first, size_t left, unsigned bytes,
                     unsigned local_alignment)
{
    const struct warp_request *request = first->request;
    unsigned assumed = request->site->space == SITE_LOCAL ? local_alignment : 0;
    size_t last = bytes / WORD - 1;
    return MAX_OF(request->aligned, assumed) >= bytes && request->provable >= bytes &&
           first->address_bits % bytes == 0 && last < left &&
           first[last].pattern == first->pattern &&
           first[last].start == first->start + bytes - WORD;
}

bool requests_join(struct warp_requests *requests, unsigned local_alignment, struct error *error)
{
    struct sorted *sorted = calloc(requests->count + 1, sizeof *sorted);
    if (!sorted)
        return error_memory(error);
    for (size_t i = 0; i < requests->count; i++) {
        sorted[i] = sorted_make(&requests->list[i]);
        requests->list[i].bytes = 0;
    }
    qsort(sorted, requests->count, sizeof *sorted, sorted_compare);
    size_t count = 0;
    for (size_t i = 0; i < requests->count; i++)
        if (count == 0 || sorted[i].pattern != sorted[count - 1].pattern ||
            sorted[i].start != sorted[count - 1].start)
            sorted[count++] = sorted[i];
    for (size_t i = 0; i < count;) {
        unsigned bytes = WIDEST;
        while (bytes > WORD && !can_join(&sorted[i], count - i, bytes, local_alignment))
            bytes /= 2;
        sorted[i].request->bytes = bytes;
        i += bytes / WORD;
    }
    free(sorted);
    return true;
}

void requests_free(struct warp_requests *requests)
{
    free(requests->list);
    *requests = (struct warp_requests){0};
}

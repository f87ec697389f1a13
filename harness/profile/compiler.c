#include "harness/profile/compiler.h"

#include "harness/profile/banks.h"

#include <math.h>
#include <stdlib.h>

/* In instructions: a loop of known length is unrolled wholly up to the first size. Any other is
 * unrolled as far as the second allows. */
#define WHOLLY_SIZE 200
#define PARTLY_SIZE 100
#define UNKNOWN_TRIPS_MOST 256 /* no more of an array would fit in the registers */
#define GLOBAL_ACCESS_SIZE 3
#define TINY_ARRAY_BYTES 16
#define ARRAYS_MOST 256
#define DEPTH_MOST 63

static void runs_count(const struct recording *record, struct compiled_site *sites)
{
    for (size_t i = 0; i < record->launch.event_count; i++) {
        const struct record_event *event = &record->events[i];
        if (event->kind != EVENT_TOTAL)
            continue;
        struct compiled_site *site = &sites[event->site];
        site->runs = fmax(site->runs, event->weight);
        site->entries = fmax(site->entries, event->value);
    }
}

/* An address that is aligned in one warp only is aligned by chance. */
static bool alignments_find(const struct recording *record, struct compiled_site *sites)
{
    struct first_access {
        uint32_t item, address, differences; /* items are counted from 1 */
    } *firsts = calloc(record->launch.site_count + 1, sizeof *firsts);
    uint32_t item = 0;
    for (size_t i = 0; firsts && i < record->launch.event_count; i++) {
        const struct record_event *event = &record->events[i];
        item += event->kind == EVENT_ITEM;
        if (event->kind != EVENT_ACCESS || firsts[event->site].item == item)
            continue;
        struct first_access *first = &firsts[event->site];
        first->differences |= first->item ? event->value - first->address : LINE_BYTES;
        first->item = item;
        first->address = event->value;
        sites[event->site].alignment = first->differences & -first->differences;
    }
    bool ok = firsts != NULL;
    free(firsts);
    return ok;
}

static double trips_of(const struct compiled_site *loop)
{
    return loop->runs / fmax(loop->entries, 1);
}

static bool is_private(const struct record_site *site)
{
    return site_is_access(site) && site->space == SITE_PRIVATE;
}

/* Goes outwards through the loops around a site whose counters it depends on, and gives each one's
 * site plus 1, and then 0. Start with the site's own `loop`. */
static unsigned loop_depended_on(const struct recording *record, const struct compiled_site *sites,
                                 const struct record_site *site, unsigned loop)
{
    while (loop && !(site->depends >> sites[loop - 1].depth & 1))
        loop = record->sites[loop - 1].loop;
    return loop;
}

#define EACH_LOOP_DEPENDED_ON(outer, site)                                               \
    for (unsigned(outer) = loop_depended_on(record, sites, site, (site)->loop); (outer); \
         (outer) = loop_depended_on(record, sites, site, record->sites[(outer)-1].loop))

/* An array stays in registers only if every index becomes a constant. To that end the compiler
 * unrolls a loop that runs along the array, even a short one whose length it does not know. */
static void spills_find(const struct recording *record, struct compiled_site *sites)
{
    const struct record_site *end = record->sites + record->launch.site_count;
    bool spilled[ARRAYS_MOST] = {false};
    for (const struct record_site *site = record->sites; site < end; site++) {
        if (!is_private(site))
            continue;
        spilled[site->array] |= (site->depends & DEPENDS_AT_RUN_TIME) != 0;
        EACH_LOOP_DEPENDED_ON (loop, site) {
            const struct record_site *around = &record->sites[loop - 1];
            double most = site->bytes / 2.0;
            if (around->depends & DEPENDS_AT_RUN_TIME)
                most = fmin(most, UNKNOWN_TRIPS_MOST);
            spilled[site->array] |= around->unroll == 1 || trips_of(&sites[loop - 1]) > most;
        }
    }
    for (const struct record_site *site = record->sites; site < end; site++) {
        if (is_private(site) && spilled[site->array] && site->bytes <= TINY_ARRAY_BYTES)
            sites[site - record->sites].selects = true;
        else if (is_private(site) && spilled[site->array])
            sites[site - record->sites].spills = true;
        else if (is_private(site))
            EACH_LOOP_DEPENDED_ON (loop, site) {
                sites[loop - 1].runs_along_array = true;
            }
    }
}

static unsigned unrolling_choose(const struct record_site *loop, const struct compiled_site *seen)
{
    bool known = !(loop->depends & DEPENDS_AT_RUN_TIME);
    if (loop->unroll && (known || loop->unroll != UNROLL_WHOLLY))
        return loop->unroll;
    if (seen->runs_along_array)
        return UNROLL_WHOLLY;
    if (seen->holds_loop)
        return 1;
    if (known && seen->size / fmax(seen->entries, 1) <= WHOLLY_SIZE)
        return UNROLL_WHOLLY;
    unsigned factor = known || seen->multiplies ? 8 : 4;
    while (factor > 1 && factor * seen->size / fmax(seen->runs, 1) > PARTLY_SIZE)
        factor /= 2;
    return factor;
}

static double size_of(const struct record_site *site, const struct compiled_site *seen)
{
    if (site->kind == SITE_LOOP)
        return seen->size;
    if (is_private(site))
        return 0;
    return seen->runs *
           (site_is_access(site) && site->space == SITE_GLOBAL ? GLOBAL_ACCESS_SIZE : 1);
}

/* A loop's contents come after it, so going backwards meets the inner loops first. */
static void loops_unroll(const struct recording *record, struct compiled_site *sites)
{
    for (size_t i = record->launch.site_count; i-- > 0;) {
        const struct record_site *site = &record->sites[i];
        bool stays = false;
        if (site->kind == SITE_LOOP) {
            sites[i].unrolled = unrolling_choose(site, &sites[i]);
            stays = sites[i].unrolled != UNROLL_WHOLLY;
        }
        if (!site->loop)
            continue;
        struct compiled_site *outer = &sites[site->loop - 1];
        outer->size += size_of(site, &sites[i]);
        outer->holds_loop |= stays || sites[i].holds_loop;
        outer->multiplies |=
            sites[i].multiplies || site->kind == SITE_FMA || site->kind == SITE_MULTIPLY;
    }
}

static double kept_floats_count(const struct recording *record, const struct compiled_site *sites)
{
    double arrays[ARRAYS_MOST] = {0}, bytes = 0;
    for (size_t i = 0; i < record->launch.site_count; i++) {
        const struct record_site *site = &record->sites[i];
        if (site->kind == SITE_LOOP && sites[i].multiplies)
            bytes = fmax(bytes, site->bytes);
        if (is_private(site) && !sites[i].spills && site->loop && sites[site->loop - 1].multiplies)
            arrays[site->array] = fmax(arrays[site->array], site->bytes);
    }
    for (size_t i = 0; i < ARRAYS_MOST; i++)
        bytes += arrays[i];
    return (bytes + record->launch.private_bytes) / sizeof(float);
}

bool compiled_make(const struct recording *record, struct compiled *compiled, struct error *error)
{
    struct compiled_site *sites = calloc(record->launch.site_count + 1, sizeof *sites);
    *compiled = (struct compiled){.sites = sites};
    if (!sites || !alignments_find(record, sites))
        return error_memory(error);
    for (size_t i = 0; i < record->launch.site_count; i++) {
        unsigned loop = record->sites[i].loop;
        sites[i].depth = loop ? sites[loop - 1].depth + 1 : 0;
        if (sites[i].depth >= DEPTH_MOST)
            return error_input(error, "the loops lie too deep in each other");
    }
    runs_count(record, sites);
    spills_find(record, sites);
    loops_unroll(record, sites);
    for (size_t i = 0; i < record->launch.site_count; i++) {
        sites[i].vanishes = !(record->sites[i].depends & DEPENDS_AT_RUN_TIME);
        EACH_LOOP_DEPENDED_ON (loop, &record->sites[i]) {
            sites[i].vanishes &= sites[loop - 1].unrolled == UNROLL_WHOLLY;
        }
    }
    compiled->kept_floats = kept_floats_count(record, sites);
    return true;
}

void compiled_free(struct compiled *compiled)
{
    free(compiled->sites);
    compiled->sites = NULL;
}

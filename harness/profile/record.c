#include "harness/profile/record.h"

#include "harness/base/text.h"

#include <stdlib.h>
#include <string.h>

#define GROUP_SIZE_MOST 65536
#define WEIGHT_MOST 1e15f

double record_group_size(const struct recording *record)
{
    const uint32_t *size = record->launch.group_size;
    return (double)size[0] * size[1] * size[2];
}

static bool launch_is_valid(const struct recording *record)
{
    const struct record_launch *launch = &record->launch;
    return memcmp(launch->magic, RECORD_MAGIC, sizeof launch->magic) == 0 &&
           launch->outcome <= RECORD_FAULT && launch->site_count <= RECORD_SITES_MOST &&
           record_group_size(record) >= 1 && record_group_size(record) <= GROUP_SIZE_MOST &&
           launch->group_count[0] && launch->group_count[1] && launch->group_count[2];
}

static bool site_is_valid(const struct recording *record, size_t index)
{
    const struct record_site *site = &record->sites[index];
    return site->kind < SITE_KINDS && site->space < SITE_SPACES && site->line <= INT32_MAX &&
           site->loop <= index && (!site->loop || record->sites[site->loop - 1].kind == SITE_LOOP);
}

static bool event_is_valid(const struct recording *record, const struct record_event *event)
{
    const struct record_site *site =
        event->site < record->launch.site_count ? &record->sites[event->site] : NULL;
    if (!(event->weight >= 0 && event->weight <= WEIGHT_MOST))
        return false;
    switch (event->kind) {
    case EVENT_ITEM:
        return event->value < record_group_size(record);
    case EVENT_ACCESS:
        return site && site_is_access(site) && site->space != SITE_PRIVATE && site->bytes > 0;
    case EVENT_TRIP:
        return site && site->kind == SITE_LOOP;
    case EVENT_TOTAL:
        return site != NULL;
    default:
        return event->kind < EVENT_KINDS;
    }
}

static bool damage_report(struct error *error)
{
    return error_input(error, "the simulator's record is damaged");
}

bool record_read(const char *bytes, size_t count, struct recording *record, struct error *error)
{
    *record = (struct recording){0};
    if (count > RECORD_BYTES_MOST || count < sizeof record->launch)
        return damage_report(error);
    memcpy(&record->launch, bytes, sizeof record->launch);
    bytes += sizeof record->launch;
    size_t site_bytes = record->launch.site_count * sizeof *record->sites;
    size_t event_bytes = record->launch.event_count * sizeof *record->events;
    if (!launch_is_valid(record) || count - sizeof record->launch != site_bytes + event_bytes)
        return damage_report(error);
    record->sites = malloc(site_bytes + 1);
    record->events = malloc(event_bytes + 1);
    if (!record->sites || !record->events)
        return error_memory(error);
    memcpy(record->sites, bytes, site_bytes);
    memcpy(record->events, bytes + site_bytes, event_bytes);

    for (size_t i = 0; i < record->launch.site_count; i++) {
        record->sites[i].name[RECORD_NAME_SIZE - 1] = '\0';
        text_make_safe_line(record->sites[i].name);
        if (!site_is_valid(record, i))
            return damage_report(error);
    }
    for (size_t i = 0; i < record->launch.event_count; i++)
        if (!event_is_valid(record, &record->events[i]) ||
            (i == 0 && record->events[i].kind != EVENT_ITEM))
            return damage_report(error);
    return true;
}

void record_free(struct recording *record)
{
    free(record->sites);
    free(record->events);
    *record = (struct recording){0};
}

#include "grader/roll/student.h"

size_t attempt_choose(const struct attempt_stamp *stamps, size_t count, int64_t cutoff)
{
    size_t best = count;
    for (size_t i = 0; i < count; i++) {
        if (cutoff != TIME_NONE && stamps[i].time > cutoff)
            continue;
        if (best == count || stamps[i].holds > stamps[best].holds ||
            (stamps[i].holds == stamps[best].holds && stamps[i].time >= stamps[best].time))
            best = i;
    }
    return best;
}

/* The assignment's zone may have been edited since the download was read. */
static int64_t attempt_time(const struct attempt *attempt, const char *zone)
{
    struct error unreadable; /* intake has noted that */
    int64_t time = TIME_NONE;
    return attempt->clock && date_parse(attempt->clock, &(struct date_rules){.zone = zone}, &time,
                                        &unreadable)
               ? time
               : attempt->time;
}

struct attempt *member_latest(const struct member *member, const char *zone)
{
    struct attempt *const *attempts = (struct attempt *const *)member->attempts->pdata;
    guint latest = member->attempts->len - 1;
    for (guint i = latest; i > 0 && attempts[latest]->time != TIME_NONE; i--)
        if (attempt_time(attempts[i - 1], zone) > attempt_time(attempts[latest], zone))
            latest = i - 1;
    return attempts[latest];
}

static struct attempt_stamp *member_stamps(const struct member *member, const char *zone)
{
    struct attempt_stamp *stamps = g_new0(struct attempt_stamp, member->attempts->len);
    const struct attempt *latest = member_latest(member, zone);
    int64_t latest_time =
        member->listed_time != TIME_NONE ? member->listed_time : attempt_time(latest, zone);
    for (guint i = 0; i < member->attempts->len; i++) {
        const struct attempt *attempt = member->attempts->pdata[i];
        int64_t time = attempt == latest ? latest_time : attempt_time(attempt, zone);
        enum holding if_ready = *attempt->problem ? HOLDS_SKELETON : HOLDS_KERNEL;
        /* None is later than the latest; so if that has no time, their order alone decides. */
        stamps[i] = (struct attempt_stamp){
            MIN_OF(time, latest_time), attempt->state == ATTEMPT_READY ? if_ready : HOLDS_NOTHING};
    }
    return stamps;
}

static void later_attempts_note(struct member *member, const struct attempt_stamp *stamps,
                                size_t chosen, int64_t closing)
{
    for (size_t i = 0; i < member->attempts->len; i++) {
        const struct attempt *other = member->attempts->pdata[i];
        if (stamps[i].time < stamps[chosen].time ||
            (stamps[i].time == stamps[chosen].time && i <= chosen))
            continue;
        bool too_late = closing != TIME_NONE && stamps[i].time > closing;
        g_string_append_printf(member->notes, "Passed over a later attempt: %s.\n",
                               too_late ? "it came after the cut-off" : other->problem);
        member->doubtful |= !too_late;
    }
}

/* A newer download with the old list of times would pass late work as on time. */
static bool listed_time_is_stale(const struct member *member)
{
    for (guint i = 0; member->listed_time != TIME_NONE && i < member->attempts->len; i++) {
        const struct attempt *other = member->attempts->pdata[i];
        if (!other->clock && other->time == member->listed_time &&
            member->submitted == other->time && !hash_equal(other->source, member->chosen->source))
            return true;
    }
    return false;
}

void member_choose(struct member *member, const struct late_rule *rule)
{
    size_t count = member->attempts->len;
    struct attempt_stamp *stamps = member_stamps(member, rule->zone);
    size_t chosen = attempt_choose(stamps, count, late_rule_closing(rule));
    /* Work that came too late is still measured, so that an extension needs no second run. */
    if (chosen == count)
        chosen = attempt_choose(stamps, count, TIME_NONE);
    member->chosen = member->attempts->pdata[chosen];
    member->submitted = stamps[chosen].time;
    g_string_append(member->notes, member->chosen->notes);
    if (listed_time_is_stale(member))
        g_string_append(member->notes,
                        "The file has changed, but its listed time has not: give newer times.\n");
    member->doubtful = member->notes->len > 0;
    if (count > 1) {
        g_string_append_printf(member->notes, "Of %zu attempts, %s counts.\n", count,
                               member->chosen->origin);
        member->doubtful |= member->submitted == TIME_NONE;
        later_attempts_note(member, stamps, chosen, late_rule_closing(rule));
    }
    g_free(stamps);
}

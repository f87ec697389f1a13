#include "grader/roll/student.h"

#include "grader/roll/counting.h"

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

struct attempt *student_latest(const struct student *student, const char *zone)
{
    struct attempt *const *attempts = (struct attempt *const *)student->attempts->pdata;
    guint latest = student->attempts->len - 1;
    for (guint i = latest; i > 0 && attempts[latest]->time != TIME_NONE; i--)
        if (attempt_time(attempts[i - 1], zone) > attempt_time(attempts[latest], zone))
            latest = i - 1;
    return attempts[latest];
}

static struct attempt_facts *student_stamps(const struct student *student, const char *zone)
{
    struct attempt_facts *stamps = g_new0(struct attempt_facts, student->attempts->len);
    const struct attempt *latest = student_latest(student, zone);
    int64_t latest_time =
        student->listed_time != TIME_NONE ? student->listed_time : attempt_time(latest, zone);
    for (guint i = 0; i < student->attempts->len; i++) {
        const struct attempt *attempt = student->attempts->pdata[i];
        int64_t time = attempt == latest ? latest_time : attempt_time(attempt, zone);
        enum holding if_ready = *attempt->problem ? HOLDS_SKELETON : HOLDS_KERNEL;
        /* None is later than the latest; so if that has no time, their order alone decides. */
        stamps[i] = (struct attempt_facts){
            MIN_OF(time, latest_time), attempt->state == ATTEMPT_READY ? if_ready : HOLDS_NOTHING,
            false, 0};
    }
    return stamps;
}

static void later_attempts_note(struct student *student, const struct attempt_facts *stamps,
                                size_t chosen, int64_t closing)
{
    for (size_t i = 0; i < student->attempts->len; i++) {
        const struct attempt *other = student->attempts->pdata[i];
        if (stamps[i].time < stamps[chosen].time ||
            (stamps[i].time == stamps[chosen].time && i <= chosen))
            continue;
        bool too_late = closing != TIME_NONE && stamps[i].time > closing;
        g_string_append_printf(student->notes, "Passed over a later attempt: %s.\n",
                               too_late ? "it came after the cut-off" : other->problem);
        student->doubtful |= !too_late;
    }
}

/* A newer download with the old list of times would pass late work as on time. */
static bool listed_time_is_stale(const struct student *student)
{
    for (guint i = 0; student->listed_time != TIME_NONE && i < student->attempts->len; i++) {
        const struct attempt *other = student->attempts->pdata[i];
        if (!other->clock && other->time == student->listed_time &&
            student->submitted == other->time &&
            !hash_equal(other->source, student->chosen->source))
            return true;
    }
    return false;
}

void student_choose(struct student *student, const struct late_rule *rule)
{
    size_t count = student->attempts->len;
    struct attempt_facts *stamps = student_stamps(student, rule->zone);
    size_t chosen = attempt_choose(stamps, count, KEEP_LATEST, late_rule_closing(rule));
    /* Work that came too late is still measured, so that an extension needs no second run. */
    if (chosen == count)
        chosen = attempt_choose(stamps, count, KEEP_LATEST, TIME_NONE);
    student->chosen = student->attempts->pdata[chosen];
    student->submitted = stamps[chosen].time;
    g_string_append(student->notes, student->chosen->notes);
    if (listed_time_is_stale(student))
        g_string_append(student->notes,
                        "The file has changed, but its listed time has not: give newer times.\n");
    student->doubtful = student->notes->len > 0;
    if (count > 1) {
        g_string_append_printf(student->notes, "Of %zu attempts, %s counts.\n", count,
                               student->chosen->origin);
        student->doubtful |= student->submitted == TIME_NONE;
        later_attempts_note(student, stamps, chosen, late_rule_closing(rule));
    }
    g_free(stamps);
}

#include "grader/roll/student.h"

#include <math.h>
#include <string.h>

/* The assignment's zone may have been edited since the download was read. */
static int64_t attempt_time(const struct attempt *attempt, const char *zone)
{
    int64_t time = attempt->clock ? date_of_clock(attempt->clock, zone) : TIME_NONE;
    return time != TIME_NONE ? time : attempt->time;
}

static enum attempt_content attempt_holds(const struct attempt *attempt)
{
    if (attempt_state_of(attempt) != ATTEMPT_READY)
        return HOLDS_NOTHING;
    return *attempt_problem(attempt) ? HOLDS_SKELETON : HOLDS_KERNEL;
}

void student_take_attempt(struct student *student, struct attempt *attempt, const char *zone)
{
    struct dated_attempt dated = {.attempt = attempt,
                                  .facts = {attempt_time(attempt, zone), attempt_holds(attempt),
                                            attempt->decision.kind == DECISION_CHOSEN, NAN}};
    g_array_append_val(student->attempts, dated);
}

const struct dated_attempt *student_attempt(const struct student *student, size_t place)
{
    return &g_array_index(student->attempts, struct dated_attempt, place);
}

/* The server's clock dates an attempt that came through the queue, whatever a sheet lists. */
static bool attempt_is_downloaded(const struct attempt *attempt)
{
    return !attempt->job[0];
}

const struct dated_attempt *student_latest(const struct student *student)
{
    const struct dated_attempt *latest = NULL;
    for (guint i = student->attempts->len; i-- > 0;) {
        const struct dated_attempt *next = student_attempt(student, i);
        if (attempt_is_downloaded(next->attempt) &&
            (!latest || next->facts.time > latest->facts.time))
            latest = next;
        if (latest && latest->attempt->time == TIME_NONE)
            break;
    }
    return latest;
}

/* A newer download with the old list of times would pass late work as on time. */
static bool listed_time_is_stale(const struct student *student, const struct attempt *latest)
{
    for (guint i = 0; student->listed_time != TIME_NONE && i < student->attempts->len; i++) {
        const struct attempt *other = student_attempt(student, i)->attempt;
        if (!other->clock && other->time == student->listed_time &&
            !hash_equal(other->source, latest->source))
            return true;
    }
    return false;
}

/* Judges one of the student's attempts from a download by the latest of those, and its listed time.
 */
static void attempt_date(const struct student *student, const struct dated_attempt *latest,
                         struct dated_attempt *dated)
{
    int64_t latest_time =
        student->listed_time != TIME_NONE ? student->listed_time : latest->facts.time;
    if (dated->attempt == latest->attempt) {
        dated->facts.time = latest_time;
        dated->time_is_stale = listed_time_is_stale(student, latest->attempt);
        return;
    }
    /* An attempt with no time must not escape the late rule, unless the site tells by its LATE
     * marks that it was on time. */
    dated->time_is_bound = dated->facts.time == TIME_NONE && latest_time != TIME_NONE &&
                           (dated->attempt->marked_late || !latest->attempt->marked_late);
    /* None is later than the latest; so if that has no time, their order alone decides. */
    dated->facts.time = dated->time_is_bound ? latest_time : MIN_OF(dated->facts.time, latest_time);
}

void student_date_attempts(const struct student *student, GArray *history)
{
    const struct dated_attempt *latest = student_latest(student);
    for (guint i = 0; i < student->attempts->len; i++) {
        struct dated_attempt dated = *student_attempt(student, i);
        if (latest && attempt_is_downloaded(dated.attempt))
            attempt_date(student, latest, &dated);
        if (dated.attempt->decision.kind != DECISION_WITHDRAWN)
            g_array_append_val(history, dated);
    }
}

static const struct dated_attempt *history_at(const struct student *student, size_t place)
{
    return &g_array_index(student->history, struct dated_attempt, place);
}

void student_choose(struct student *student, enum board_keep counts)
{
    struct attempt_facts *facts = g_new(struct attempt_facts, student->history->len + 1);
    size_t *places = g_new(size_t, student->history->len + 1);
    size_t count = 0;
    for (size_t i = 0; i < student->history->len; i++)
        if (!history_at(student, i)->attempt->practice) {
            facts[count] = history_at(student, i)->facts;
            places[count++] = i;
        }
    size_t chosen = attempt_choose(facts, count, counts, late_rule_closing(&student->rule));
    if (chosen == count)
        chosen = attempt_choose(facts, count, KEEP_LATEST, TIME_NONE);
    student->chosen = count > 0 ? history_at(student, places[chosen]) : NULL;
    g_free(places);
    g_free(facts);
    student->late = lateness_of(&student->rule, student_submitted(student));
}

int64_t student_submitted(const struct student *student)
{
    return student->chosen ? student->chosen->facts.time : TIME_NONE;
}

/* Returns whether one was passed over for a reason that staff should look at. */
static bool others_explain(const struct student *student, enum board_keep counts, GString *notes)
{
    const struct dated_attempt *chosen = student->chosen;
    bool doubtful = false;
    for (size_t i = 0; i < student->history->len; i++) {
        const struct dated_attempt *other = history_at(student, i);
        if (other <= chosen || other->attempt->practice)
            continue;
        bool too_late = lateness_of(&student->rule, other->facts.time).past_cutoff;
        if (!too_late && counts == KEEP_BEST && other->facts.holds == HOLDS_KERNEL)
            continue;
        g_string_append_printf(notes, "Passed over a later attempt: %s.\n",
                               too_late ? "it came after the cut-off"
                                        : attempt_problem(other->attempt));
        doubtful |= !too_late;
    }
    return doubtful;
}

bool student_explain(const struct student *student, enum board_keep counts, GString *notes)
{
    const struct dated_attempt *chosen = student->chosen;
    size_t known = notes->len;
    g_string_append(notes, student->notes->str);
    if (!chosen)
        return notes->len > known;
    g_string_append(notes, chosen->attempt->notes);
    if (chosen->time_is_stale)
        g_string_append(notes,
                        "The file has changed, but its listed time has not: give newer times.\n");
    if (chosen->time_is_bound && student->late.fraction > 0)
        g_string_append(notes, "It has no time of its own, so that of a later attempt is taken.\n");
    bool doubtful = notes->len > known;
    size_t count = 0;
    bool order_is_guessed = false;
    for (size_t i = 0; i < student->history->len; i++) {
        const struct dated_attempt *next = history_at(student, i);
        count += !next->attempt->practice;
        /* Downloads show the order of one student's attempts, but not of two students'. */
        order_is_guessed |= next->facts.time == TIME_NONE && next != chosen &&
                            (chosen->facts.time == TIME_NONE ||
                             strcmp(next->attempt->id, chosen->attempt->id) != 0 ||
                             !attempt_is_downloaded(chosen->attempt));
    }
    if (count < 2)
        return doubtful;
    g_string_append_printf(notes, "Of %zu attempts, %s counts%s.\n", count, chosen->attempt->origin,
                           chosen->facts.staff_chose ? ", by staff's choice" : "");
    if (chosen->facts.staff_chose)
        return doubtful;
    return others_explain(student, counts, notes) || doubtful ||
           (order_is_guessed && counts == KEEP_LATEST);
}

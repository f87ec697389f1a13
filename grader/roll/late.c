#include "grader/roll/late.h"

#include <math.h>

bool late_rule_read(const struct late_policy *policy, struct late_rule *rule, struct error *error)
{
    rule->grace_seconds = llround(policy->grace_minutes * 60);
    rule->penalty_per_day = policy->penalty_per_day;
    rule->zone = policy->time_zone;
    if (!zone_check(policy->time_zone, error))
        return error_context(error, "late.time_zone");
    if (!date_parse_deadline(policy->due, policy->time_zone, &rule->due, error))
        return error_context(error, "late.due");
    if (!date_parse_deadline(policy->cutoff, policy->time_zone, &rule->cutoff, error))
        return error_context(error, "late.cutoff");
    if (rule->cutoff != TIME_NONE && rule->cutoff < rule->due)
        return error_input(error, "late.cutoff: comes before late.due");
    return true;
}

static int64_t wall_between(const struct late_rule *rule, int64_t from, int64_t to)
{
    return date_to_wall(to, rule->zone) - date_to_wall(from, rule->zone);
}

static int64_t deadline_moved(const struct late_rule *rule, int64_t deadline, int64_t shift)
{
    if (deadline == TIME_NONE || shift <= 0)
        return deadline;
    return date_from_wall(date_to_wall(deadline, rule->zone) + shift, rule->zone);
}

struct late_rule late_rule_extended(const struct late_rule *rule, const struct override *override)
{
    struct late_rule own = *rule;
    int64_t from = rule->due != TIME_NONE ? rule->due : rule->cutoff;
    if (from == TIME_NONE)
        return own;
    int64_t shift = override->extra_seconds +
                    (override->due != TIME_NONE ? wall_between(rule, from, override->due) : 0);
    own.due = deadline_moved(rule, rule->due, shift);
    own.cutoff = deadline_moved(rule, rule->cutoff, shift);
    return own;
}

int64_t late_rule_closing(const struct late_rule *rule)
{
    return rule->cutoff == TIME_NONE ? TIME_NONE : rule->cutoff + rule->grace_seconds;
}

struct lateness lateness_of(const struct late_rule *rule, int64_t submitted)
{
    struct lateness late = {
        .due = rule->due, .cutoff = rule->cutoff, .closing = late_rule_closing(rule)};
    if (submitted == TIME_NONE)
        return late;
    if (rule->due != TIME_NONE && submitted > rule->due + rule->grace_seconds) {
        int64_t after = wall_between(rule, rule->due, submitted);
        late.days = (int)MAX_OF((after + DAY_SECONDS - 1) / DAY_SECONDS, 1);
    }
    late.past_cutoff = rule->cutoff != TIME_NONE && submitted > late.closing;
    late.fraction = late.past_cutoff ? 1 : fmin(1, late.days * rule->penalty_per_day);
    return late;
}

struct short_text lateness_shown(const struct lateness *late, bool only_marked)
{
    struct short_text shown = {""};
    if (late->past_cutoff || only_marked)
        text_copy(shown.text, sizeof shown.text, only_marked ? "LATE" : "past cut-off");
    else if (late->days > 0)
        text_format(shown.text, sizeof shown.text, "%d day%s", late->days,
                    late->days > 1 ? "s" : "");
    return shown;
}

double lateness_apply(const struct lateness *late, double points)
{
    return round(points * (1 - late->fraction) * 100) / 100;
}

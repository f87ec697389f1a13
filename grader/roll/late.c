#include "grader/roll/late.h"

#include <math.h>

bool late_rule_read(const struct late_policy *policy, struct late_rule *rule, struct error *error)
{
    rule->grace_seconds = llround(policy->grace_minutes * 60);
    rule->penalty_per_day = policy->penalty_per_day;
    rule->zone = policy->time_zone;
    rule->free_days = policy->free_days;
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
    if (deadline == TIME_NONE || shift == 0)
        return deadline;
    return date_from_wall(date_to_wall(deadline, rule->zone) + shift, rule->zone);
}

bool late_rule_read_section(const struct late_rule *common, const struct section_dates *section,
                            struct late_rule *rule, struct error *error)
{
    *rule = *common;
    if (*section->due && !date_parse_deadline(section->due, rule->zone, &rule->due, error))
        return error_context(error, "late.sections.%s.due", section->name);
    if (common->due != TIME_NONE)
        rule->cutoff =
            deadline_moved(rule, rule->cutoff, wall_between(rule, common->due, rule->due));
    if (*section->cutoff && !date_parse_deadline(section->cutoff, rule->zone, &rule->cutoff, error))
        return error_context(error, "late.sections.%s.cutoff", section->name);
    return rule->cutoff == TIME_NONE || rule->cutoff >= rule->due ||
           error_input(error, "late.sections.%s: its cut-off comes before its due date",
                       section->name);
}

struct late_rule late_rule_extended(const struct late_rule *rule, const struct override *override)
{
    struct late_rule own = *rule;
    int64_t from = rule->due != TIME_NONE ? rule->due : rule->cutoff;
    if (from == TIME_NONE)
        return own;
    int64_t shift = override->extra_seconds +
                    (override->due != TIME_NONE ? wall_between(rule, from, override->due) : 0);
    own.due = deadline_moved(rule, rule->due, MAX_OF(shift, 0));
    own.cutoff = deadline_moved(rule, rule->cutoff, MAX_OF(shift, 0));
    return own;
}

static int64_t deadline_later(int64_t one, int64_t other)
{
    return one == TIME_NONE || other == TIME_NONE ? TIME_NONE : MAX_OF(one, other);
}

bool late_rule_widen(struct late_rule *rule, const struct late_rule *other)
{
    bool differ = rule->due != other->due || rule->cutoff != other->cutoff ||
                  rule->free_days != other->free_days;
    rule->due = deadline_later(rule->due, other->due);
    rule->cutoff = deadline_later(rule->cutoff, other->cutoff);
    rule->free_days = MAX_OF(rule->free_days, other->free_days);
    return differ;
}

int64_t late_rule_closing(const struct late_rule *rule)
{
    return rule->cutoff == TIME_NONE ? TIME_NONE : rule->cutoff + rule->grace_seconds;
}

struct lateness lateness_of(const struct late_rule *rule, int64_t submitted)
{
    struct lateness late = {.due = rule->due,
                            .cutoff = rule->cutoff,
                            .closing = late_rule_closing(rule),
                            .free_days = rule->free_days};
    if (submitted == TIME_NONE)
        return late;
    if (rule->due != TIME_NONE && submitted > rule->due + rule->grace_seconds) {
        int64_t after = wall_between(rule, rule->due, submitted);
        late.days = (int)MAX_OF((after + DAY_SECONDS - 1) / DAY_SECONDS, 1);
    }
    late.past_cutoff = rule->cutoff != TIME_NONE && submitted > late.closing;
    late.free_days_used = late.past_cutoff ? 0 : MIN_OF(late.days, late.free_days);
    late.fraction =
        late.past_cutoff ? 1 : fmin(1, (late.days - late.free_days_used) * rule->penalty_per_day);
    return late;
}

struct short_text lateness_shown(const struct lateness *late, bool only_marked)
{
    struct short_text shown = {""};
    if (late->past_cutoff || only_marked)
        text_copy(shown.text, sizeof shown.text, only_marked ? "LATE" : "past cut-off");
    else if (late->days > 0)
        text_format(shown.text, sizeof shown.text,
                    late->free_days_used ? "%d day%s, %d free" : "%d day%s", late->days,
                    late->days > 1 ? "s" : "", late->free_days_used);
    return shown;
}

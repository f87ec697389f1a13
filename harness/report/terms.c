#include "harness/report/terms.h"

#include "harness/model/points.h"

#include <math.h>

struct short_text threshold_shown(double share, double gflops)
{
    struct short_text shown;
    if (isnan(gflops))
        text_format(shown.text, sizeof shown.text, "%g%% of the baseline", 100 * share);
    else
        text_format(shown.text, sizeof shown.text, "%.10g GFLOP/s", gflops);
    return shown;
}

static void points_write(const struct assignment *assignment, struct buffer *out)
{
    static const char *const earned_by[GROUP_COUNT] = {
        [GROUP_CORRECTNESS] = "correctness", [GROUP_ODD] = "odd sizes", [GROUP_TIMED] = "speed"};
    enum device_type type = assignment_device_type(assignment);
    double groups[GROUP_COUNT] = {0};
    double hidden = assignment->hidden_points;
    double total = hidden + assignment_part_points(assignment);
    for (size_t i = 0; i < assignment->case_count; i++) {
        const struct test_case *next = &assignment->cases[i];
        if (!case_runs_on(next, type))
            continue;
        total += next->points;
        *(assignment_hides(assignment, type, next->name) ? &hidden : &groups[next->group]) +=
            next->points;
    }
    char list[1024] = "", item[128];
    for (enum case_group group = 0; group < GROUP_COUNT; group++)
        if (groups[group] > 0 &&
            text_format(item, sizeof item, "%g for %s", groups[group], earned_by[group]))
            text_join(list, sizeof list, ", ", item);
    if (hidden > 0 && text_format(item, sizeof item, "%g for hidden cases", hidden))
        text_join(list, sizeof list, ", ", item);
    for (size_t i = 0; i < assignment->part_count; i++) {
        text_format(item, sizeof item, "%g for \"%s\" (marked by staff)",
                    assignment->parts[i].points, assignment->parts[i].name);
        text_join(list, sizeof list, ", ", item);
    }
    buffer_printf(out, "- There are %g points%s%s.\n", total, list[0] ? ": " : "", list);
    const struct speed_curve *speed = &assignment->speed;
    if (assignment_is_timed(assignment, type))
        buffer_printf(out, "- A timed case earns nothing at %s, and all its points at %s.\n",
                      threshold_shown(speed->zero_at, speed->zero_at_gflops).text,
                      threshold_shown(speed->full_at, speed->full_at_gflops).text);
}

static void dates_write(const char *whose, const char *due, const char *cutoff, struct buffer *out)
{
    if (*due || *cutoff)
        buffer_printf(out, "- %s%s%s%s%s%s.\n", whose, *due ? " is due " : "", due,
                      *due && *cutoff ? ", and" : "", *cutoff ? " is not taken after " : "",
                      cutoff);
}

static void late_rule_write(const struct late_policy *late, struct buffer *out)
{
    dates_write("Your work", late->due, late->cutoff, out);
    for (size_t i = 0; i < late->section_count; i++) {
        const struct section_dates *section = &late->sections[i];
        char whose[sizeof section->name + 32];
        text_format(whose, sizeof whose, "In section %s, work", section->name);
        dates_write(whose, section->due, section->cutoff, out);
    }
    if (!late->due[0] && !late->cutoff[0] && late->section_count == 0)
        return;
    buffer_printf(out, "- A time with no zone of its own is in %s.",
                  late->time_zone[0] ? late->time_zone : "UTC");
    if (late->grace_minutes > 0)
        buffer_printf(out, " There are %g minutes of grace.", late->grace_minutes);
    buffer_add(out, "\n");
    if (late->penalty_per_day == 0)
        return;
    buffer_printf(out, "- Each day late, or part of one, costs %g%% of %s points.",
                  100 * late->penalty_per_day,
                  late->applies_to == PENALTY_ON_TOTAL ? "all your" : "your kernel's");
    if (late->free_days > 0)
        buffer_printf(out, " You have %d free day%s, unless staff tell you otherwise.",
                      late->free_days, late->free_days == 1 ? "" : "s");
    buffer_add(out, "\n");
}

void terms_write(const struct assignment *assignment, struct buffer *out)
{
    struct buffer terms = buffer_with_cap(64 * KIB);
    points_write(assignment, &terms);
    late_rule_write(&assignment->late, &terms);
    if (assignment->counts == KEEP_BEST)
        buffer_add(&terms, "- Of your attempts, the one with the best score is graded.\n");
    text_append_safe(out, buffer_text(&terms), terms.length);
    out->out_of_memory |= terms.out_of_memory;
    buffer_free(&terms);
}

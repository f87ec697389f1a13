#include "grader/score/explain.h"

#include "grader/base/text_table.h"

#include <math.h>
#include <string.h>

static struct short_text moment_shown(const struct gradebook *book, int64_t moment)
{
    return date_shown(moment, book->assignment.late.time_zone);
}

static void explain_lateness(const struct gradebook *book, const struct grade *grade,
                             struct buffer *out)
{
    const struct lateness *late = &grade->late;
    const struct late_policy *policy = &book->assignment.late;
    if (late->due != TIME_NONE) {
        buffer_printf(out, "Due:        %s", moment_shown(book, late->due).text);
        if (policy->grace_minutes > 0)
            buffer_printf(out, ", with %g minutes of grace", policy->grace_minutes);
        buffer_add(out, "\n");
    }
    if (grade->submitted != TIME_NONE)
        buffer_printf(out, "Handed in:  %s\n", moment_shown(book, grade->submitted).text);
    else if (grade->marked_late || (late->due != TIME_NONE && *grade->origin))
        buffer_printf(out, "Handed in:  no time is recorded, so no late penalty applies%s\n",
                      grade->marked_late ? " (the course site marks it LATE)" : "");
    if (late->past_cutoff)
        buffer_printf(out, "Late:       after the cut-off of %s, so all %s points are lost\n",
                      moment_shown(book, late->cutoff).text, points_shown(grade->penalty).text);
    else if (late->days > 0)
        buffer_printf(out, "Late:       %d day%s begun, at %g%% a day: %s of %s points are lost\n",
                      late->days, late->days == 1 ? "" : "s", policy->penalty_per_day * 100,
                      points_shown(grade->penalty).text, points_shown(grade->points).text);
}

void explain_score(const struct gradebook *book, const struct grade *grade, struct buffer *out)
{
    explain_lateness(book, grade, out);
    if (!isnan(grade->override))
        buffer_printf(out, "Override:   staff set the score to %s\n",
                      points_shown(grade->override).text);
    if (*grade->reason)
        safe_printf(out, "Staff note: %s\n", grade->reason);
    if (isnan(grade->score))
        buffer_printf(out, "Score:      none (%s)\n", grade_state_names[grade->state]);
    else
        buffer_printf(out, "Score:      %s of %s\n", points_shown(grade->score).text,
                      points_shown(grade->maximum).text);
}

static void explain_attempt(const struct gradebook *book, const struct grade *grade,
                            struct buffer *out)
{
    safe_printf(out, "%s%s%s: %s%s%s\n\n", grade->id, *grade->name ? ", " : "", grade->name,
                verdict_names[grade->verdict], *grade->message ? ": " : "", grade->message);
    const struct attempt *attempt = gradebook_attempt(book, grade);
    if (!attempt)
        return;
    safe_printf(out, "From:       %s (%s download, id %s)\n", attempt->origin,
                site_titles[attempt->site], attempt->id);
    if (grade->source.text[0])
        safe_printf(out, "Files:      %s\n", store_source_path(&book->store, grade->source).text);
    if (grade->review[REVIEW_ATTACHED])
        safe_printf(out, "Attached:   a launch.h, on %s%s%s\n",
                    moment_shown(book, attempt->attachment.time).text,
                    *attempt->attachment.reason ? ": " : "", attempt->attachment.reason);
    g_auto(GStrv) notes = g_strsplit(grade->notes, "\n", -1);
    for (char **note = notes; *note && **note; note++)
        safe_printf(out, "Intake:     %s\n", *note);
}

static void case_add_row(struct text_table *table, const struct gradebook *book,
                         const struct case_result *measured, const struct case_points *award)
{
    bool hidden = assignment_hides(&book->assignment, book->device.type, measured->name);
    text_table_add(table, "%s%s", measured->name, hidden ? " (hidden)" : "");
    text_table_add(table, "%s", shape_shown(measured->shape).text);
    text_table_add(table, "%s", verdict_names[measured->verdict]);
    text_table_add(table, "%s", points_shown(award->tally.earned).text);
    text_table_add(table, "%s", points_shown(award->tally.possible).text);
    if (isnan(award->baseline_share))
        text_table_add(table, "%s", measured->message);
    else
        text_table_add(table, "%s GFLOP/s (%s to %s), %.1f%% of the baseline's %s",
                       speed_shown(measured->speed.gflops).text,
                       speed_shown(measured->speed.low).text,
                       speed_shown(measured->speed.high).text, award->baseline_share * 100,
                       speed_shown(baseline_gflops_at(book->baseline, measured->shape)).text);
}

static void explain_speed_rule(const struct gradebook *book, const struct points *points,
                               struct buffer *out)
{
    const struct speed_curve *curve = &book->assignment.speed;
    if (!book->baseline)
        return;
    buffer_printf(out,
                  "Speed:      a timed case earns nothing at %g%% of the baseline and "
                  "everything at %g%%; between, it earns\n            ",
                  curve->zero_at * 100, curve->full_at * 100);
    buffer_printf(out,
                  curve->curve == CURVE_LINEAR ? "(share - %g) / (%g - %g) of its points\n"
                                               : "log(share / %g) / log(%g / %g) of its points\n",
                  curve->zero_at, curve->full_at, curve->zero_at);
    if (book->baseline_stated)
        buffer_add(out, "Baseline:   stated in the assignment\n");
    else
        buffer_printf(out, "Baseline:   the reference kernel, measured on %s\n",
                      moment_shown(book, book->baseline_measured).text);
    if (points->speed_voided)
        buffer_add(out, "Voided:     a race or memory error on an aligned shape voids all speed "
                        "points\n");
}

static void explain_cases(const struct gradebook *book, const struct grade *grade,
                          const struct result *result, struct buffer *out)
{
    struct points points;
    points_award(&book->assignment, result, book->baseline, &points);
    safe_printf(out, "Measured:   %s on %s, seed %s, launch %s\n\n",
                moment_shown(book, grade->measured).text, result->device.name, result->seed,
                result->launch.origin == LAUNCH_DECLARED ? "declared" : "inferred");
    struct text_table table = text_table_new("lllrrl");
    text_table_add_headings(&table, "case|M×N×K|verdict|points|of|why");
    for (size_t i = 0; i < result->case_count; i++)
        case_add_row(&table, book, &result->cases[i], &points.cases[i]);
    text_table_finish(&table, out);
    buffer_add(out, "\n");
    explain_speed_rule(book, &points, out);
    buffer_add(out, "Points:     ");
    for (enum case_group group = 0; group < GROUP_COUNT; group++)
        buffer_printf(out, "%s%s %s", group ? " + " : "",
                      points_shown(points.groups[group].earned).text, case_group_names[group]);
    buffer_printf(out, " = %s\n", points_shown(grade->points).text);
}

static void explain_standing(const struct grade *grade, struct buffer *out)
{
    if (grade->rank > 0)
        buffer_printf(out, "Rank:       %d, at %s GFLOP/s\n", grade->rank,
                      speed_shown(grade->speed.gflops).text);
    else
        buffer_add(out, "Rank:       none; a rank needs every case passed, before the cut-off\n");
    for (enum review_flag flag = 0; flag < REVIEW_COUNT; flag++)
        if (grade->review[flag])
            buffer_printf(out, "Review:     %s\n", review_texts[flag].meaning);
}

bool explain_grade(const struct gradebook *book, const struct grade *grade, struct buffer *out,
                   struct error *error)
{
    explain_attempt(book, grade, out);
    if (grade_has_result(grade)) {
        struct result result;
        bool loaded = gradebook_result(book, grade, &result, error);
        if (loaded)
            explain_cases(book, grade, &result, out);
        result_free(&result);
        if (!loaded)
            return false;
    }
    explain_score(book, grade, out);
    explain_standing(grade, out);
    return true;
}

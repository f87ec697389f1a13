#include "grader/score/explain.h"

#include "grader/base/text_table.h"
#include "grader/score/standings.h"
#include "harness/model/standing.h"
#include "harness/model/voiding.h"
#include "harness/report/terms.h"

#include <math.h>
#include <string.h>

static struct short_text moment_shown(const struct gradebook *book, int64_t moment)
{
    return date_shown(moment, book->assignment.late.time_zone);
}

static void explain_team(const struct gradebook *book, const struct grade *grade,
                         struct buffer *out)
{
    safe_printf(out, "Team:       %s", grade->team);
    const char *separator = ", with";
    for (const struct grade *other = book->grades; other < book->grades + book->count; other++) {
        if (other == grade || strcmp(other->team, grade->team) != 0)
            continue;
        safe_printf(out, "%s %s", separator, *other->name ? other->name : other->id);
        separator = " and";
    }
    buffer_add(out, "\n");
}

static void explain_penalty(const struct gradebook *book, const struct grade *grade,
                            struct buffer *out)
{
    const struct lateness *late = &grade->late;
    buffer_printf(out, "Late:       %d day%s begun, ", late->days, late->days == 1 ? "" : "s");
    if (late->free_days > 0)
        buffer_printf(out, "using %d of %d free days", late->free_days_used, late->free_days);
    if (late->free_days_used < late->days)
        buffer_printf(
            out, "%sat %g%% a day: %s of %s points are lost",
            late->free_days > 0 ? ", the rest " : "", book->assignment.late.penalty_per_day * 100,
            points_shown(grade->penalty).text,
            points_shown(grade_penalty_base(grade, &book->assignment, grade->points)).text);
    buffer_add(out, "\n");
}

static void explain_lateness(const struct gradebook *book, const struct grade *grade,
                             struct buffer *out)
{
    const struct lateness *late = &grade->late;
    const struct late_policy *policy = &book->assignment.late;
    if (late->due != TIME_NONE) {
        buffer_printf(out, "Due:        %s", moment_shown(book, late->due).text);
        if (*grade->section && policy->section_count > 0)
            safe_printf(out, " (section %s)", grade->section);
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
        explain_penalty(book, grade, out);
}

static void explain_staff_marks(const struct gradebook *book, const struct grade *grade,
                                struct buffer *out)
{
    const struct assignment *assignment = &book->assignment;
    if (assignment->part_count > 0 && !isnan(grade->points))
        buffer_printf(out, "Kernel:     %s of %s\n", points_shown(grade->points).text,
                      points_shown(book->maximum - assignment_part_points(assignment)).text);
    for (size_t i = 0; i < assignment->part_count; i++) {
        const struct marked_part *part = &assignment->parts[i];
        if (isnan(grade->marks[i]))
            safe_printf(out, "Part:       %s, not marked yet (worth %g)\n", part->name,
                        part->points);
        else
            safe_printf(out, "Part:       %s, %g of %g\n", part->name, grade->marks[i],
                        part->points);
    }
}

void explain_score(const struct gradebook *book, const struct grade *grade, struct buffer *out)
{
    const struct attempt *attempt = gradebook_attempt(book, grade);
    if (*grade->team)
        explain_team(book, grade, out);
    if (grade->review[REVIEW_STAFF_CHOICE])
        safe_printf(out, "Chosen:     by staff%s%s%s\n",
                    attempt->decision.source.text[0] ? ", who gave the files" : "",
                    *attempt->decision.reason ? ": " : "", attempt->decision.reason);
    explain_staff_marks(book, grade, out);
    explain_lateness(book, grade, out);
    if (grade->adjust != 0)
        buffer_printf(out, "Adjusted:   %+g by staff\n", grade->adjust);
    if (!isnan(grade->override))
        buffer_printf(out, "Override:   staff set the score to %s\n",
                      points_shown(grade->override).text);
    if (*grade->reason)
        safe_printf(out, "Staff note: %s\n", grade->reason);
    if (*grade->comment)
        safe_printf(out, "Comment:    %s\n", grade->comment);
    if (isnan(grade->score))
        buffer_printf(out, "Score:      none (%s)\n", grade_state_names[grade->state]);
    else
        buffer_printf(out, "Score:      %s of %s%s\n", points_shown(grade->score).text,
                      points_shown(grade->maximum).text,
                      grade->review[REVIEW_UNMARKED] ? " so far" : "");
}

static void explain_attempt(const struct gradebook *book, const struct grade *grade,
                            struct buffer *out)
{
    safe_printf(out, "%s%s%s: %s%s%s\n\n", grade->id, *grade->name ? ", " : "", grade->name,
                verdict_names[grade->verdict], *grade->message ? ": " : "", grade->message);
    const struct attempt *attempt = gradebook_attempt(book, grade);
    if (!attempt)
        return;
    if (*attempt->job)
        safe_printf(out, "From:       %s (id %s)\n", attempt->origin, attempt->id);
    else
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
    if (measured->verdict == VERDICT_PASSED && !isnan(measured->speed.gflops) && !book->baseline)
        text_table_add(table, "%s GFLOP/s", speed_shown(measured->speed.gflops).text);
    else if (isnan(award->baseline_share))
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
    if (!points->speed_scored || book->timed_count == 0)
        return;
    buffer_printf(out, "Speed:      a timed case earns nothing at %s and everything at %s;\n",
                  threshold_shown(curve->zero_at, curve->zero_at_gflops).text,
                  threshold_shown(curve->full_at, curve->full_at_gflops).text);
    buffer_printf(out, "            between those two speeds, it earns %s of its points\n",
                  curve->curve == CURVE_LINEAR ? "(speed - lower) / (higher - lower)"
                                               : "log(speed / lower) / log(higher / lower)");
    if (book->baseline_stated)
        buffer_add(out, "Baseline:   stated in the assignment\n");
    else if (book->baseline)
        buffer_printf(out, "Baseline:   the reference kernel, measured on %s\n",
                      moment_shown(book, book->baseline_measured).text);
}

static void explain_voiding(const struct gradebook *book, const struct result *result,
                            struct buffer *out)
{
    char spared[CASES_MOST * (CASE_NAME_SIZE + 2)] = "";
    for (size_t i = 0; i < result->case_count; i++)
        if (speed_is_spared(&book->assignment, result, &result->cases[i]))
            text_join(spared, sizeof spared, ", ", result->cases[i].name);
    if (spared[0])
        safe_printf(out,
                    "Voided:     a memory error on an aligned shape voids all speed points but "
                    "those of %s,\n            where a smaller shape of the same proportions was "
                    "inspected and is clean\n",
                    spared);
    else if (result_endangers_speed(result))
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
    if (points.speed_scored && book->timed_count > 0)
        explain_voiding(book, result, out);
    buffer_add(out, "Points:     ");
    for (enum case_group group = 0; group < GROUP_COUNT; group++)
        buffer_printf(out, "%s%s %s", group ? " + " : "",
                      points_shown(points.groups[group].earned).text, case_group_names[group]);
    buffer_printf(out, " = %s\n", points_shown(grade->points).text);
}

void explain_profile(const struct profile *profile, struct buffer *out)
{
    if (profile_predicts(profile))
        safe_printf(out, "\nProfile:    about %s GFLOP/s on the %s (%s to %s)\n",
                    speed_shown(profile->gflops).text, profile->gpu,
                    speed_shown(profile->gflops_low).text, speed_shown(profile->gflops_high).text);
    else if (profile->reason[0])
        safe_printf(out, "\nProfile:    none: %s\n", profile->reason);
    for (size_t i = 0; i < profile->advice_count; i++) {
        const struct profile_advice *advice = &profile->advice[i];
        safe_printf(out, "Advice:     %s", advice_labels[advice->kind]);
        if (advice->line > 0)
            safe_printf(out, ", at %s:%d", advice->file, advice->line);
        safe_printf(out, " (mended, %s): %s\n", speedup_shown(advice->speedup).text,
                    advice->summary);
    }
}

static void explain_history(const struct gradebook *book, const struct grade *grade,
                            struct buffer *out)
{
    const struct attempt *counted = gradebook_attempt(book, grade);
    struct text_table table = text_table_new("lllrrll");
    text_table_add_headings(&table,
                            "attempt|handed in|verdict|kernel's score|GFLOP/s|late|counts for");
    for (size_t i = 0; i < grade->history_count; i++) {
        const struct graded_attempt *next = &grade->history[i];
        char uses[32] = "";
        if (next->attempt == counted)
            text_join(uses, sizeof uses, ", ", "score");
        if (next == grade->ranked)
            text_join(uses, sizeof uses, ", ", "rank");
        text_table_add(&table, "%s%s", next->attempt->origin,
                       next->attempt->practice ? " (practice)" : "");
        text_table_add(&table, "%s", moment_shown(book, next->facts.time).text);
        text_table_add(&table, "%s", verdict_shown(next->measurement->verdict));
        text_table_add(&table, "%s", points_shown(next->score).text);
        text_table_add(&table, "%s", speed_shown(next->measurement->speed.gflops).text);
        text_table_add(&table, "%s", lateness_shown(&next->late, false).text);
        text_table_add(&table, "%s", uses);
    }
    buffer_add(out, "\n");
    text_table_finish(&table, out);
}

static void explain_standing(const struct grade *grade, struct buffer *out)
{
    if (grade->rank > 0)
        buffer_printf(out, "Rank:       %d, at %s GFLOP/s\n", grade->rank,
                      speed_shown(grade->speed.gflops).text);
    else if (grade->state != GRADE_EXCUSED)
        buffer_add(out, "Rank:       none; a rank needs every case passed, before the cut-off\n");
    for (enum review_flag flag = 0; flag < REVIEW_COUNT; flag++)
        if (grade->review[flag])
            buffer_printf(out, "Review:     %s\n", review_texts[flag].meaning);
}

bool explain_grade(const struct gradebook *book, const struct grade *grade, struct buffer *out,
                   struct error *error)
{
    struct result result;
    result_init(&result);
    bool ok = !grade_has_result(grade) || gradebook_result(book, grade, &result, error);
    explain_attempt(book, grade, out);
    if (ok && grade_has_result(grade))
        explain_cases(book, grade, &result, out);
    explain_score(book, grade, out);
    explain_standing(grade, out);
    explain_profile(&result.profile, out);
    if (grade->history_count > 1)
        explain_history(book, grade, out);
    result_free(&result);
    return ok;
}

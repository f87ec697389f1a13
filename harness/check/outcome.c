#include "harness/check/outcome.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void outcome_init(struct outcome *outcome)
{
    *outcome = (struct outcome){VERDICT_PASSED, .worst.units = NAN};
}

void outcome_set(struct outcome *outcome, enum verdict verdict, enum finding_kind kind,
                 const char *format, ...)
{
    char text[2 * KIB];
    va_list list;
    va_start(list, format);
    if (vsnprintf(text, sizeof text, format, list) < 0)
        text[0] = '\0';
    va_end(list);
    outcome->verdict = verdict;
    outcome->finding = (struct finding){.kind = kind};
    text_copy(outcome->finding.summary, sizeof outcome->finding.summary, text);
}

static bool damage_blame(const struct problem *problem, struct damage damage,
                         struct outcome *outcome)
{
    const char *name = problem->plan->buffers[damage.buffer].name;
    struct short_text shape = shape_shown(problem->used);
    if (damage.inside)
        return outcome_fail(outcome, VERDICT_MEMORY_ERROR, FINDING_INPUT_CHANGED,
                            "At %s (M×N×K) the kernel changed its input: %s[%lld].", shape.text,
                            name, damage.index);
    return outcome_fail(outcome, VERDICT_MEMORY_ERROR, FINDING_STRAY_WRITE,
                        "At %s (M×N×K) the kernel wrote to %s[%lld], %s of %s.", shape.text, name,
                        damage.index, damage.index < 0 ? "before the start" : "past the end",
                        buffer_shown(problem->plan, damage.buffer).text);
}

bool outcome_check_memory(struct outcome *outcome)
{
    struct damage damage;
    return !problem_find_damage(&outcome->problem, &damage) ||
           damage_blame(&outcome->problem, damage, outcome);
}

bool outcome_check_product(struct outcome *outcome, double tolerance)
{
    const struct problem *problem = &outcome->problem;
    const struct mismatch *worst = &outcome->worst;
    struct error error;
    if (!verify_product(problem, &outcome->worst, &error))
        return outcome_blame_machine(outcome, &error);
    if (worst->units <= tolerance)
        return true;
    if (!problem->c_zero && problem_cell_is_unwritten(problem, worst->row, worst->column))
        return outcome_fail(
            outcome, VERDICT_WRONG_ANSWER, FINDING_WRONG_ANSWER,
            "C[%d][%d] still holds the garbage that it started with, and should be %.8g.",
            worst->row, worst->column, worst->expected);
    char excess[64] = "";
    if (isfinite(worst->units))
        text_format(excess, sizeof excess, ", %.3g times the error allowed",
                    worst->units / tolerance);
    return outcome_fail(outcome, VERDICT_WRONG_ANSWER, FINDING_WRONG_ANSWER,
                        "C[%d][%d] is %.8g and should be %.8g%s.", worst->row, worst->column,
                        isnan(worst->found) ? NAN : worst->found, worst->expected, excess);
}

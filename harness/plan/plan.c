#include "harness/plan/plan.h"

#include <string.h>

struct sides sides_of(struct shape shape, enum matrix matrix)
{
    return (struct sides){(size_t)(matrix == MATRIX_B ? shape.k : shape.m),
                          (size_t)(matrix == MATRIX_A ? shape.k : shape.n)};
}

void plan_init(struct plan *plan, struct shape shape)
{
    plan->shape = plan->asked = shape;
    plan->step_count = 0;
    plan->buffer_count = MATRIX_COUNT;
    for (enum matrix matrix = MATRIX_A; matrix < MATRIX_COUNT; matrix++) {
        struct sides sides = sides_of(shape, matrix);
        plan->buffers[matrix] = (struct plan_buffer){
            .name = {"ABC"[matrix]}, .bytes = sides.rows * sides.columns * sizeof(float)};
    }
}

bool step_uses(const struct step *step, size_t buffer)
{
    if (step->kind != STEP_LAUNCH)
        return step->to == buffer || (step->kind == STEP_COPY && step->from == buffer);
    for (size_t i = 0; i < step->argument_count; i++)
        if (step->arguments[i].kind == ARGUMENT_BUFFER && step->arguments[i].buffer == buffer)
            return true;
    return false;
}

bool plan_copies_to_c(const struct plan *plan)
{
    for (size_t i = 0; i < plan->step_count; i++)
        if (plan->steps[i].kind == STEP_COPY && plan->steps[i].to == MATRIX_C)
            return true;
    return false;
}

struct plan_words buffer_shown(const struct plan *plan, size_t buffer)
{
    struct plan_words words;
    text_format(words.text, sizeof words.text, "%s%s",
                buffer < MATRIX_COUNT ? "" : "the scratch buffer ", plan->buffers[buffer].name);
    return words;
}

struct plan_words step_shown(const struct plan *plan, size_t step)
{
    const struct step *shown = &plan->steps[step];
    const char *const names[] = {
        [STEP_LAUNCH] = shown->kernel, [STEP_COPY] = "a copy", [STEP_FILL] = "a fill"};
    struct plan_words words;
    text_format(words.text, sizeof words.text, "step %zu (%s)", step + 1, names[shown->kind]);
    return words;
}

void finding_name_step(struct finding *finding, const struct plan *plan, size_t step,
                       const struct unit *unit)
{
    if (plan->steps[step].line == 0)
        return;
    const struct finding unnamed = *finding;
    finding_say(finding, "In %s: %s", step_shown(plan, step).text, unnamed.summary);
    if (finding->line == 0)
        unit_locate(unit, plan->steps[step].line + unit->shift, finding);
}

void finding_name_other(struct finding *finding, const struct unit *unit, int line)
{
    struct finding other = {0};
    const struct finding unnamed = *finding;
    if (!unit_locate(unit, line, &other))
        return;
    if (other.line == finding->line && strcmp(other.file, finding->file) == 0)
        finding_say(finding, "%s Both do so at this line.", unnamed.summary);
    else
        finding_say(finding, "%s The other does so at %s:%d.", unnamed.summary, other.file,
                    other.line);
}

void geometry_round_up(struct geometry *geometry)
{
    for (int i = 0; i < 3; i++) {
        size_t local = geometry->local[i];
        geometry->global[i] = (geometry->global[i] + local - 1) / local * local;
    }
}

static struct short_text sides_shown(const size_t sides[3], int dimensions)
{
    struct short_text shown = {""}, side;
    for (int i = 0; i < dimensions; i++) {
        text_format(side.text, sizeof side.text, "%zu", sides[i]);
        text_join(shown.text, sizeof shown.text, "×", side.text);
    }
    return shown;
}

struct plan_words geometry_shown(const struct geometry *geometry)
{
    struct plan_words words;
    text_format(words.text, sizeof words.text, "%s work-items in groups of %s",
                sides_shown(geometry->global, geometry->dimensions).text,
                sides_shown(geometry->local, geometry->dimensions).text);
    return words;
}

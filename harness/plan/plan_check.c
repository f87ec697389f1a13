#include "harness/plan/plan_check.h"

bool step_count_check(size_t count, const struct limits *limits, struct finding *fault)
{
    if (count == 0)
        return fault_describe(fault, "The host function launches nothing at %s (M×N×K).",
                              shape_shown(fault->shape).text);
    if (count > (size_t)limits->steps)
        return fault_describe(fault,
                              "The host function asks for too many steps at %s (M×N×K): this "
                              "assignment allows %d. Each launch, copy and fill is a step.",
                              shape_shown(fault->shape).text, limits->steps);
    return true;
}

static bool scratch_check(const struct plan *plan, const struct unit *unit,
                          const struct limits *limits, struct finding *fault)
{
    size_t total = 0;
    for (size_t i = MATRIX_COUNT; i < plan->buffer_count; i++) {
        total += plan->buffers[i].bytes;
        if (total <= (size_t)limits->scratch_mib * MIB)
            continue;
        unit_locate(unit, plan->buffers[i].line, fault);
        return fault_describe(fault,
                              "With %s, the scratch comes to %zu MiB at %s (M×N×K), and this "
                              "assignment allows %d MiB.",
                              buffer_shown(plan, i).text, (total + MIB - 1) / MIB,
                              shape_shown(plan->shape).text, limits->scratch_mib);
    }
    return true;
}

static bool range_check(const struct plan *plan, size_t buffer, size_t bytes, struct finding *fault)
{
    return bytes <= plan->buffers[buffer].bytes ||
           fault_describe(fault, "It covers %zu floats at %s (M×N×K), but %s has only %zu.",
                          bytes / sizeof(float), shape_shown(plan->shape).text,
                          buffer_shown(plan, buffer).text,
                          plan->buffers[buffer].bytes / sizeof(float));
}

static size_t rows_end(const struct step *step, struct rows_start start)
{
    return start.offset + step->further_rows * start.pitch + step->bytes;
}

static bool write_check(const struct plan *plan, const struct step *step, struct finding *fault)
{
    size_t to_end = rows_end(step, step->to_start), from_end = rows_end(step, step->from_start);
    bool are_apart =
        step->bytes > 0 && (to_end <= step->from_start.offset || from_end <= step->to_start.offset);
    if (step->to == MATRIX_A || step->to == MATRIX_B)
        return fault_describe(fault, "It would change %s. Only C and scratch may be written.",
                              buffer_shown(plan, step->to).text);
    if (step->kind == STEP_COPY && step->from == step->to && !are_apart)
        return fault_describe(fault, "It copies %s onto itself.",
                              buffer_shown(plan, step->to).text);
    return range_check(plan, step->to, to_end, fault) &&
           (step->kind != STEP_COPY || range_check(plan, step->from, from_end, fault));
}

bool plan_check(const struct plan *plan, const struct unit *unit, const struct limits *limits,
                struct finding *fault)
{
    for (size_t i = 0; i < plan->step_count; i++)
        if (plan->steps[i].kind != STEP_LAUNCH && !write_check(plan, &plan->steps[i], fault)) {
            finding_name_step(fault, plan, i, unit);
            return false;
        }
    return scratch_check(plan, unit, limits, fault);
}

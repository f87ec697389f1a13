#include "harness/explain/review.h"

#include "harness/source/code.h"

static bool ran_wrongly_on_pocl(const struct result *result)
{
    const struct device *device = &result->device;
    bool pocl = text_contains_folded(device->driver, "pocl") ||
                text_contains_folded(device->driver, "portable computing") ||
                text_starts_with(device->name, "pthread-") ||
                text_starts_with(device->name, "cpu-");
    for (size_t i = 0; pocl && i < result->case_count; i++)
        if (result->cases[i].verdict == VERDICT_WRONG_ANSWER ||
            result->cases[i].verdict == VERDICT_CRASHED)
            return true;
    return false;
}

static bool pocl_bug_flag(const struct code *code, const struct function *kernel,
                          struct result *result, struct error *error)
{
    struct function callee;
    for (struct span rest = span_of(&code->tokens); function_take(&rest, &callee);) {
        bool at_risk = callee.is_kernel && span_find(callee.body, "__local local");
        const struct token *call = at_risk ? call_find(kernel->body, callee.name) : NULL;
        if (!call)
            continue;
        struct finding finding = {.kind = FINDING_POCL_BUG};
        unit_locate(&code->unit, call->line, &finding);
        finding_say(&finding,
                    "This calls %.*s, a kernel with __local arrays, and PoCL is known to "
                    "miscompute such a call, so the failure may not be yours. Make it a plain "
                    "function that is passed the arrays, or choose it with SGEMM_KERNEL.",
                    call->length, call->text);
        return result_add_finding(result, &finding, error);
    }
    return true;
}

static bool passes_only_aligned(const struct result *result)
{
    bool aligned_passed = false, odd_failed = false;
    for (size_t i = 0; i < result->case_count; i++) {
        const struct case_result *outcome = &result->cases[i];
        bool aligned = shape_is_aligned(outcome->shape);
        bool failed = outcome->verdict != VERDICT_PASSED && outcome->verdict != VERDICT_SKIPPED;
        if (aligned && failed)
            return false;
        aligned_passed |= aligned && outcome->verdict == VERDICT_PASSED;
        odd_failed |= failed;
    }
    return aligned_passed && odd_failed;
}

/* Whether a call, a host function or a SGEMM_KERNEL in any branch of an #if has this name. */
static bool kernel_is_named(const struct code *code, const struct token *name)
{
    for (size_t i = 1; i < code->written.count; i++)
        if (token_equal(&code->written.items[i], name) &&
            !token_is(&code->written.items[i - 1], "void"))
            return true;
    return code->unit.source->per_shape && token_is(name, "sgemm");
}

/* Staff are told too if the idle kernels may have been the student's way with odd sizes. */
static bool idle_kernels_note(const struct code *code, const char *launched, struct result *result,
                              struct error *error)
{
    char names[120] = "";
    struct finding finding = {.kind = FINDING_NOT_LAUNCHED}, flag = {.kind = FINDING_OTHER_KERNELS};
    struct function other;
    int count = 0;
    for (struct span rest = span_of(&code->tokens); function_take(&rest, &other);) {
        if (!other.is_kernel || token_is(other.name, launched) || kernel_is_named(code, other.name))
            continue;
        if (count++ == 0)
            unit_locate(&code->unit, other.name->line, &finding);
        text_join(names, sizeof names, ", ", token_spelled(other.name).text);
    }
    finding_say(&finding,
                count > 1 ? "The kernels %s were never launched."
                          : "The kernel %s was never launched.",
                names);
    finding_say(&flag,
                "Only %s was launched, and it passes only aligned shapes. The file's other kernels "
                "(%s) may be meant to pad the matrices or to handle odd sizes.",
                launched, names);
    bool flags = result->launch.origin == LAUNCH_INFERRED && passes_only_aligned(result);
    return count == 0 || (result_add_finding(result, &finding, error) &&
                          (!flags || result_add_finding(result, &flag, error)));
}

/* A student who has written barriers, and is told that one is needed, must hear why theirs fail. */
static bool fence_explain(const struct code *code, const struct finding *race,
                          struct result *result, struct error *error)
{
    const struct token *first = NULL;
    for (struct span rest = span_of(&code->tokens); rest.at != rest.end;) {
        const struct token *token = span_take(&rest);
        if (!token_among(token, "barrier work_group_barrier"))
            continue;
        if (!token_is(span_peek(rest, 1), "CLK_GLOBAL_MEM_FENCE") ||
            !token_is(span_peek(rest, 2), ")"))
            return true;
        first = first ? first : token;
    }
    if (!first || !span_find(span_of(&code->tokens), "__local local"))
        return true;
    struct finding finding = {.kind = FINDING_WRONG_FENCE};
    unit_locate(&code->unit, first->line, &finding);
    text_copy(finding.case_name, sizeof finding.case_name, race->case_name);
    finding_say(&finding, "CLK_GLOBAL_MEM_FENCE does not order __local memory. Write "
                          "barrier(CLK_LOCAL_MEM_FENCE).");
    return result_add_finding(result, &finding, error);
}

bool outcome_review(const struct source *source, const char *kernel, struct result *result,
                    struct error *error)
{
    for (size_t i = 0; i < result->finding_count; i++) {
        enum finding_topic topic = finding_type(result->findings[i].kind)->topic;
        if (topic == TOPIC_BUILD || topic == TOPIC_DECLARATION)
            return true;
    }
    struct code *code = code_read(source, result->cases[0].shape, error);
    if (!code)
        return error->kind == ERROR_SUBMISSION;
    const struct finding *race = result_finding(result, FINDING_DATA_RACE);
    struct function function;
    bool ok = (!race || fence_explain(code, race, result, error)) &&
              (!ran_wrongly_on_pocl(result) || !code_find_kernel(code, kernel, &function) ||
               pocl_bug_flag(code, &function, result, error)) &&
              idle_kernels_note(code, kernel, result, error);
    code_free(code);
    return ok;
}

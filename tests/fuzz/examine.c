#include "tests/fuzz/examine.h"

#include "harness/check/layout.h"
#include "harness/plan/declaration.h"

const struct unit *sample_unit(void)
{
    static struct source source;
    static struct unit unit;
    struct error error;
    fuzz_require(unit.source || (source_load(SAMPLE_KERNEL, &source, &error) &&
                                 unit_assemble(&source, SAMPLE_SHAPE, UNIT_FOR_OCLGRIND_ROLLED,
                                               plan_frame, &unit, &error)));
    return &unit;
}

void result_examine_and_free(struct result *result)
{
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        fuzz_require(text_is_safe(finding->summary) && text_is_safe(finding->source));
        fuzz_require(text_is_safe(finding->file) &&
                     (!finding->detail || text_is_safe(finding->detail)));
    }
    static struct result again;
    struct error error;
    result->device = (struct device){.name = "device", .type = DEVICE_CPU};
    cJSON *json = result_to_json(result);
    fuzz_require(result_from_json(json, &again, &error));
    cJSON_Delete(json);
    result_free(&again);
    result_free(result);
}

void geometry_examine(const struct geometry *geometry)
{
    fuzz_require(geometry->dimensions >= 1 && geometry->dimensions <= 3);
    for (int i = 0; i < 3; i++)
        fuzz_require(geometry->local[i] > 0 && geometry->global[i] > 0 &&
                     geometry->global[i] % geometry->local[i] == 0);
}

void changes_apply(const struct buffer *input, void *honest, size_t size)
{
    const unsigned char *bytes = (const unsigned char *)input->data;
    for (size_t i = 0; i + 3 <= input->length; i += 3)
        ((unsigned char *)honest)[(size_t)(bytes[i] << 8 | bytes[i + 1]) % size] = bytes[i + 2];
}

static bool rows_fit(const struct plan *plan, const struct step *step, size_t buffer,
                     struct rows_start start)
{
    double end = (double)start.offset + (double)step->further_rows * (double)start.pitch +
                 (double)step->bytes;
    return buffer < plan->buffer_count && end <= (double)plan->buffers[buffer].bytes;
}

void plan_examine(const struct plan *plan, const struct limits *limits)
{
    fuzz_require(plan->step_count >= 1 && plan->step_count <= (size_t)limits->steps);
    fuzz_require(layout_of_plan(plan).size <= (size_t)(limits->scratch_mib + 16) * MIB);
    for (const struct step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
        if (step->kind == STEP_LAUNCH)
            geometry_examine(&step->geometry);
        else
            fuzz_require(step->to >= MATRIX_C && rows_fit(plan, step, step->to, step->to_start));
        if (step->kind == STEP_COPY)
            fuzz_require(rows_fit(plan, step, step->from, step->from_start));
        for (size_t i = 0; i < step->argument_count; i++)
            fuzz_require(step->arguments[i].buffer < plan->buffer_count);
    }
}

void fault_examine(const struct finding *fault)
{
    static struct result result;
    struct error error;
    result_init(&result);
    fuzz_require(result_add_finding(&result, fault, &error));
    result_examine_and_free(&result);
}

bool simulated_findings_examine(const struct oclgrind_findings *found)
{
    fuzz_require(found->count <= OCLGRIND_FINDINGS_MOST &&
                 (found->verdict == VERDICT_PASSED || found->count > 0));
    for (size_t i = 0; i < found->count; i++)
        fault_examine(&found->findings[i]);
    return found->count > 0;
}

bool log_examine(log_explainer *explain, const struct unit *unit, const char *log)
{
    static struct result result;
    struct error error;
    bool located = false;
    for (int failed = 0; failed <= 1; failed++) {
        result_init(&result);
        fuzz_require(explain(unit, log, failed, &result, &error));
        fuzz_require(!failed || result.finding_count > 0);
        located |= result.finding_count > 0 && result.findings[0].line > 0;
        result_examine_and_free(&result);
    }
    return located;
}

bool source_try(const struct buffer *input, enum language_id language,
                void (*examine)(const struct source *source))
{
    static struct source source;
    struct error error;
    bool ok = source_load(fuzz_file(input, languages[language].kernel_file), &source, &error);
    fuzz_require(ok || error.kind == ERROR_SUBMISSION);
    if (ok)
        examine(&source);
    source_free(&source);
    return ok;
}

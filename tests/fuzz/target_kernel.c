/* What a student's kernel controls: its source, the logs about it, and its worker's replies. */
#include "grader/similar/document.h"
#include "harness/base/random.h"
#include "harness/explain/review.h"
#include "harness/infer/infer.h"
#include "harness/inspect/oclgrind_log.h"
#include "harness/plan/declared_launch.h"
#include "harness/plan/host.h"
#include "harness/source/build_log.h"
#include "harness/worker/protocol.h"
#include "tests/fuzz/targets.h"

#include <string.h>

#define SAMPLE_KERNEL "reference/ladder/04-local-tiles/kernel.cl"

static const struct shape sample_shape = {33, 35, 37};

static const struct signature usual_signature = {.found = true,
                                                 .kernels = "sgemm;" PLAN_KERNEL,
                                                 .parameters = {{"A", "float*", SPACE_GLOBAL},
                                                                {"B", "float4*", SPACE_GLOBAL},
                                                                {"C", "float*", SPACE_GLOBAL},
                                                                {"M", "int", SPACE_PRIVATE},
                                                                {"N", "uint", SPACE_PRIVATE},
                                                                {"K", "int", SPACE_PRIVATE}},
                                                 .parameter_count = 6};

static const struct declaration usual_declaration = {
    .kernel = "sgemm", .scalars = {{33, 33}, {35, 35}, {37, 37}}, .scalar_count = 3};

static const struct unit *sample_unit(void)
{
    static struct source source;
    static struct unit unit;
    struct error error;
    fuzz_require(unit.source || (source_load(SAMPLE_KERNEL, &source, &error) &&
                                 unit_assemble(&source, sample_shape, UNIT_FOR_OCLGRIND_ROLLED,
                                               plan_frame, &unit, &error)));
    return &unit;
}

/* Whatever the findings hold, the result must be one that the grader can read. */
static void result_examine_and_free(struct result *result)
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

static void geometry_examine(const struct geometry *geometry)
{
    fuzz_require(geometry->dimensions >= 1 && geometry->dimensions <= 3);
    for (int i = 0; i < 3; i++)
        fuzz_require(geometry->local[i] > 0 && geometry->global[i] > 0 &&
                     geometry->global[i] % geometry->local[i] == 0);
}

/* The input is a list of changes to honest replies, each two bytes of place and one of value, since
 * chance alone would hardly make one that is accepted. */
static void changes_apply(const struct buffer *input, void *honest, size_t size)
{
    const unsigned char *bytes = (const unsigned char *)input->data;
    for (size_t i = 0; i + 3 <= input->length; i += 3)
        ((unsigned char *)honest)[(size_t)(bytes[i] << 8 | bytes[i + 1]) % size] = bytes[i + 2];
}

bool fuzz_reply(const struct buffer *input)
{
    static struct result result;
    struct {
        struct plan_answer answer;
        struct signature signature;
    } replies = {.answer.words = {3, 16, 16, 0, 3, 33, 35, [72] = 's', 'g', 'e', 'm', 'm'},
                 .signature = usual_signature};
    changes_apply(input, &replies, sizeof replies);
    struct buffer payload = {.data = (char *)&replies.signature,
                             .length = sizeof replies.signature};
    struct signature signature;
    if (!payload_read_signature(&payload, &signature))
        return false;
    struct declaration declaration;
    struct step step;
    struct finding fault;
    struct error error;
    struct buffer detail = buffer_with_cap(FINDING_DETAIL_LONGEST);
    bool ok = declaration_read(&replies.answer, sample_shape, &declaration, &fault) &&
              declared_launch_bind(&signature, &declaration, sample_unit()->source, &step, &fault,
                                   &detail);
    if (ok && declaration.has_local && declaration.has_global)
        geometry_examine(&declaration.geometry);
    for (size_t i = 0; ok && i < step.argument_count; i++)
        fuzz_require(step.arguments[i].size <= sizeof step.arguments[i].bytes);
    result_init(&result);
    fuzz_require(ok || result_add_finding(&result, &fault, &error));
    result_examine_and_free(&result);
    buffer_free(&detail);
    return ok;
}

/* A worker trusts its plan, so no step may reach outside the table or a buffer. */
static void plan_examine(const struct plan *plan, const struct limits *limits)
{
    fuzz_require(plan->step_count >= 1 && plan->step_count <= (size_t)limits->steps);
    fuzz_require(layout_of_plan(plan).size <= (size_t)(limits->scratch_mib + 16) * MIB);
    for (const struct step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
        if (step->kind == STEP_LAUNCH)
            geometry_examine(&step->geometry);
        else
            fuzz_require(step->to >= MATRIX_C && step->to < plan->buffer_count &&
                         step->bytes <= plan->buffers[step->to].bytes);
        if (step->kind == STEP_COPY)
            fuzz_require(step->from < plan->buffer_count &&
                         step->bytes <= plan->buffers[step->from].bytes);
        for (size_t i = 0; i < step->argument_count; i++)
            fuzz_require(step->arguments[i].buffer < plan->buffer_count);
    }
}

bool fuzz_host_record(const struct buffer *input)
{
    static const struct host_record honest = {
        .step_count = 3,
        .scratch_count = 1,
        .scratch = {{2000, 20}},
        .steps = {{STEP_FILL, 21, 3, .values = {{4}, {0, 0, ARGUMENT_SCALAR}, {2000}}},
                  {STEP_COPY, 22, 3, .values = {{4}, {1}, {1221}}},
                  {STEP_LAUNCH,
                   23,
                   6,
                   {3, 35, 33},
                   {3, 8, 8},
                   {{4},
                    {2},
                    {3},
                    {33, 33, ARGUMENT_SCALAR},
                    {35, 35, ARGUMENT_SCALAR},
                    {37, 37, ARGUMENT_SCALAR}},
                   "sgemm"}}};
    static struct host_record record;
    static struct plan plan;
    static struct result result;
    const struct limits limits = {.steps = USUAL_STEPS, .scratch_mib = 1};
    struct finding fault;
    struct error error;
    struct buffer detail = buffer_with_cap(FINDING_DETAIL_LONGEST);
    record = honest;
    changes_apply(input, &record, offsetof(struct host_record, steps[4]));
    bool ok = host_plan_read(&record, sample_shape, sample_unit(), &limits, &plan, &fault);
    for (size_t i = 0; ok && i < plan.step_count; i++)
        ok = plan.steps[i].kind != STEP_LAUNCH ||
             host_launch_bind(&record, i, &usual_signature, sample_unit(), &plan, &fault, &detail);
    if (ok)
        plan_examine(&plan, &limits);
    result_init(&result);
    fuzz_require(ok || result_add_finding(&result, &fault, &error));
    result_examine_and_free(&result);
    buffer_free(&detail);
    return ok;
}

bool fuzz_oclgrind_log(const struct buffer *input)
{
    static struct result result;
    struct oclgrind_findings found;
    struct error error;
    static struct plan plan;
    plan_init(&plan, sample_shape);
    plan.buffers[plan.buffer_count++] = (struct plan_buffer){"turned", .bytes = 400};
    oclgrind_log_read(input->data, sample_unit(), &plan, &found);
    fuzz_require(found.count <= OCLGRIND_FINDINGS_MOST &&
                 (found.verdict == VERDICT_PASSED || found.count > 0));
    result_init(&result);
    for (size_t i = 0; i < found.count; i++)
        fuzz_require(result_add_finding(&result, &found.findings[i], &error));
    result_examine_and_free(&result);
    return found.count > 0;
}

bool fuzz_build_log(const struct buffer *input)
{
    static struct result result;
    struct error error;
    bool located = false;
    for (int failed = 0; failed <= 1; failed++) {
        result_init(&result);
        fuzz_require(build_log_explain(sample_unit(), input->data, failed, &result, &error));
        fuzz_require(!failed || result.finding_count > 0);
        located |= result.finding_count > 0 && result.findings[0].line > 0;
        result_examine_and_free(&result);
    }
    return located;
}

static struct trial trial_invent(void *context, const struct geometry *geometry)
{
    geometry_examine(geometry);
    double written = random_fraction(context);
    return (struct trial){(enum trial_outcome)random_below(context, TRIAL_ABORTED), written,
                          written * random_fraction(context)};
}

static void source_examine(const struct source *source)
{
    static struct result result;
    static struct unit unit;
    struct error error;
    result_init(&result);
    if (unit_assemble(source, sample_shape, UNIT_FOR_DEVICE, plan_frame, &unit, &error))
        fuzz_require(build_log_explain(&unit, "<source>:20:1: error: expected ';'\n", true, &result,
                                       &error));
    else
        fuzz_require(error.kind == ERROR_SUBMISSION);
    unit_free(&unit);
    result_add_case(&result, &(struct test_case){.name = "case", .shape = sample_shape})->verdict =
        VERDICT_WRONG_ANSWER;
    result_conclude(&result);
    fuzz_require(source_review(source, &result, &error) &&
                 outcome_review(source, "sgemm", &result, &error));
    result_examine_and_free(&result);
}

static void inference_examine(const struct source *source)
{
    uint64_t seed = source->files[0].text.length;
    struct error error;
    struct inferred inferred;
    struct inference inference = {
        {source, &usual_declaration, &usual_signature, inference_shape}, trial_invent, &seed};
    fuzz_require(launch_infer(&inference, &inferred, &error) &&
                 inferred.record.trials <= TRIALS_MOST);
    struct declaration declaration = usual_declaration;
    launch_rule_apply(&inferred.rule, sample_shape, &declaration);
    geometry_examine(&declaration.geometry);
}

static bool source_try(const struct buffer *input, void (*examine)(const struct source *source))
{
    static struct source source;
    struct error error;
    bool ok = source_load(fuzz_file(input), &source, &error);
    fuzz_require(ok || error.kind == ERROR_SUBMISSION);
    if (ok)
        examine(&source);
    source_free(&source);
    return ok;
}

bool fuzz_source(const struct buffer *input)
{
    return source_try(input, source_examine);
}

/* Apart from fuzz_source, which it would slow many times over. */
bool fuzz_inference(const struct buffer *input)
{
    return source_try(input, inference_examine);
}

bool fuzz_similar(const struct buffer *input)
{
    g_autoptr(GPtrArray) documents = documents_new();
    struct error error;
    fuzz_require(documents_add(documents, "s1", ORIGIN_CLASS, fuzz_file(input), &error));
    const struct code_document *document = documents->pdata[0];
    for (size_t i = 0; i < document->word_count; i++)
        fuzz_require(document->words[i].file < document->source.file_count &&
                     document->words[i].line > 0);
    return document->word_count > 0;
}

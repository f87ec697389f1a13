/* What a student's OpenCL controls: its source, the logs about it, and its worker's replies. */
#include "grader/similar/document.h"
#include "harness/base/random.h"
#include "harness/explain/course_limits.h"
#include "harness/explain/review.h"
#include "harness/infer/infer.h"
#include "harness/inspect/simulated_unit.h"
#include "harness/plan/declared_launch.h"
#include "harness/plan/host.h"
#include "harness/source/build_log.h"
#include "harness/source/device_macros.h"
#include "harness/worker/protocol.h"
#include "tests/fuzz/examine.h"

#include <string.h>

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

bool fuzz_reply(const struct buffer *input)
{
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
    struct buffer detail = buffer_with_cap(FINDING_DETAIL_LONGEST);
    bool ok = declaration_read(&replies.answer, SAMPLE_SHAPE, &declaration, &fault) &&
              declared_launch_bind(&signature, &declaration, sample_unit()->source, &step, &fault,
                                   &detail);
    if (ok && declaration.has_local && declaration.has_global)
        geometry_examine(&declaration.geometry);
    for (size_t i = 0; ok && i < step.argument_count; i++)
        fuzz_require(step.arguments[i].size <= sizeof step.arguments[i].bytes);
    if (!ok)
        fault_examine(&fault);
    buffer_free(&detail);
    return ok;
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
    const struct limits limits = {.steps = USUAL_STEPS, .scratch_mib = 1};
    struct finding fault;
    struct buffer detail = buffer_with_cap(FINDING_DETAIL_LONGEST);
    record = honest;
    changes_apply(input, &record, offsetof(struct host_record, steps[4]));
    bool ok = host_plan_read(&record, SAMPLE_SHAPE, sample_unit(), &limits, &plan, &fault);
    for (size_t i = 0; ok && i < plan.step_count; i++)
        ok = plan.steps[i].kind != STEP_LAUNCH ||
             host_launch_bind(&record, i, &usual_signature, sample_unit(), &plan, &fault, &detail);
    if (ok)
        plan_examine(&plan, &limits);
    if (!ok)
        fault_examine(&fault);
    buffer_free(&detail);
    return ok;
}

bool fuzz_oclgrind_log(const struct buffer *input)
{
    static struct plan plan;
    struct oclgrind_findings found;
    plan_init(&plan, SAMPLE_SHAPE);
    plan.buffers[plan.buffer_count++] = (struct plan_buffer){"turned", .bytes = 400};
    oclgrind_log_read(input->data, sample_unit(), &plan, &found);
    return simulated_findings_examine(&found);
}

bool fuzz_build_log(const struct buffer *input)
{
    return log_examine(build_log_explain, sample_unit(), input->data);
}

/* What is learned from the log goes into the simulator's unit, and is then read as source. */
bool fuzz_macro_log(const struct buffer *input)
{
    static struct source source;
    static struct unit unit;
    struct error error;
    fuzz_require(source.file_count > 0 || source_load(SAMPLE_KERNEL, &source, &error));
    if (!device_macros_learn(&source, input->data))
        return false;
    fuzz_require(simulated_unit_assemble(&source, SAMPLE_SHAPE, UNIT_FOR_OCLGRIND, plan_frame,
                                         &unit, &error) ||
                 error.kind == ERROR_SUBMISSION);
    unit_free(&unit);
    return true;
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
    if (unit_assemble(source, SAMPLE_SHAPE, UNIT_FOR_DEVICE, plan_frame, &unit, &error))
        fuzz_require(build_log_explain(&unit, "<source>:20:1: error: expected ';'\n", true, &result,
                                       &error));
    else
        fuzz_require(error.kind == ERROR_SUBMISSION);
    unit_free(&unit);
    fuzz_require(simulated_unit_assemble(source, SAMPLE_SHAPE, UNIT_FOR_OCLGRIND_ROLLED,
                                         frame_for(source), &unit, &error) ||
                 error.kind == ERROR_SUBMISSION);
    unit_free(&unit);
    struct buffer question = buffer_with_cap(UNIT_LARGEST);
    fuzz_require(device_macros_ask(source, &question, &error) || error.kind == ERROR_SUBMISSION);
    buffer_free(&question);
    result_add_case(&result, &(struct test_case){.name = "case", .shape = SAMPLE_SHAPE})->verdict =
        VERDICT_WRONG_ANSWER;
    result_conclude(&result);
    fuzz_require(source_review(source, &result, &error) &&
                 constant_arrays_review(source, &(struct course_gpu){.constant_memory_bytes = 64},
                                        &result, &error) &&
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
    launch_rule_apply(&inferred.rule, SAMPLE_SHAPE, &declaration);
    geometry_examine(&declaration.geometry);
}

bool fuzz_source(const struct buffer *input)
{
    return source_try(input, LANGUAGE_OPENCL, source_examine);
}

/* Apart from fuzz_source, which it would slow many times over. */
bool fuzz_inference(const struct buffer *input)
{
    return source_try(input, LANGUAGE_OPENCL, inference_examine);
}

bool fuzz_similar(const struct buffer *input)
{
    g_autoptr(GPtrArray) documents = documents_new();
    struct error error;
    fuzz_require(
        documents_add(documents, "s1", ORIGIN_CLASS, fuzz_file(input, "kernel.cl"), &error));
    const struct code_document *document = documents->pdata[0];
    for (size_t i = 0; i < document->word_count; i++)
        fuzz_require(document->words[i].file < document->source.file_count &&
                     document->words[i].line > 0);
    return document->word_count > 0;
}

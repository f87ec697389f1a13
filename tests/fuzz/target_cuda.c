/* What a student's CUDA controls: its source, the tools' output, and its worker's replies. */
#include "harness/explain/cuda_review.h"
#include "harness/inspect/sanitizer_log.h"
#include "harness/plan/cuda_plan.h"
#include "harness/source/cuda_entry.h"
#include "harness/source/cuda_log.h"
#include "harness/source/cuda_names.h"
#include "harness/source/cuda_text.h"
#include "harness/worker/cuda/cpu/symbols.h"
#include "harness/worker/cuda/ptx.h"
#include "harness/worker/cuda/site_lines.h"
#include "harness/worker/protocol.h"
#include "tests/fuzz/examine.h"

#include <string.h>

static const struct unit *cuda_unit(void)
{
    static struct source source;
    static struct unit unit;
    struct error error;
    fuzz_require(unit.source ||
                 (source_load("tests/kernels/cuda/pads-on-device.cu", &source, &error) &&
                  cuda_unit_assemble(&source, SAMPLE_SHAPE, UNIT_FOR_DEVICE, &unit, &error)));
    return &unit;
}

/* The compilers' messages are mapped back by line, so a rewriting must move none. */
static void rewriting_examine(const struct buffer *text, enum cuda_compiler compiler)
{
    struct buffer out = buffer_with_cap(2 * UNIT_LARGEST);
    struct error error;
    fuzz_require(cuda_text_rewrite(text->data, compiler, &out, &error));
    fuzz_require(text_line_at(out.data, out.length) == text_line_at(text->data, text->length));
    buffer_free(&out);
}

static void source_examine(const struct source *source)
{
    static struct result result;
    static struct unit unit;
    struct error error;
    if (cuda_unit_assemble(source, SAMPLE_SHAPE, UNIT_FOR_DEVICE, &unit, &error)) {
        rewriting_examine(&unit.text, COMPILER_GXX);
        rewriting_examine(&unit.text, COMPILER_NVCC);
        (void)cuda_names_gpu_feature(unit.text.data);
        (void)cuda_names_library(unit.text.data);
        struct buffer names = buffer_with_cap(64 * KIB);
        fuzz_require(cuda_names_declare(unit.text.data, &names, &error));
        buffer_free(&names);
        g_autofree char *log = g_strdup_printf("unit.cu:%d: error: no", unit.line_count - 1);
        log_examine(cuda_log_explain, &unit, log);
    } else {
        fuzz_require(error.kind == ERROR_SUBMISSION);
    }
    unit_free(&unit);
    result_init(&result);
    fuzz_require(cuda_outcome_review(source, "sgemm", &result, &error));
    result_examine_and_free(&result);
}

bool fuzz_cuda_source(const struct buffer *input)
{
    return source_try(input, LANGUAGE_CUDA, source_examine);
}

bool fuzz_cuda_log(const struct buffer *input)
{
    return log_examine(cuda_log_explain, cuda_unit(), input->data);
}

bool fuzz_sanitizer_log(const struct buffer *input)
{
    struct oclgrind_findings found;
    sanitizer_log_read(input->data, cuda_unit(), &found);
    return simulated_findings_examine(&found);
}

bool fuzz_ptx(const struct buffer *input)
{
    static struct ptx_kernels kernels;
    ptx_read(input->data, &kernels);
    for (const struct ptx_kernel *next = kernels.kernels; next < kernels.kernels + kernels.count;
         next++) {
        fuzz_require(next->name_at + next->name_length <= input->length);
        for (size_t i = 0; i < next->parameter_count; i++)
            fuzz_require(next->parameters[i].offset + next->parameters[i].size <=
                         PACKED_BYTES_MOST);
        g_autofree char *name = g_strndup(input->data + next->name_at, next->name_length);
        char shown[64];
        fuzz_require(ptx_kernel_find(&kernels, name));
        ptx_name_shown(name, shown, sizeof shown);
    }
    return kernels.count > 0;
}

bool fuzz_symbols(const struct buffer *input)
{
    struct library_symbols symbols = {.text = buffer_with_cap(input->length)};
    struct error error;
    buffer_append(&symbols.text, input->data, input->length);
    fuzz_require(symbols_read(&symbols, &error));
    for (size_t i = 0; i < symbols.count; i++)
        fuzz_require(!strchr(symbols.items[i].name, '\n') &&
                     strstr(input->data, symbols.items[i].name));
    bool listed = symbols.count > 0;
    symbols_free(&symbols);
    return listed;
}

bool fuzz_site_lines(const struct buffer *input)
{
    int lines[] = {-1, -1, -1};
    site_lines_read(input->data, G_N_ELEMENTS(lines), lines);
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        fuzz_require(lines[i] >= 0);
    return lines[0] > 0;
}

bool fuzz_cuda_record(const struct buffer *input)
{
    static const struct cuda_record honest = {
        .buffer_count = 4,
        .buffers[3] = {8000, 20},
        .step_count = 3,
        .steps = {{STEP_FILL, 21, .to = {3}, .width = 8000, .rows = 1},
                  {STEP_COPY, 22, .to = {3, 4, 160}, .from = {0, 0, 148}, .width = 148, .rows = 33},
                  {STEP_LAUNCH, 23,
                   .launch = {"tiles", .grid = {3, 3, 1}, .block = {16, 16, 1}, .packed_bytes = 28,
                              .buffers = {3, 1, 2, NO_BUFFER}, .words = {4, 0, 0, 37}}}}};
    static struct cuda_record record;
    static struct plan plan;
    const struct limits limits = {.steps = USUAL_STEPS, .scratch_mib = 1};
    struct finding fault;
    record = honest;
    changes_apply(input, &record, offsetof(struct cuda_record, steps[4]));
    bool ok = cuda_plan_read(&record, SAMPLE_SHAPE, cuda_unit(), &limits, &plan, &fault);
    if (ok)
        plan_examine(&plan, &limits);
    else
        fault_examine(&fault);
    return ok;
}

bool fuzz_worker_report(const struct buffer *input)
{
    struct worker_report sent = {VERDICT_RACE, FINDING_DATA_RACE, 30, 31, "A race."}, report;
    changes_apply(input, &sent, sizeof sent);
    if (!payload_read_report(&(struct buffer){(char *)&sent, sizeof sent}, &report))
        return false;
    struct finding fault = {report.kind};
    fuzz_require(text_is_safe(report.summary));
    finding_say(&fault, "%s", report.summary);
    unit_locate(cuda_unit(), report.line, &fault);
    finding_name_other(&fault, cuda_unit(), report.other_line);
    fault_examine(&fault);
    return true;
}

#include "harness/model/result.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FINDINGS_OF_A_KIND 4

static const struct speed no_speed = {NAN, NAN, NAN};

void result_init(struct result *result)
{
    memset(result, 0, sizeof *result);
    text_format(result->format, sizeof result->format, "%s/%d", RESULT_FORMAT, RESULT_VERSION);
    result->verdict = VERDICT_SYSTEM_ERROR;
    result->speed = no_speed;
    for (size_t i = 0; i < CASES_MOST; i++) {
        result->cases[i].error_ratio = NAN;
        result->cases[i].speed = no_speed;
    }
}

void result_keep_findings(struct result *result, size_t count)
{
    while (result->finding_count > count) {
        struct finding *dropped = &result->findings[--result->finding_count];
        free(dropped->detail);
        dropped->detail = NULL;
    }
}

void result_free(struct result *result)
{
    result_keep_findings(result, 0);
}

double result_gflops_at(const struct result *result, struct shape shape)
{
    for (size_t i = 0; i < result->case_count; i++) {
        const struct case_result *next = &result->cases[i];
        if (next->group == GROUP_TIMED && next->verdict == VERDICT_PASSED &&
            shape_equal(next->shape, shape))
            return next->speed.gflops;
    }
    return NAN;
}

struct case_result *result_add_case(struct result *result, const struct test_case *test_case)
{
    struct case_result *added = &result->cases[result->case_count++];
    text_copy(added->name, sizeof added->name, test_case->name);
    added->group = test_case->group;
    added->shape = test_case->shape;
    return added;
}

const struct case_result *result_case(const struct result *result, const char *name)
{
    for (size_t i = 0; i < result->case_count; i++)
        if (strcmp(result->cases[i].name, name) == 0)
            return &result->cases[i];
    return NULL;
}

bool result_add_finding(struct result *result, const struct finding *finding, struct error *error)
{
    if (result->finding_count == FINDINGS_MOST)
        return true;
    struct finding copy = *finding;
    text_make_safe_line(copy.file);
    text_make_safe_line(copy.source);
    text_make_safe_line(copy.summary);
    for (size_t i = 0, alike = 0; i < result->finding_count; i++) {
        const struct finding *known = &result->findings[i];
        bool same_place = known->line == copy.line && strcmp(known->file, copy.file) == 0;
        bool adds_no_place = same_place || copy.line == 0;
        if (known->kind == copy.kind && (adds_no_place || ++alike == FINDINGS_OF_A_KIND))
            return true;
    }
    struct buffer detail = buffer_with_cap(FINDING_DETAIL_LONGEST);
    if (finding->detail)
        text_append_safe(&detail, finding->detail, strlen(finding->detail));
    if (detail.out_of_memory) {
        buffer_free(&detail);
        return error_memory(error);
    }
    copy.detail = detail.data;
    result->findings[result->finding_count++] = copy;
    return true;
}

const struct finding *result_finding(const struct result *result, enum finding_kind kind)
{
    for (size_t i = 0; i < result->finding_count; i++)
        if (result->findings[i].kind == kind)
            return &result->findings[i];
    return NULL;
}

bool result_is_disturbed(const struct result *result)
{
    for (size_t i = 0; i < result->case_count; i++)
        if (result->cases[i].disturbed)
            return true;
    return result_finding(result, FINDING_DISTURBED) != NULL;
}

bool result_is_emulated(const struct result *result)
{
    return result->language == LANGUAGE_CUDA && result->device.type == DEVICE_CPU;
}

bool result_awaits_gpu(const struct result *result)
{
    for (size_t i = 0; result_is_emulated(result) && i < result->case_count; i++) {
        const struct case_result *next = &result->cases[i];
        if (next->left_for_gpu || (next->group == GROUP_TIMED && next->verdict == VERDICT_PASSED))
            return true;
    }
    return false;
}

static struct speed speed_overall(const struct result *result)
{
    struct speed logs = {0, 0, 0};
    int count = 0;
    for (size_t i = 0; i < result->case_count; i++) {
        const struct case_result *timed = &result->cases[i];
        if (timed->group != GROUP_TIMED)
            continue;
        if (timed->verdict != VERDICT_PASSED)
            return no_speed;
        logs.gflops += log(timed->speed.gflops);
        logs.low += log(timed->speed.low);
        logs.high += log(timed->speed.high);
        count++;
    }
    if (count == 0)
        return no_speed;
    return (struct speed){exp(logs.gflops / count), exp(logs.low / count), exp(logs.high / count)};
}

/* Which case speaks for the result: the first of those that rate highest here. */
static int case_weight(const struct case_result *judged)
{
    enum verdict verdict = judged->verdict;
    if (judged->left_for_gpu)
        return -1;
    if (verdict == VERDICT_SYSTEM_ERROR)
        return 3;
    return verdict == VERDICT_PASSED ? 0 : verdict == VERDICT_SKIPPED ? 1 : 2;
}

void result_conclude(struct result *result)
{
    const struct case_result *deciding = &result->cases[0];
    result->inspected = true;
    for (size_t i = 0; i < result->case_count; i++) {
        const struct case_result *next = &result->cases[i];
        if (case_weight(next) > case_weight(deciding))
            deciding = next;
        result->inspected &= next->inspection != INSPECTION_UNFINISHED;
    }
    /* A case that was skipped though none failed is our fault. */
    result->verdict = deciding->verdict == VERDICT_SKIPPED && !deciding->left_for_gpu
                          ? VERDICT_SYSTEM_ERROR
                          : deciding->verdict;
    text_copy(result->message, sizeof result->message, deciding->message);
    result->speed = speed_overall(result);
}

#define REWORD(text) language_reword(result->language, text, sizeof(text))

void result_reword(struct result *result)
{
    REWORD(result->message);
    REWORD(result->profile.reason);
    for (size_t i = 0; i < result->case_count; i++)
        REWORD(result->cases[i].message);
    for (size_t i = 0; i < result->finding_count; i++)
        REWORD(result->findings[i].summary);
    for (size_t i = 0; i < result->profile.advice_count; i++) {
        REWORD(result->profile.advice[i].summary);
        REWORD(result->profile.advice[i].remedy);
    }
}

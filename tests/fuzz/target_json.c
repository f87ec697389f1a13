/* Our own JSON formats: the assignment, a result, an upload and a manifest. */
#include "grader/api/upload_body.h"
#include "grader/roll/late.h"
#include "grader/store/manifest.h"
#include "harness/report/report.h"
#include "tests/fuzz/targets.h"

#include <math.h>
#include <string.h>

static void result_examine(const struct assignment *assignment, const struct result *result)
{
    const struct baseline *baseline = assignment_baseline(assignment, &result->device);
    struct buffer text = buffer_with_cap(REPORT_LONGEST);
    report_write(
        &(struct report){
            .assignment = assignment, .result = result, .baseline = baseline, .subject = "s1"},
        &text);
    fuzz_require(text_is_safe(buffer_text(&text)));
    buffer_free(&text);
    if (result->partial || result->verdict == VERDICT_SYSTEM_ERROR)
        return;
    struct points points;
    points_award(assignment, result, baseline, &points);
    fuzz_require(points.total.earned >= 0 &&
                 points.total.earned <= points.total.possible * (1 + 1e-9));
}

bool fuzz_assignment(const struct buffer *input)
{
    static struct assignment assignment;
    static struct result result;
    struct error error;
    if (!assignment_load(fuzz_file(input, "assignment.json"), &assignment, &error)) {
        fuzz_require(error.kind == ERROR_INPUT);
        return false;
    }
    struct late_rule rule;
    fuzz_require(late_rule_read(&assignment.late, &rule, &error) || error.kind == ERROR_INPUT);
    result_init(&result);
    result.device = (struct device){.name = "device", .type = DEVICE_CPU};
    for (size_t i = 0; i < assignment.case_count; i++) {
        if (!case_runs_on(&assignment.cases[i], DEVICE_CPU))
            continue;
        struct case_result *passed = result_add_case(&result, &assignment.cases[i]);
        passed->verdict = VERDICT_PASSED;
        passed->speed = (struct speed){10, 9, 11};
    }
    result_conclude(&result);
    result_examine(&assignment, &result);
    result_free(&result);
    return true;
}

bool fuzz_result(const struct buffer *input)
{
    static struct assignment assignment;
    static struct result result;
    struct error error;
    fuzz_require(assignment.case_count > 0 || assignment_load(NULL, &assignment, &error));
    cJSON *json = json_parse(input->data, input->length, &error);
    if (!json)
        return false;
    bool ok = result_from_json(json, &result, &error);
    cJSON_Delete(json);
    if (ok) {
        result_examine(&assignment, &result);
        json = result_to_json(&result);
        result_free(&result);
        fuzz_require(result_from_json(json, &result, &error));
        cJSON_Delete(json);
    }
    result_free(&result);
    return ok;
}

bool fuzz_upload(const struct buffer *input)
{
    static struct upload upload;
    struct error error;
    struct buffer text = buffer_with_cap(UPLOAD_LARGEST);
    bool ok = upload_parse(input->data, input->length, &upload, &error);
    fuzz_require(ok ? upload_print(&upload, &text, &error) : error.kind == ERROR_INPUT);
    for (size_t i = 0; ok && i < upload.student_count; i++)
        fuzz_require(text_is_safe(upload.students[i].nickname) &&
                     !isinf(upload.students[i].graded.speed.gflops));
    upload_free(&upload);
    fuzz_require(!ok || upload_parse(text.data, text.length, &upload, &error));
    if (ok)
        upload_free(&upload);
    buffer_free(&text);
    return ok;
}

/* The input is the second of a run's intakes, so that it may keep ranges of the first. */
bool fuzz_manifest(const struct buffer *input)
{
    static struct buffer first = {.cap = MIB};
    struct error error;
    fuzz_require(first.length > 0 ||
                 file_read("tests/fixtures/v1/run/intakes/000001.json", &first, &error));
    struct store store = {0};
    char intakes[PATH_SIZE];
    path_folder(intakes, fuzz_file(&first, "intakes/000001.json"));
    path_folder(store.folder, intakes);
    fuzz_file(input, "intakes/000002.json");
    struct manifest manifest;
    bool ok = manifest_load(&store, &manifest, &error);
    fuzz_require(ok || error.kind == ERROR_INPUT);
    for (guint i = 0; ok && i < manifest.attempts->len; i++)
        fuzz_require(!strpbrk(attempt_source(manifest.attempts->pdata[i]).text, "./"));
    manifest_free(&manifest);
    return ok;
}

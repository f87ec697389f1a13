#include "results.h"

#include "harness/report/report.h"

#include <math.h>

struct test {
    char name[CASE_NAME_SIZE + 64];
    char number[16];
    double score, max_score;
    char status[8];
    char output[256];
    char output_format[8];
    char visibility[8];
};

struct marks {
    double score;
    double execution_time;
    struct test tests[CASES_MOST];
    size_t test_count;
};

static const struct field test_fields[] = {
    {"name", FIELD_TEXT, MEMBER(struct test, name)},
    {"number", FIELD_TEXT, MEMBER(struct test, number)},
    {"score", FIELD_NUMBER, MEMBER(struct test, score)},
    {"max_score", FIELD_NUMBER, MEMBER(struct test, max_score)},
    {"status", FIELD_TEXT, MEMBER(struct test, status)},
    {"output", FIELD_TEXT, MEMBER(struct test, output)},
    {"output_format", FIELD_TEXT, MEMBER(struct test, output_format)},
    {"visibility", FIELD_TEXT, MEMBER(struct test, visibility)},
    {0},
};

static const struct field marks_fields[] = {
    {"score", FIELD_NUMBER, MEMBER(struct marks, score)},
    {"execution_time", FIELD_NUMBER, MEMBER(struct marks, execution_time)},
    {"tests", FIELD_LIST, LIST_MEMBER(struct marks, tests, test_count), .fields = test_fields},
    {0},
};

/* Takes over `json`. Gradescope renders an output as HTML unless it is told otherwise. */
static cJSON *output_attach(cJSON *json, const char *output)
{
    if (json && cJSON_AddStringToObject(json, "output", output) &&
        cJSON_AddStringToObject(json, "output_format", "text") &&
        cJSON_AddStringToObject(json, "visibility", "visible") &&
        cJSON_AddStringToObject(json, "stdout_visibility", "hidden"))
        return json;
    cJSON_Delete(json);
    return NULL;
}

static void test_add(struct marks *marks, const struct report *report,
                     const struct test_case *test_case, const struct points *points)
{
    const struct result *result = report->result;
    const struct case_result *measured = result_case(result, test_case->name);
    enum verdict verdict = measured ? measured->verdict : result->verdict;
    struct test *test = &marks->tests[marks->test_count++];
    *test = (struct test){
        .score = measured ? points->cases[measured - result->cases].tally.earned : 0,
        .max_score = test_case->points,
        .output_format = "text",
        .visibility = "visible",
    };
    text_format(test->number, sizeof test->number, "%zu", marks->test_count);
    text_copy(test->status, sizeof test->status, verdict == VERDICT_PASSED ? "passed" : "failed");
    const char *group = case_group_names[test_case->group], *message = "";
    if (assignment_hides(report->assignment, result->device.type, test_case->name)) {
        text_format(test->name, sizeof test->name, "%s: hidden", group);
    } else {
        text_format(test->name, sizeof test->name, "%s: %s, %s", group, test_case->name,
                    shape_shown(test_case->shape).text);
        message = measured ? measured->message : "";
    }
    text_format(test->output, sizeof test->output, "%s%s%s", verdict_names[verdict],
                message[0] ? ": " : "", message);
}

cJSON *results_of_run(const struct assignment *assignment, const struct result *result,
                      const char *kernel_name)
{
    const struct report report = {assignment, result, .subject = kernel_name};
    struct points points;
    points_award(assignment, result, NULL, &points);
    struct marks marks = {points.total.earned, .execution_time = ceil(result->seconds.total)};
    for (size_t i = 0; i < assignment->case_count; i++)
        test_add(&marks, &report, &assignment->cases[i], &points);

    struct buffer text = buffer_with_cap(REPORT_LONGEST + KIB);
    report_write(&report, &text);
    buffer_add(&text,
               "\nOnly correctness is marked here. Speed is measured on the course's GPU.\n");
    cJSON *json = text.out_of_memory
                      ? NULL
                      : output_attach(fields_write(marks_fields, &marks), buffer_text(&text));
    buffer_free(&text);
    return json;
}

static cJSON *results_not_graded(const char *reason, const char *output)
{
    static struct marks marks = {.tests = {{.number = "1",
                                            .status = "failed",
                                            .output = "No case was judged.",
                                            .output_format = "text",
                                            .visibility = "visible"}},
                                 .test_count = 1};
    text_format(marks.tests[0].name, sizeof marks.tests[0].name, "NOT GRADED: %s", reason);
    return output_attach(fields_write(marks_fields, &marks), output);
}

cJSON *results_of_fault(void)
{
    return results_not_graded("the grading machine failed",
                              "The grading machine failed, so the 0 shown here is no grade. That "
                              "is not your kernel's fault. Submit it again, or tell the course's "
                              "staff.");
}

cJSON *results_left_for_gpu(void)
{
    return results_not_graded("it needs a GPU",
                              "Some cases of this file can run only on a GPU, and there is none "
                              "here. So the 0 shown here is no grade: the course's staff will mark "
                              "it on their GPU.");
}

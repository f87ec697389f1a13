#include "tests/support/class.h"

#include "grader/admit/admit.h"
#include "grader/dispatch/missing.h"

const struct device class_device = {.name = "Test CPU", .type = DEVICE_CPU, .driver = "1"};

const char *class_assignment(const char *more)
{
    return test_format(
        "{\"cases\": [\n"
        "{\"name\": \"aligned\", \"group\": \"correctness\", \"shape\": \"128x128x128\", "
        "\"points\": 30},\n"
        "{\"name\": \"odd\", \"group\": \"odd\", \"shape\": \"9x6x11\", \"points\": 20, "
        "\"inspect\": true},\n"
        "{\"name\": \"secret\", \"group\": \"odd\", \"shape\": \"5x7x3\", \"points\": 10, "
        "\"hidden\": true},\n"
        "{\"name\": \"timed\", \"group\": \"timed\", \"shape\": \"128x128x256\", \"points\": "
        "40}],\n"
        "\"limits\": {\"timing_seconds\": 0.05},\n"
        "\"speed\": {\"curve\": \"linear\", \"zero_at\": 0, \"full_at\": 1}%s}\n",
        more);
}

void class_result(const struct classmate_result *stated, struct result *result)
{
    static struct assignment assignment;
    struct error error;
    if (assignment.case_count == 0)
        assert_ok(assignment_from_json(test_json(class_assignment("")), &assignment, &error),
                  error);
    result_init(result);
    result->device = class_device;
    result->confined = true;
    for (size_t i = 0; i < assignment.case_count; i++) {
        struct case_result *added = result_add_case(result, &assignment.cases[i]);
        added->verdict = VERDICT_PASSED;
        if (stated->failing && strcmp(stated->failing, added->name) == 0) {
            added->verdict = stated->verdict;
            text_format(added->message, sizeof added->message, "failed at %s",
                        shape_spelled(added->shape).text);
        } else if (added->group == GROUP_TIMED) {
            added->speed =
                (struct speed){stated->gflops, stated->gflops * 0.99, stated->gflops * 1.01};
        }
    }
    result_conclude(result);
}

const char *class_run(const char *assignment, const struct classmate_result *students)
{
    for (const struct classmate_result *student = students; student->id; student++)
        scratch_write(test_format("download/%s/kernel.cl", student->id),
                      test_format("/* %s */ __kernel void sgemm() {}\n", student->id));
    const char *run = scratch_path("run");
    struct admission admission = {scratch_path("download"),
                                  {scratch_write("assignment.json", assignment)}};
    struct store store;
    struct error error;
    assert_ok(store_open(&store, run, STORE_CREATE, &error) &&
                  admission_apply(&admission, &store, &error) &&
                  measure_adopt_device(&store, &class_device, &error),
              error);
    struct gradebook *book = gradebook_load(run, &error);
    assert_ok(book, error);
    for (const struct classmate_result *student = students; student->id; student++) {
        struct result result;
        class_result(student, &result);
        struct result_key key = {book->setup, gradebook_find(book, student->id)->source};
        struct record record = {.measured = 1770000000};
        assert_ok(results_add(&store, key, STANDING_COUNTS, &result, &record, &error), error);
    }
    gradebook_free(book);
    store_close(&store);
    return run;
}

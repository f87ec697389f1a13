/* `grade` and its companions with the real harness, on the CPU, under an assignment of tiny cases.
 */
#include "tests/support/scripted.h"

#define RUN scratch_path("run")

#define must(...) succeeded(grader(__VA_ARGS__))

static void sample_hand_in(const char *sample, const char *id)
{
    scratch_write(test_format("a class/%s/kernel.cl", id),
                  test_read(test_format("submissions/sample/%s/kernel.cl", sample)));
}

static struct finished class_grade(void)
{
    scratch_write("reference/kernel.cl", test_read("submissions/sample/s101/kernel.cl"));
    const char *assignment = scratch_write(
        "assignment.json", class_assignment(", \"reference\": {\"cpu\": \"reference\"}"));
    return must("grade", scratch_path("a class"), "--out", RUN, "--assignment", assignment,
                "--device", "cpu", "--unconfined");
}

START_TEST(a_class_is_graded_once_and_a_launch_can_be_attached)
{
    real_machine_make();
    sample_hand_in("s101", "good");
    sample_hand_in("s101", "good twin");
    sample_hand_in("s106", "typo");
    sample_hand_in("s102", "short");
    scratch_write("a class/short/launch.h",
                  "#define SGEMM_LOCAL 1, 1\n#define SGEMM_GLOBAL 1, 1\n");
    struct finished first = class_grade();
    assert_contains(first.err, "Kernels to measure: 3");
    assert_contains(first.out, "2 passed, 1 wrong-answer, 1 build-error");
    const cJSON *ranking = test_json(must("rank", RUN, "--json").out);
    ck_assert_str_eq(json_text_at(ranking, "entries.1.id"), "good twin");
    ck_assert_double_eq(json_number_at(ranking, "entries.1.rank"), 1);
    ck_assert_double_gt(json_number_at(ranking, "entries.1.score"), 60);
    ck_assert_double_eq(json_number_at(ranking, "entries.3.score"), 0);
    assert_contains(must("show", RUN, "typo", "--feedback").out, "prodcut");
    assert_contains(class_grade().err, "Nothing new to measure");

    scratch_write("run/times.csv", "id,time\nshort,2026-03-10 12:00\n");
    struct finished attached = must("attach", RUN, "short", "submissions/sample/s102/launch.h",
                                    "--reason", "from the report", "--unconfined");
    assert_contains(attached.out, "wrong-answer → passed");
    assert_contains(class_grade().err, "Nothing new to measure");
    const char *shown = must("show", RUN, "short").out;
    assert_contains(shown, "short: passed");
    assert_contains(shown, "from the report");
    assert_contains(shown, "2026-03-10 12:00");
    assert_contains(must("attach", RUN, "short", "--remove", "--unconfined").out,
                    "passed → wrong-answer");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, a_class_is_graded_once_and_a_launch_can_be_attached);
}

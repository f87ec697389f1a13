/* The warnings for what the course's GPU would refuse. */
#include "harness/explain/course_limits.h"
#include "tests/support/sources.h"

static struct assignment assignment;

static void assignment_read(void)
{
    struct error error;
    assert_ok(assignment_load(NULL, &assignment, &error), error);
}

static const struct {
    struct step step;
    const char *warning;
} launches[] = {
    {{.geometry.local = {4, 4, 64}, .local_memory_bytes = 49152}, NULL},
    {{.geometry.local = {1, 1, 65}},
     "65 work-items in its third dimension, and the limit there is 64"},
    {{.geometry.local = {1025, 1, 1}}, "1025 work-items, and the limit there is 1024"},
    {{.local_memory_bytes = 49153}, "49153 bytes of __local"},
    {{.arguments = {{.buffer = MATRIX_B, .is_constant = true}}, .argument_count = 1},
     "B is __constant rather than __global, and takes up to 67108864 bytes"},
    {{.arguments = {{.buffer = MATRIX_COUNT, .is_constant = true}}, .argument_count = 1}, NULL},
};

START_TEST(a_launch_past_a_limit_is_warned)
{
    static struct plan plan;
    struct finding finding;
    assignment_read();
    plan_init(&plan, (struct shape){2, 2, 2});
    plan.buffers[plan.buffer_count++] = (struct plan_buffer){"table", .bytes = 65536};
    plan.steps[plan.step_count++] = launches[_i].step;
    bool warned = plan_exceeds_course_gpu(&plan, NULL, &assignment, &finding);
    ck_assert_int_eq(warned, launches[_i].warning != NULL);
    if (warned)
        assert_contains(finding.summary, launches[_i].warning);
}
END_TEST

static const struct {
    const char *text;
    int line; /* of the warning, or 0 */
} sources[] = {
    {"__constant float t[16384] = {1};", 0},
    {"#define SIDE 128\nconstant float t[SIDE][SIDE + 1] = {{1}};", 2},
    {"typedef uint4 row;\n__constant row t[4096] = {0};\n__constant char one[] = {1};", 3},
    {"kernel void sgemm(__constant float t[99999]) { __constant float *p = t; }", 0},
};

START_TEST(constant_arrays_are_added_up)
{
    static struct result result;
    struct error error;
    assignment_read();
    result_init(&result);
    assert_ok(constant_arrays_review(test_source(sources[_i].text), &assignment.course_gpu, &result,
                                     &error),
              error);
    ck_assert_int_eq(result.findings[0].line, sources[_i].line);
    result_free(&result);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_loop_test(tests, a_launch_past_a_limit_is_warned, 0, COUNT_OF(launches));
    tcase_add_loop_test(tests, constant_arrays_are_added_up, 0, COUNT_OF(sources));
}

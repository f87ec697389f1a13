/* The logs here are in the forms that PoCL, NVIDIA's compiler and Oclgrind print. */
#include "harness/source/build_log.h"
#include "tests/support/sources.h"

static const struct shape shape = {1, 1, 1};
static struct result result;

static const struct finding *explain(const struct unit *unit, const char *log, bool failed)
{
    struct error error;
    result_free(&result);
    result_init(&result);
    assert_ok(build_log_explain(unit, log, failed, &result, &error), error);
    return result.findings;
}

static const char *const forms[][2] = {
    {"error: /tmp/c/tempfile_a.cl:", ":3: no such thing\n"},
    {"error: /tmp/c/tempfile_a.cl:", ":3 <Spelling=/tmp/c/tempfile_a.cl:1:9>: no such thing\n"},
    {"<kernel>:", ":3: error: no such thing\n  two\n  ^\n<kernel>:1:1: note: here\n"},
    {"input.cl:", ":3: fatal error: no such thing\n"},
};

START_TEST(an_error_gets_the_students_line)
{
    scratch_write("launch.h", "\n\n\n");
    const struct unit *unit = test_unit(test_source("one\n  two\n"), shape);
    const struct finding *finding = explain(
        unit, test_format("%s%d%s", forms[_i][0], test_unit_line(unit, "two"), forms[_i][1]), true);
    ck_assert_uint_eq(result.finding_count, 1);
    ck_assert_str_eq(finding->file, "kernel.cl");
    ck_assert_int_eq(finding->line, 2);
    ck_assert_str_eq(finding->summary, "error: no such thing.");
}
END_TEST

START_TEST(an_error_in_a_launch_macro_points_at_its_live_definition)
{
    const struct unit *unit = test_unit(
        test_source("#if 1\n#define SGEMM_GLOBAL rows\n#else\n#define SGEMM_GLOBAL M\n#endif"),
        shape);
    const struct finding *finding =
        explain(unit,
                test_format("<kernel>:%d:9: error: use of undeclared identifier 'rows'\n",
                            test_unit_line(unit, "{SGEMM_GLOBAL}")),
                true);
    ck_assert_int_eq(finding->line, 2);
    assert_contains(finding->summary, "error in SGEMM_GLOBAL");
}
END_TEST

static const struct {
    const char *line, *message, *advice;
} host_mistakes[] = {
    {"SGEMM_LAUNCH(turn, N, 8, B);", "expected ')'", "each size in brackets"},
    {"SGEMM_LAUNCH(turn, (N), (8), B)", "expected ';' after do/while statement", "a semicolon"},
    {"SGEMM_HOST() {", "function cannot return function type 'void (void)'", "no round brackets"},
    {"turn<<<1, 8>>>(B);", "taking address of function is not allowed", "OpenCL has no <<<"},
    {"turn(B);", "passing '__private sgemm_buffer' to parameter of incompatible type",
     "cannot call a kernel"},
    {"float *t = SGEMM_SCRATCH(9);",
     "initializing 'float *' with an expression of incompatible type 'sgemm_buffer'",
     "variable of type sgemm_buffer"},
    {"size_t global[2];", "expected identifier or '('", "are keywords"},
};

START_TEST(a_mistake_in_a_host_function_is_shown_the_form)
{
    const struct unit *unit =
        test_unit(test_source(test_format("%s // here", host_mistakes[_i].line)), shape);
    const struct finding *finding =
        explain(unit,
                test_format("<kernel>:%d:2: error: %s\n", test_unit_line(unit, "// here"),
                            host_mistakes[_i].message),
                true);
    assert_contains(finding->summary, host_mistakes[_i].advice);
}
END_TEST

START_TEST(only_the_students_own_characters_are_called_foreign)
{
    /* The second is so long that it is quoted with an ellipsis. */
    const char *lines[] = {"x = a − b;", test_format("x = a;%190s y = b + c + d;", "")};
    const struct unit *unit = test_unit(test_source(lines[_i]), shape);
    const struct finding *finding = explain(
        unit, test_format("<kernel>:%d:2: error: no\n", test_unit_line(unit, "x = a")), true);
    ck_assert_int_eq(strstr(finding->summary, "other than ASCII") != NULL, _i == 0);
}
END_TEST

START_TEST(an_error_in_our_lines_is_put_at_the_end_of_the_file)
{
    const struct unit *unit = test_unit(test_source("void f() {\nint x;\n"), shape);
    const struct finding *finding =
        explain(unit, test_format("<kernel>:%d:1: error: expected '}'\n", unit->line_count), true);
    ck_assert_int_eq(finding->line, 2);
    assert_contains(finding->summary, "closing brace");
}
END_TEST

START_TEST(a_log_in_no_known_form_is_shown_as_it_is)
{
    const struct finding *finding =
        explain(test_unit(test_source(""), shape), "ptxas error : too much shared data", true);
    ck_assert_str_eq(finding->detail, "ptxas error : too much shared data");
    result_free(&result);
}
END_TEST

START_TEST(only_warnings_that_matter_are_kept)
{
    const struct unit *unit = test_unit(test_source("one\ntwo\n"), shape);
    const struct finding *finding =
        explain(unit,
                test_format("<kernel>:%d:1: warning: unused variable 'x'\n"
                            "<kernel>:%d:1: warning: variable 's' is uninitialized when used\n",
                            test_unit_line(unit, "one\n"), test_unit_line(unit, "two\n")),
                false);
    ck_assert_uint_eq(result.finding_count, 1);
    ck_assert_int_eq(finding->kind, FINDING_COMPILER_WARNING);
    ck_assert_int_eq(finding->line, 2);
}
END_TEST

START_TEST(a_doubt_about_a_variable_is_shown_only_where_it_is_added_to)
{
    const struct unit *unit = test_unit(test_source("sum = fma(part, b, sum);"), shape);
    for (int is_sum = 0; is_sum < 2; is_sum++) {
        explain(unit,
                test_format("<kernel>:%d:1: warning: variable '%s' may be uninitialized\n",
                            test_unit_line(unit, "fma"), is_sum ? "sum" : "part"),
                false);
        ck_assert_int_eq(result.finding_count, is_sum);
    }
}
END_TEST

START_TEST(rounding_to_an_integer_matters_only_in_a_sum)
{
    const struct unit *unit =
        test_unit(test_source("int tiles = ceil(K / 8.0f);\nsum += a;"), shape);
    for (int is_sum = 0; is_sum < 2; is_sum++) {
        explain(unit,
                test_format("<kernel>:%d:1: warning: implicit conversion turns floating-point "
                            "number into integer: 'float' to 'int'\n",
                            test_unit_line(unit, is_sum ? "sum +=" : "tiles")),
                false);
        ck_assert_int_eq(result.finding_count, is_sum);
    }
}
END_TEST

START_TEST(cuda_is_translated_word_by_word)
{
    const struct finding *finding = explain(
        test_unit(test_source("\n__global__ void f() { int i = threadIdx.x; } // __shared__"),
                  shape),
        "", true);
    ck_assert_int_eq(finding->kind, FINDING_CUDA_SOURCE);
    ck_assert_int_eq(finding->line, 2);
    assert_contains(finding->detail, "get_local_id(0)");
    assert_lacks(finding->detail, "__local");
    finding =
        explain(test_unit(test_source("#define __shared__ __local\n"
                                      "void f() { __shared__ int blockIdx = 1; x = blockIdx; }"),
                          shape),
                "", true);
    ck_assert_int_eq(finding->kind, FINDING_BUILD_FAILED);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_loop_test(tests, an_error_gets_the_students_line, 0, COUNT_OF(forms));
    tcase_add_test(tests, an_error_in_a_launch_macro_points_at_its_live_definition);
    tcase_add_loop_test(tests, a_mistake_in_a_host_function_is_shown_the_form, 0,
                        COUNT_OF(host_mistakes));
    tcase_add_loop_test(tests, only_the_students_own_characters_are_called_foreign, 0, 2);
    tcase_add_test(tests, an_error_in_our_lines_is_put_at_the_end_of_the_file);
    tcase_add_test(tests, a_log_in_no_known_form_is_shown_as_it_is);
    tcase_add_test(tests, only_warnings_that_matter_are_kept);
    tcase_add_test(tests, a_doubt_about_a_variable_is_shown_only_where_it_is_added_to);
    tcase_add_test(tests, rounding_to_an_integer_matters_only_in_a_sum);
    tcase_add_test(tests, cuda_is_translated_word_by_word);
}

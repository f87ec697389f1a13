#include "grader/base/builtin.h"
#include "grader/course/edition.h"
#include "grader/course/handout.h"
#include "tests/support/support.h"

static struct error error;
static struct assignment edited;

/* Every secret has 777 in it. */
#define SECRETS(RELEASED)                                                                \
    "{\"release_hidden\": " RELEASED                                                     \
    ", \"reference\": {\"gpu\": \"solution-777.cl\"}, \"cases\": ["                      \
    "{\"group\": \"odd\", \"shape\": \"777x3x5\", \"points\": 1, \"hidden\": true},"     \
    "{\"group\": \"odd\", \"shape\": \"3x4x5\", \"points\": 2},"                         \
    "{\"group\": \"timed\", \"shape\": \"64x64x64\", \"points\": 3},"                    \
    "{\"name\": \"k-777\", \"group\": \"timed\", \"shape\": \"9x9x777\", \"points\": 4," \
    " \"hidden\": true}], \"baselines\": [{\"device\": \"a GPU\", \"speeds\": ["         \
    "{\"shape\": \"9x9x777\", \"gflops\": 1}, {\"shape\": \"64x64x64\", \"gflops\": 2}," \
    "{\"shape\": \"777x777x777\", \"gflops\": 3}],"                                      \
    "\"rungs\": [{\"name\": \"01\", \"title\": \"Naive\", \"gflops\": 0.5}]},"           \
    "{\"device\": \"a CPU\", \"speeds\": [{\"shape\": \"9x9x777\", \"gflops\": 1}]}]}"

/* NULL if it is refused. */
static const char *edition_of(const char *text, enum edition edition)
{
    struct buffer out = buffer_with_cap(ASSIGNMENT_LARGEST);
    bool ok = edition_write(test_json(text), edition, &out, &error);
    text = ok ? test_format("%s", buffer_text(&out)) : NULL;
    buffer_free(&out);
    if (ok)
        assert_ok(assignment_from_json(test_json(text), &edited, &error), error);
    return text;
}

START_TEST(students_get_no_hidden_case_figure_or_solution)
{
    const char *text = edition_of(SECRETS("false"), EDITION_STUDENT);
    assert_lacks(text, "777");
    ck_assert_uint_eq(edited.case_count, 2);
    ck_assert_str_eq(edited.cases[0].name, "odd-2");
    const struct baseline *baseline =
        assignment_baseline(&edited, &(struct device){"a GPU", DEVICE_GPU});
    ck_assert_double_eq(baseline_gflops_at(baseline, edited.cases[1].shape), 2);
    ck_assert_double_eq(baseline->rungs[0].gflops, 0.5);
}
END_TEST

START_TEST(released_cases_are_handed_out)
{
    const char *text = edition_of(SECRETS("true"), EDITION_STUDENT);
    assert_lacks(text, "solution");
    ck_assert_uint_eq(edited.case_count, 4);
    ck_assert_uint_eq(edited.baselines[0].speed_count, 2);
}
END_TEST

START_TEST(gradescope_keeps_hidden_cases_and_drops_speed)
{
    edition_of(SECRETS("false"), EDITION_GRADESCOPE);
    ck_assert_uint_eq(edited.case_count, 2);
    ck_assert(edited.cases[0].hidden);
    ck_assert_uint_eq(edited.baseline_count, 0);
    ck_assert_int_eq(edited.limits.memory_mib, GRADESCOPE_WORKER_MIB);
}
END_TEST

START_TEST(an_edition_with_no_case_is_refused)
{
    const char *text = "{\"cases\": [{\"group\": \"timed\", \"shape\": \"8x8x8\", \"points\": 1, "
                       "\"hidden\": true}]}";
    ck_assert_ptr_null(edition_of(text, EDITION_STUDENT));
    assert_contains(error.message, "every case is hidden");
    ck_assert_ptr_null(edition_of(text, EDITION_GRADESCOPE));
    assert_contains(error.message, "nothing to mark");
}
END_TEST

START_TEST(the_only_kernel_in_a_handout_is_the_courses_skeleton)
{
    scratch_write("skeleton.cl", "our own\n");
    struct course course;
    assert_ok(course_load(scratch_write("a.json", SECRETS("false")), &course, &error), error);
    g_autoptr(GPtrArray) files = stored_files_new();
    assert_ok(handout_gather(&course, files, &error), error);
    course_free(&course);
    int kernels = 0;
    for (guint i = 0; i < files->len; i++) {
        const struct stored_file *file = files->pdata[i];
        assert_lacks(file->data, "x777");
        if (g_str_has_suffix(file->name, ".cl")) {
            ck_assert_str_eq(file->data, "our own\n");
            kernels++;
        }
    }
    ck_assert_int_eq(kernels, 1);
}
END_TEST

START_TEST(a_skeleton_is_handed_out_with_its_headers_and_no_others)
{
    scratch_write("skeleton.cl", "#include \"tiles.h\"\n");
    scratch_write("tiles.h", "#define TILE 8\n");
    scratch_write("launch.h", "#define SGEMM_LOCAL TILE, TILE\n");
    scratch_write("solution.h", "the answer\n");
    const char *assignment = scratch_write("a.json", SECRETS("false"));
    struct course course;
    assert_ok(course_load(assignment, &course, &error), error);
    g_autoptr(GPtrArray) files = stored_files_new();
    assert_ok(handout_gather(&course, files, &error), error);
    course_free(&course);
    const char *names = "";
    for (guint i = 0; i < files->len; i++) {
        const struct stored_file *file = files->pdata[i];
        if (g_str_has_prefix(file->name, "submissions/mine/"))
            names = test_format("%s %s", names, path_name(file->name));
    }
    ck_assert_str_eq(names, " kernel.cl launch.h tiles.h");

    scratch_write("inner/skeleton.cl", "#include \"../solution.h\"\n");
    assert_ok(course_load(scratch_write("inner/a.json", SECRETS("false")), &course, &error), error);
    ck_assert_uint_eq(course.skeletons[LANGUAGE_OPENCL].files->len, 1);
    course_free(&course);

    scratch_write("skeleton.cl", test_keep(g_strnfill(2 * MIB, ' ')));
    ck_assert(!course_load(assignment, &course, &error));
    ck_assert_int_eq(error.kind, ERROR_INPUT);
    course_free(&course);
}
END_TEST

START_TEST(init_makes_a_course_and_never_replaces_a_file)
{
    assert_ok(course_create(scratch_path("new/my course"), NULL, NULL, &error), error);
    ck_assert_str_eq(test_read(scratch_path("new/my course/assignment.json")),
                     default_assignment_text);
    ck_assert_str_eq(test_read(scratch_path("new/my course/skeleton.cl")),
                     builtin_skeleton(&languages[LANGUAGE_OPENCL])->data);
    const char *mine = scratch_write("old/skeleton.cl", "mine");
    ck_assert(!course_create(scratch_path("old"), NULL, NULL, &error));
    ck_assert_int_eq(error.kind, ERROR_INPUT);
    ck_assert_str_eq(test_read(mine), "mine");
    ck_assert(!path_is_file(scratch_path("old/assignment.json")));
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, students_get_no_hidden_case_figure_or_solution);
    tcase_add_test(tests, released_cases_are_handed_out);
    tcase_add_test(tests, gradescope_keeps_hidden_cases_and_drops_speed);
    tcase_add_test(tests, an_edition_with_no_case_is_refused);
    tcase_add_test(tests, the_only_kernel_in_a_handout_is_the_courses_skeleton);
    tcase_add_test(tests, a_skeleton_is_handed_out_with_its_headers_and_no_others);
    tcase_add_test(tests, init_makes_a_course_and_never_replaces_a_file);
}

#include "grader/report/source_view.h"
#include "grader/report/staff_page.h"
#include "harness/base/random.h"
#include "harness/model/standing.h"
#include "tests/support/support.h"

#include <math.h>

static struct error error;
static struct grade grades[8];
static struct gradebook book = {.grades = grades, .maximum = 100, .measured = TIME_NONE};
static struct class_figures figures;

static void book_start(void)
{
    assert_ok(assignment_load(NULL, &book.assignment, &error), error);
    book.device = (struct device){"a CPU", DEVICE_CPU};
    book.warnings = g_ptr_array_new();
    book.intake_notes = g_ptr_array_new();
}

static struct grade *grade_add(const char *id, enum grade_state state, enum verdict verdict,
                               double score)
{
    grades[book.count] = (struct grade){.id = id,
                                        .name = "",
                                        .team = "",
                                        .message = "",
                                        .reason = "",
                                        .notes = "",
                                        .state = state,
                                        .verdict = verdict,
                                        .score = score,
                                        .override = NAN,
                                        .baseline_share = NAN,
                                        .speed = {NAN, NAN, NAN}};
    return &grades[book.count++];
}

/* Every case passes but `failed`, or all of them if that is NULL. */
static void result_count(const struct grade *grade, const char *failed, enum finding_kind kind)
{
    struct result result;
    result_init(&result);
    for (size_t i = 0; i < figures.case_count; i++) {
        struct case_result *next = result_add_case(&result, figures.cases[i].test_case);
        next->verdict =
            !failed || strcmp(next->name, failed) == 0 ? grade->verdict : VERDICT_PASSED;
    }
    for (int line = 1; line <= 2; line++)
        assert_ok(result_add_finding(&result, &(struct finding){kind, .line = line}, &error),
                  error);
    figures_add(&figures, grade, &result);
    result_free(&result);
}

static const char *page_finished(void)
{
    figures_finish(&figures);
    struct buffer out = buffer_with_cap(STAFF_PAGE_LARGEST);
    staff_page_write(&figures, "", &out);
    const char *page = test_format("%s", buffer_text(&out));
    buffer_free(&out);
    ck_assert(g_utf8_validate(page, -1, NULL));
    assert_lacks(page, "nan");
    return page;
}

START_TEST(scores_fall_in_tenths_with_full_marks_in_the_last)
{
    double scores[] = {100, 0, 9.99, 10, 105, 90, -1};
    struct histogram histogram;
    histogram_of_scores(scores, COUNT_OF(scores), 100, &histogram);
    ck_assert_mem_eq(histogram.counts, ((size_t[10]){3, 1, [9] = 3}), 10 * sizeof(size_t));
    ck_assert_double_eq(histogram.median, 10);
}
END_TEST

START_TEST(every_speed_lies_in_the_bin_that_counts_it)
{
    uint64_t random = (uint64_t)_i;
    double speeds[50], decades = 7 * random_fraction(&random);
    for (size_t i = 0; i < COUNT_OF(speeds); i++)
        speeds[i] = i == 0 ? 0.1 : pow(10, decades * random_fraction(&random) - 2);
    struct histogram histogram;
    histogram_of_speeds(speeds, COUNT_OF(speeds), &histogram);
    size_t total = 0;
    for (size_t bin = 0; bin < histogram.bin_count; bin++) {
        size_t inside = 0;
        for (size_t i = 0; i < COUNT_OF(speeds); i++)
            inside += speeds[i] >= histogram.edges[bin] && speeds[i] < histogram.edges[bin + 1];
        ck_assert_uint_eq(histogram.counts[bin], inside);
        total += inside;
    }
    ck_assert_uint_eq(total, COUNT_OF(speeds));
}
END_TEST

START_TEST(only_graded_submissions_are_in_the_figures)
{
    book_start();
    grade_add("a", GRADE_GRADED, VERDICT_RACE, 80);
    grade_add("b", GRADE_GRADED, VERDICT_RACE, 60);
    grade_add("c", GRADE_MISSING, VERDICT_MISSING, 0);
    grade_add("d", GRADE_EXCUSED, VERDICT_PASSED, NAN);
    grade_add("e", GRADE_UNGRADED, VERDICT_SYSTEM_ERROR, NAN)->review[REVIEW_UNMEASURED] = true;
    figures_start(&figures, &book);
    const char *page = page_finished();
    assert_contains(page, "median 70 of 100, from 60 to 80");
    assert_contains(page, "<b>1</b> not graded yet<li><b>1</b> need a look");
    assert_contains(page, review_texts[REVIEW_UNMEASURED].meaning);
    assert_contains(page, ">e</a> <td><td class=number><td");
}
END_TEST

START_TEST(faults_count_students_and_cases_count_the_kernels_that_ran)
{
    book_start();
    for (int i = 0; i < 2; i++)
        grade_add("edge", GRADE_GRADED, VERDICT_WRONG_ANSWER, 50);
    grade_add("racer", GRADE_GRADED, VERDICT_RACE, 50);
    grade_add("broken", GRADE_GRADED, VERDICT_BUILD_ERROR, 0);
    grade_add("printer", GRADE_GRADED, VERDICT_PASSED, 100);
    figures_start(&figures, &book);
    result_count(&grades[0], "odd-k", FINDING_DROPS_TERMS);
    result_count(&grades[1], "odd-k", FINDING_DROPS_TERMS);
    result_count(&grades[2], "tall", FINDING_DATA_RACE);
    result_count(&grades[3], NULL, FINDING_BUILD_FAILED);
    result_count(&grades[4], NULL, FINDING_PRINTF);
    const char *page = page_finished();
    ck_assert_int_eq(figures.faults[0].kind, FINDING_DROPS_TERMS);
    ck_assert_uint_eq(figures.faults[0].grades->len, 2);
    ck_assert_uint_eq(figures.faults[3].grades->len, 0);
    ck_assert_str_eq(figures.cases[0].test_case->name, "odd-k");
    ck_assert_uint_eq(figures.cases[0].failed, 2);
    ck_assert_uint_eq(figures.cases[0].ran, 4);
    assert_contains(page, "tall<td>384×128×256<td class=quiet>most often race");
}
END_TEST

START_TEST(everyones_text_stays_text)
{
    static char hostile[] = "<img src=x>\"'&\xff\x1b 학생";
    book_start();
    text_copy(book.assignment.title, sizeof book.assignment.title, hostile);
    text_copy(book.device.name, sizeof book.device.name, hostile);
    text_copy(book.assignment.cases[0].name, CASE_NAME_SIZE, "<img src=x>");
    g_ptr_array_add(book.warnings, hostile);
    g_ptr_array_add((GPtrArray *)book.intake_notes, hostile);
    struct grade *grade = grade_add(hostile, GRADE_GRADED, VERDICT_RACE, 1);
    grade->name = grade->team = grade->message = grade->reason = grade->notes = hostile;
    memset(grade->review, true, sizeof grade->review);
    figures_start(&figures, &book);
    result_count(grade, NULL, FINDING_DATA_RACE);
    const char *page = page_finished();
    assert_lacks(page, "<img");
    assert_contains(page, "&lt;img src=x&gt;&quot;");
    assert_contains(page, "&amp;?? 학생");
}
END_TEST

START_TEST(advice_is_counted_among_those_with_a_profile)
{
    book_start();
    for (int i = 0; i < 3; i++)
        grade_add("a", GRADE_GRADED, VERDICT_PASSED, 100);
    figures_start(&figures, &book);
    static struct result result;
    result_init(&result);
    figures_add(&figures, &grades[0], &result);
    profile_init(&result.profile, course_gpu_model(&book.assignment));
    result.profile.gflops = 1000;
    result.profile.shape_count = 1;
    figures_add(&figures, &grades[1], &result);
    result.profile.advice[result.profile.advice_count++].kind = ADVICE_BANK_CONFLICT;
    figures_add(&figures, &grades[2], &result);
    const char *page = page_finished();
    assert_contains(page, test_format("%s</summary><div class=students><a href=\"#card-2\">",
                                      advice_labels[ADVICE_BANK_CONFLICT]));
    assert_contains(page, "1 <small>of 2</small>");
}
END_TEST

START_TEST(an_empty_run_still_makes_a_page)
{
    book_start();
    figures_start(&figures, &book);
    const char *page = page_finished();
    assert_contains(page, "No submission has a score yet.");
    assert_contains(page, "No submission is ranked.");
}
END_TEST

START_TEST(a_long_source_keeps_its_start_and_its_marked_line)
{
    static struct source source = {.files = {{"kernel.cl"}}, .file_count = 1};
    source.files[0].text = buffer_with_cap(MIB);
    for (int line = 1; line <= 1000; line++)
        buffer_printf(&source.files[0].text, "a<%d;\n", line);
    const struct line_mark marks[] = {{"kernel.cl", 500, "a fault"}, {"other.h", 800, "elsewhere"}};
    struct buffer out = buffer_with_cap(MIB);
    source_view_write(&source, marks, COUNT_OF(marks), 100, &out);
    assert_contains(buffer_text(&out), "<pre>   1  a&lt;1;\n");
    assert_contains(buffer_text(&out),
                    " 499  a&lt;499;\n<mark> 500  a&lt;500;\n<b>      ↑ a fault</b>");
    assert_lacks(buffer_text(&out), "a&lt;800;");
    buffer_free(&out);
    source_free(&source);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, scores_fall_in_tenths_with_full_marks_in_the_last);
    tcase_add_loop_test(tests, every_speed_lies_in_the_bin_that_counts_it, 0, 8);
    tcase_add_test(tests, only_graded_submissions_are_in_the_figures);
    tcase_add_test(tests, faults_count_students_and_cases_count_the_kernels_that_ran);
    tcase_add_test(tests, everyones_text_stays_text);
    tcase_add_test(tests, a_long_source_keeps_its_start_and_its_marked_line);
    tcase_add_test(tests, advice_is_counted_among_those_with_a_profile);
    tcase_add_test(tests, an_empty_run_still_makes_a_page);
}

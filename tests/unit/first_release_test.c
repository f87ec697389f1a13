/* A run folder and an assignment that release 1.0 wrote must give the same grades for ever. */
#include "grader/admit/admit.h"
#include "grader/score/explain.h"
#include "grader/score/feedback.h"
#include "tests/support/support.h"

#define OLD_RUN "tests/fixtures/v1/run"

START_TEST(its_grades_stand)
{
    static const struct {
        const char *id;
        int rank;
        double score;
        enum verdict verdict;
    } expected[] = {{"s101", 1, 100, VERDICT_PASSED},
                    {"s102", 1, 80, VERDICT_PASSED},
                    {"s104", 0, 70, VERDICT_WRONG_ANSWER},
                    {"s106", 0, 40, VERDICT_BUILD_ERROR},
                    {"s107", 0, 0, VERDICT_MISSING}};
    struct error error;
    struct gradebook *book = gradebook_load(OLD_RUN, &error);
    assert_ok(book, error);
    ck_assert_uint_eq(book->count, COUNT_OF(expected));
    struct buffer text = buffer_with_cap(MIB);
    for (size_t i = 0; i < book->count; i++) {
        const struct grade *grade = &book->grades[i];
        ck_assert_str_eq(grade->id, expected[i].id);
        ck_assert_int_eq(grade->rank, expected[i].rank);
        ck_assert_double_eq(grade->score, expected[i].score);
        ck_assert_int_eq(grade->verdict, expected[i].verdict);
        assert_ok(explain_grade(book, grade, &text, &error) &&
                      gradebook_feedback(book, grade, &text, &error),
                  error);
    }
    assert_contains(buffer_text(&text), "From the report");
    assert_contains(buffer_text(&text), "prodcut");
    buffer_free(&text);

    g_autoptr(GPtrArray) files = store_source_read(&book->store, book->grades[1].source, &error);
    assert_ok(files, error);
    ck_assert_uint_eq(files->len, 2);
    gradebook_free(book);
}
END_TEST

START_TEST(its_assignment_loads)
{
    static struct assignment assignment;
    struct error error;
    assert_ok(assignment_load(OLD_RUN "/assignment.json", &assignment, &error), error);
    ck_assert_str_eq(assignment.name, "first-release");
    ck_assert(assignment.cases[1].hidden);
    ck_assert_double_eq(assignment.baselines[0].rungs[0].gflops, 10);
}
END_TEST

static struct hash copy_write(const char *name, const char *text)
{
    scratch_write(name, text);
    scratch_write(test_format("run/%s", name), text);
    return hash_of(text, strlen(text));
}

static const char *feedback_now(const char *id)
{
    struct error error;
    struct gradebook *book = gradebook_load(scratch_path("run"), &error);
    struct buffer out = buffer_with_cap(MIB);
    assert_ok(book && gradebook_feedback(book, gradebook_find(book, id), &out, &error), error);
    const char *text = test_format("%s", buffer_text(&out));
    buffer_free(&out);
    gradebook_free(book);
    return text;
}

START_TEST(columns_that_it_ignored_count_only_once_their_file_is_given_again)
{
    assert_exit(test_run("cp", "-r", OLD_RUN, scratch_path("run")), 0);
    struct hash roster = copy_write("roster.csv", "id,team\ns101,Red\ns107,Red\n");
    struct hash overrides =
        copy_write("overrides.csv", "id,score,adjust,reason,comment\ns107,,-5,Ill,Doubtful\n");
    scratch_write("run/copies.json",
                  test_format("{\"format\": \"gemmgrade-copies/1\", \"roster\": \"%s\", "
                              "\"overrides\": \"%s\"}",
                              roster.text, overrides.text));
    assert_contains(feedback_now("s107"), "Staff note: Ill\nScore:      0 of 100");

    struct admission again = {.given = {[COPY_ROSTER] = scratch_path("roster.csv"),
                                        [COPY_OVERRIDES] = scratch_path("overrides.csv")}};
    struct store store;
    struct error error;
    assert_ok(store_open(&store, scratch_path("run"), STORE_WRITE, &error) &&
                  admission_apply(&again, &store, &error),
              error);
    store_close(&store);
    assert_contains(feedback_now("s107"), "Comment:    Doubtful\nScore:      95 of 100");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, columns_that_it_ignored_count_only_once_their_file_is_given_again);
    tcase_add_test(tests, its_grades_stand);
    tcase_add_test(tests, its_assignment_loads);
}

/* "You graded the wrong file." */
#include "grader/admit/amend.h"
#include "tests/support/site_run.h"

#define assert_scores(wanted) ck_assert_str_eq(site_run_scores(), wanted)

/* Returns "", or the error's message. `text` is that of a file to give, or NULL. */
static const char *amend(bool (*change)(const struct amendment *, struct error *), const char *id,
                         size_t number, const char *text)
{
    struct store store;
    struct error error;
    assert_ok(store_open(&store, scratch_path("run"), STORE_WRITE, &error), error);
    struct gradebook *book = gradebook_load(store.folder, &error);
    assert_ok(book, error);
    const char *path = text ? scratch_write("given.cl", text) : NULL;
    bool ok = change(&(struct amendment){&store, book, gradebook_find(book, id), "an appeal", &path,
                                         text != NULL, number},
                     &error);
    gradebook_free(book);
    store_close(&store);
    site_run_take(NULL);
    return test_format("%s", ok ? "" : error.message);
}

#define FAST ((struct packed){KERNEL_AT(100)}).text

START_TEST(a_chosen_attempt_outlasts_the_same_download)
{
    site_run_make("");
    const char *download =
        archive_of("all.zip", {"HW_s1_attempt_2026-03-13-09-00-00_kernel.cl", KERNEL_AT(100)},
                   {"HW_s1_attempt_2026-03-14-09-00-00_kernel.cl", KERNEL_AT(50)});
    site_run_take(download);
    assert_scores("s1=80");
    assert_contains(amend(amend_choose, "s1", 3, NULL), "has no attempt 3");
    ck_assert_str_eq(amend(amend_choose, "s1", 1, NULL), "");
    site_run_take(download);
    assert_scores("s1=100");
    ck_assert_str_eq(amend(amend_undo, "s1", 0, NULL), "");
    assert_scores("s1=80");
    ck_assert_str_eq(amend(amend_withdraw, "s1", 2, NULL), "");
    site_run_take(download);
    assert_scores("s1=100");
}
END_TEST

START_TEST(a_given_file_keeps_the_attempts_time_and_outlasts_downloads)
{
    site_run_make(", \"late\": {\"due\": \"2026-03-14 23:59\", \"penalty_per_day\": 0.1}");
    scratch_write("run/roster.csv", "id,team\ns1,A\ns2,A\ns3,\ns4,\ns5,\n");
    scratch_write("run/times.csv", "id,time\ns1,2026-03-15 10:00\n");
    const char *download =
        archive_of("all.zip", {"s1/kernel.cl", KERNEL_AT(50)}, {"s3/report.pdf", .text = "%PDF"},
                   {"s4.zip", .text = "damaged"});
    site_run_take(download);
    assert_scores("s1=72 s2=72 s3=0 s4=- s5=0");
    assert_contains(amend(amend_choose, "s3", 1, NULL), "cannot be graded");
    static const char *const ids[] = {"s2", "s3", "s4", "s5"};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        ck_assert_str_eq(amend(amend_choose, ids[i], 0, FAST), "");
    site_run_take(download);
    assert_scores("s1=90 s2=90 s3=100 s4=100 s5=100");
    site_run_download({"s3/kernel.cl", KERNEL_AT(25)});
    assert_scores("s1=90 s2=90 s3=100 s4=100 s5=100");
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        ck_assert_str_eq(amend(amend_undo, ids[i], 0, NULL), "");
    assert_scores("s1=72 s2=72 s3=70 s4=- s5=0");
}
END_TEST

START_TEST(only_a_launch_may_be_attached)
{
    site_run_make("");
    site_run_download({"s1.cl", KERNEL_AT(50)});
    assert_contains(amend(amend_attach, "s1", 0, FAST), "holds a kernel");
    assert_contains(
        amend(amend_attach, "s1", 0,
              "#define N 4\nkernel __attribute__((vec_type_hint(float4)))\nvoid mine(int a)\n{}"),
        "holds a kernel");
    ck_assert_str_eq(amend(amend_attach, "s1", 0,
                           "/* For __kernel void sgemm() { */\n#define SGEMM_LOCAL 1, 1\n"),
                     "");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, a_chosen_attempt_outlasts_the_same_download);
    tcase_add_test(tests, a_given_file_keeps_the_attempts_time_and_outlasts_downloads);
    tcase_add_test(tests, only_a_launch_may_be_attached);
}

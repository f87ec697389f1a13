/* The run folder keeps what it is given, and refuses what it must. */
#include "grader/admit/admit.h"
#include "grader/store/results.h"
#include "tests/support/class.h"

#include <math.h>
static struct store store;
static struct error error;

static void store_make(void)
{
    assert_ok(store_open(&store, scratch_path("run"), STORE_CREATE, &error), error);
}

START_TEST(there_is_one_writer_and_any_number_of_readers)
{
    struct store other;
    store_make();
    ck_assert(!store_open(&other, store.folder, STORE_WRITE, &error));
    assert_contains(error.message, "another gemm-grader");
    assert_ok(store_open(&other, store.folder, STORE_READ, &error), error);
    ck_assert_str_eq(other.id, store.id);
    store_close(&store);
    assert_ok(store_open(&other, store.folder, STORE_WRITE, &error), error);
}
END_TEST

START_TEST(a_newer_or_foreign_folder_is_refused_untouched)
{
    store_make();
    store_close(&store);
    scratch_write("run/run.json", "{\"format\": \"gemmgrade-run/2\"}");
    const char *leftover = scratch_write("run/a.tmp-123456", "");
    ck_assert(!store_open(&store, scratch_path("run"), STORE_CREATE, &error));
    assert_contains(error.message, "newer gemmgrade");
    ck_assert(path_is_file(leftover));

    scratch_write("thesis/chapter.tex", "");
    ck_assert(!store_open(&store, scratch_path("thesis"), STORE_CREATE, &error));
    ck_assert_int_eq(error.kind, ERROR_INPUT);
    ck_assert(!path_is_file(scratch_path("thesis/lock")));
}
END_TEST

START_TEST(a_writer_clears_what_a_killed_one_left)
{
    scratch_write("run/lock", "");
    store_make();
    store_close(&store);
    const char *leftover = scratch_write("run/results/a/b/1.json.tmp-123456", "{");
    const char *readers = scratch_write("run/state/links.json.tmp-123456", "{");
    store_make();
    ck_assert(!path_is_file(leftover));
    ck_assert(path_is_file(readers));
}
END_TEST

START_TEST(a_changed_source_is_noticed_and_restored)
{
    store_make();
    g_autoptr(GPtrArray) files = stored_files_new();
    stored_files_put(files, "kernel.cl", "a\0b", 3);
    stored_files_put(files, "include/tile.h", "", 0);
    struct hash source;
    assert_ok(store_source_add(&store, files, &source, &error), error);
    scratch_write(test_format("run/sources/%s/kernel.cl", source.text), "edited");
    ck_assert_ptr_null(store_source_read(&store, source, &error));
    assert_ok(store_source_add(&store, files, &source, &error), error);
    g_autoptr(GPtrArray) read = store_source_read(&store, source, &error);
    assert_ok(read, error);
    ck_assert_mem_eq(((struct stored_file *)read->pdata[1])->data, "a\0b", 3);
}
END_TEST

START_TEST(a_name_that_cannot_be_a_file_is_the_submissions_fault)
{
    static const char *const names[] = {"../up.h", "/root.h", "kernel.cl/in.h", "a.h.tmp-123456"};
    g_autoptr(GPtrArray) files = stored_files_new();
    stored_files_put(files, "kernel.cl", "", 0);
    stored_files_put(files, names[_i], "", 0);
    ck_assert(!stored_files_write(files, scratch_path("out"), &error));
    ck_assert_int_eq(error.kind, ERROR_SUBMISSION);
}
END_TEST

static const struct result_key key = {{"00000000000000000000000000000001"},
                                      {"00000000000000000000000000000002"}};

static void result_put(enum standing standing, struct classmate_result stated)
{
    struct result result;
    class_result(&stated, &result);
    assert_ok(results_add(&store, key, standing, &result, &(struct record){0}, &error), error);
}

static double speed_that_counts(void)
{
    struct result result;
    struct record record;
    assert_ok(results_latest(&store, key, STANDING_COUNTS, &result, &record, &error), error);
    return round(result.speed.gflops);
}

START_TEST(only_a_good_applied_result_takes_anothers_place)
{
    store_make();
    result_put(STANDING_COUNTS, (struct classmate_result){"", 10});
    result_put(STANDING_COUNTS, (struct classmate_result){"", 20, "odd", VERDICT_SYSTEM_ERROR});
    result_put(STANDING_PROPOSED, (struct classmate_result){"", 30});
    ck_assert_double_eq(speed_that_counts(), 10);
    assert_ok(results_settle(&store, key, STANDING_PROPOSED, STANDING_DISCARDED, &error), error);
    result_put(STANDING_PROPOSED, (struct classmate_result){"", 40});
    assert_ok(results_settle(&store, key, STANDING_PROPOSED, STANDING_COUNTS, &error), error);
    ck_assert_double_eq(speed_that_counts(), 40);
}
END_TEST

START_TEST(the_sequence_grows_with_each_change)
{
    static const char *const contents[] = {"a", "a", "b", "a"};
    static const int numbers[] = {1, 1, 2, 3};
    store_make();
    for (size_t i = 0; i < COUNT_OF(contents); i++) {
        int number;
        assert_ok(store_sequence(&store, contents[i], 1, &number, &error), error);
        ck_assert_int_eq(number, numbers[i]);
    }
}
END_TEST

START_TEST(repeating_an_intake_keeps_edits_and_adds_no_manifest)
{
    static const char edited[] = "id,name\ns1,Edited Here\n";
    store_make();
    scratch_write("download/s1/kernel.cl", "kernel");
    struct admission admission = {scratch_path("download"),
                                  {[COPY_ROSTER] = scratch_write("roster.csv", "id\ns1\n")}};
    assert_ok(admission_apply(&admission, &store, &error), error);
    const char *copy = scratch_write("run/roster.csv", edited);
    assert_ok(admission_apply(&admission, &store, &error), error);
    ck_assert_str_eq(test_read(copy), edited);
    ck_assert(!path_is_file(scratch_path("run/intakes/000002.json")));

    scratch_write("roster.csv", "id\ns1\ns2\n");
    assert_ok(admission_apply(&admission, &store, &error), error);
    ck_assert_str_eq(test_read(copy), "id\ns1\ns2\n");
    const char *kept =
        test_format("run/replaced/%.8s-roster.csv", hash_of(edited, strlen(edited)).text);
    ck_assert_str_eq(test_read(scratch_path(kept)), edited);
}
END_TEST

START_TEST(the_run_keeps_its_encoding)
{
    store_make();
    scratch_write("download/\x8e\xe1k \x8d/kernel.cl", "kernel");
    struct admission admission = {scratch_path("download"), .encoding = "nonsense"};
    ck_assert(!admission_check(&admission, true, &error));
    assert_contains(error.message, "--encoding takes");
    admission.encoding = "CP1250";
    assert_ok(admission_apply(&admission, &store, &error), error);
    store_close(&store);
    store_make();
    admission = (struct admission){
        .given = {[COPY_ROSTER] = scratch_write("roster.csv", "id\n\x8e\xe1k \x8d\n")}};
    struct buffer out = buffer_with_cap(KIB);
    assert_ok(admission_rehearse(&admission, &store, &out, &error), error);
    assert_contains(buffer_text(&out), "Žák Ť  ready");
    buffer_free(&out);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, the_run_keeps_its_encoding);
    tcase_add_test(tests, there_is_one_writer_and_any_number_of_readers);
    tcase_add_test(tests, a_newer_or_foreign_folder_is_refused_untouched);
    tcase_add_test(tests, a_writer_clears_what_a_killed_one_left);
    tcase_add_test(tests, a_changed_source_is_noticed_and_restored);
    tcase_add_loop_test(tests, a_name_that_cannot_be_a_file_is_the_submissions_fault, 0, 4);
    tcase_add_test(tests, only_a_good_applied_result_takes_anothers_place);
    tcase_add_test(tests, the_sequence_grows_with_each_change);
    tcase_add_test(tests, repeating_an_intake_keeps_edits_and_adds_no_manifest);
}

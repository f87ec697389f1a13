/* The run's record of attempts: what each intake stores, and attempts from the queue. */
#include "grader/admit/admit.h"
#include "grader/store/manifest.h"
#include "grader/store/queued.h"
#include "tests/support/support.h"

#include <sys/wait.h>
#include <unistd.h>

static struct store store;
static struct error error;

static void store_make(void)
{
    assert_ok(store_open(&store, scratch_path("run"), STORE_CREATE, &error), error);
}

static struct manifest manifest_now(void)
{
    struct manifest manifest;
    assert_ok(manifest_load(&store, &manifest, &error), error);
    return manifest;
}

static const char *manifest_described(const struct manifest *manifest)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < manifest->attempts->len; i++) {
        const struct attempt *attempt = manifest->attempts->pdata[i];
        g_string_append_printf(text, "%s%s%s ", attempt->id, attempt->job,
                               attempt->decision.reason);
    }
    return test_keep(g_string_free(text, FALSE));
}

static const char *stored_described(void)
{
    struct manifest manifest = manifest_now();
    const char *text = manifest_described(&manifest);
    manifest_free(&manifest);
    return text;
}

START_TEST(one_more_attempt_stores_one_attempt)
{
    store_make();
    struct manifest manifest = manifest_empty();
    for (int i = 0; i < 2000; i++)
        g_ptr_array_add(manifest.attempts, attempt_new(SITE_PLAIN, test_format("s%d", i)));
    assert_ok(manifest_save(&store, &manifest, &error), error);
    g_ptr_array_insert(manifest.attempts, 700, attempt_new(SITE_PLAIN, "new"));
    assert_ok(manifest_save(&store, &manifest, &error), error);
    ck_assert_uint_lt(strlen(test_read(scratch_path("run/intakes/000002.json"))), KIB);
    ck_assert_str_eq(stored_described(), manifest_described(&manifest));
    manifest_free(&manifest);

    ck_assert_int_eq(unlink(scratch_path("run/intakes/000001.json")), 0);
    ck_assert(!manifest_load(&store, &manifest, &error));
    assert_contains(error.message, "000001.json");
    manifest_free(&manifest);
}
END_TEST

START_TEST(any_series_of_edits_reads_back)
{
    store_make();
    g_autoptr(GRand) random = g_rand_new_with_seed(14);
    struct manifest manifest = manifest_empty();
    for (int round = 0; round < 40; round++) {
        GPtrArray *attempts = manifest.attempts;
        for (int edit = g_rand_int_range(random, 0, 4); edit > 0; edit--) {
            /* Few ids, so that some attempts are alike in every field. */
            struct attempt *moved =
                attempts->len > 0 && g_rand_boolean(random)
                    ? g_ptr_array_steal_index(attempts, g_rand_int(random) % attempts->len)
                    : attempt_new(SITE_PLAIN, test_format("s%d", g_rand_int_range(random, 0, 6)));
            if (g_rand_int_range(random, 0, 4) == 0)
                attempt_free(moved);
            else
                g_ptr_array_insert(attempts, (gint)(g_rand_int(random) % (attempts->len + 1)),
                                   moved);
        }
        assert_ok(manifest_save(&store, &manifest, &error), error);
        ck_assert_str_eq(stored_described(), manifest_described(&manifest));
    }
    manifest_free(&manifest);
}
END_TEST

static bool job_add(const struct store *reader, const char *job, int64_t time)
{
    g_autoptr(GPtrArray) files = stored_files_new();
    stored_files_put(files, "kernel.cl", job, strlen(job));
    struct attempt *attempt = attempt_new(SITE_PLAIN, "s1");
    attempt_text_set(&attempt->job, "%s", job);
    attempt->time = time;
    bool ok = queued_attempts_add(reader, &(struct queued_attempt){attempt, files}, 1, &error);
    attempt_free(attempt);
    return ok;
}

START_TEST(a_writer_loses_no_queued_attempt)
{
    store_make();
    scratch_write("download/s1/kernel.cl", "kernel");
    ck_assert(job_add(&store, "/b", 2000));
    assert_ok(admission_apply(&(struct admission){scratch_path("download")}, &store, &error),
              error);
    struct manifest held = manifest_now();
    ck_assert(job_add(&store, "/c", 2000) && job_add(&store, "/a", 1000) &&
              job_add(&store, "/b", 3000));
    attempt_decide(held.attempts->pdata[1], (struct decision){DECISION_CHOSEN, .reason = "!"});
    assert_ok(manifest_save(&store, &held, &error), error);
    manifest_free(&held);
    assert_ok(admission_apply(&(struct admission){scratch_path("download")}, &store, &error),
              error);
    ck_assert_str_eq(stored_described(), "s1 s1/a s1/b! s1/c ");
}
END_TEST

START_TEST(workers_add_the_same_jobs_at_once_beside_writers)
{
    enum {
        WORKERS = 4,
        JOBS = 25
    };
    store_make();
    store_close(&store);
    for (int worker = 0; worker < WORKERS; worker++) {
        if (fork() != 0)
            continue;
        bool ok = true;
        for (int job = 0; ok && job < JOBS; job++)
            ok = job_add(&store, test_format("%d", job), job);
        _exit(!ok);
    }
    for (int ended = 0; ended < WORKERS; g_usleep(500)) {
        struct store writer;
        assert_ok(store_open(&writer, store.folder, STORE_WRITE, &error), error);
        store_close(&writer);
        int status = 0;
        ended += waitpid(-1, &status, WNOHANG) > 0;
        ck_assert_int_eq(status, 0);
    }
    struct manifest manifest = manifest_now();
    ck_assert_uint_eq(manifest.attempts->len, JOBS);
    for (guint i = 0; i < JOBS; i++) {
        g_autoptr(GPtrArray) files =
            store_source_read(&store, attempt_source(manifest.attempts->pdata[i]), &error);
        assert_ok(files, error);
    }
    manifest_free(&manifest);
}
END_TEST

START_TEST(a_name_read_again_in_its_right_encoding_is_the_same_student)
{
    store_make();
    scratch_write("download/\x8e\xe1k/kernel.cl", "kernel");
    struct admission admission = {scratch_path("download")};
    assert_ok(admission_apply(&admission, &store, &error), error);
    admission.encoding = "CP1250";
    assert_ok(admission_apply(&admission, &store, &error), error);
    ck_assert_str_eq(stored_described(), "Žák ");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, one_more_attempt_stores_one_attempt);
    tcase_add_test(tests, any_series_of_edits_reads_back);
    tcase_add_test(tests, a_writer_loses_no_queued_attempt);
    tcase_add_test(tests, workers_add_the_same_jobs_at_once_beside_writers);
    tcase_add_test(tests, a_name_read_again_in_its_right_encoding_is_the_same_student);
}

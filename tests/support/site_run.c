#include "tests/support/site_run.h"

#include "grader/base/text_table.h"
#include "grader/dispatch/missing.h"

#include <stdlib.h>

static struct error error;

static struct gradebook *book_load(void)
{
    struct gradebook *book = gradebook_load(scratch_path("run"), &error);
    assert_ok(book, error);
    return book;
}

void site_run_make(const char *more)
{
    struct store store;
    assert_ok(store_open(&store, scratch_path("run"), STORE_CREATE, &error), error);
    scratch_write("run/assignment.json",
                  class_assignment(test_format("%s%s", CLASS_BASELINE, more)));
    store_close(&store);
}

static void result_state(const struct store *store, const struct gradebook *book,
                         struct hash source)
{
    const char *kernel =
        test_read(test_format("%s/kernel.cl", store_source_path(store, source).text));
    struct result result;
    class_result(&(struct classmate_result){.gflops = strtod(strrchr(kernel, ':') + 1, NULL)},
                 &result);
    struct record record = {.measured = 1770000000};
    assert_ok(results_add(store, (struct result_key){book->setup, source}, STANDING_COUNTS, &result,
                          &record, &error),
              error);
    result_free(&result);
}

void site_run_take(const char *download)
{
    struct store store;
    assert_ok(store_open(&store, scratch_path("run"), STORE_WRITE, &error) &&
                  admission_apply(&(struct admission){.source = download}, &store, &error) &&
                  measure_adopt_device(&store, &class_device, &error),
              error);
    struct gradebook *book = book_load();
    for (guint i = 0; i < book->measurements->len; i++) {
        const struct measurement *measurement = book->measurements->pdata[i];
        if (measurement->source.text[0] && !measurement_has_result(measurement))
            result_state(&store, book, measurement->source);
    }
    gradebook_free(book);
    store_close(&store);
}

static int ids_compare(const void *left, const void *right)
{
    return strcmp(((const struct grade *)left)->id, ((const struct grade *)right)->id);
}

const char *site_run_scores(void)
{
    struct gradebook *book = book_load();
    qsort(book->grades, book->count, sizeof *book->grades, ids_compare);
    const char *scores = "";
    for (size_t i = 0; i < book->count; i++)
        scores = test_format("%s%s%s=%s", scores, i > 0 ? " " : "", book->grades[i].id,
                             points_shown(book->grades[i].score).text);
    gradebook_free(book);
    return scores;
}

const char *site_run_warnings(void)
{
    struct gradebook *book = book_load();
    const char *all = "";
    for (guint i = 0; i < book->warnings->len; i++)
        all = test_format("%s%s\n", all, (const char *)book->warnings->pdata[i]);
    gradebook_free(book);
    return all;
}

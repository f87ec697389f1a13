/* Prints figures for `similar` and `report`, and leaves the large class's page in the build folder.
 */
#include "grader/admit/admit.h"
#include "grader/dispatch/missing.h"
#include "grader/similar/corpus.h"
#include "grader/similar/pairs.h"
#include "harness/base/process.h"
#include "harness/base/random.h"
#include "tests/support/class.h"
#include "tests/support/classmates.h"

#include <math.h>
#include <stdio.h>

#define CLASSES 100
#define INDEPENDENT 40
#define COPIES 3
#define LARGE_CLASS 2000
#define KERNELS_IN_A_FILE 4 /* about 250 lines, as long as real submissions are */

static struct error error;

/* Copy i is of kernel i. */
static bool copies_come_first(uint64_t seed, enum disguise disguise)
{
    g_autoptr(GPtrArray) documents = documents_new();
    for (uint64_t i = 0; i < INDEPENDENT + COPIES; i++) {
        const char *kernel = test_keep(classmate_kernel(seed * INDEPENDENT + i % INDEPENDENT));
        if (i >= INDEPENDENT)
            kernel = test_keep(kernel_disguised(kernel, disguise, seed + i));
        const char *path = scratch_write("kernel.cl", kernel);
        assert_ok(documents_add(documents, "", ORIGIN_CLASS, path, &error), error);
    }
    assert_ok(corpus_add_built_in(documents, &error), error);
    struct phrase_index index;
    phrase_index_build(&index, documents);
    g_autoptr(GArray) pairs = pairs_find(&index, COPIES);
    phrase_index_free(&index);
    int found = 0;
    for (guint i = 0; i < pairs->len; i++) {
        const uint32_t *places = g_array_index(pairs, struct pair, i).documents;
        found += places[0] < COPIES && places[1] == places[0] + INDEPENDENT;
    }
    return found == COPIES;
}

START_TEST(copies_among_independent_kernels)
{
    int first = 0;
    for (uint64_t seed = 0; seed < CLASSES; seed++)
        first += copies_come_first(seed, (enum disguise)_i);
    printf("%s copies of %d kernels among %d all come first in %d of %d classes\n",
           _i == DISGUISE_SURFACE ? "Disguised" : "Disguised and edited", COPIES, INDEPENDENT,
           first, CLASSES);
}
END_TEST

static void result_draw(const struct assignment *assignment, uint64_t *random,
                        struct result *result)
{
    static const struct {
        enum verdict verdict;
        enum finding_kind kind;
    } faults[] = {{VERDICT_WRONG_ANSWER, FINDING_DROPS_TERMS},
                  {VERDICT_MEMORY_ERROR, FINDING_STRAY_READ},
                  {VERDICT_RACE, FINDING_DATA_RACE}};
    size_t fault = (size_t)random_below(random, 3 * COUNT_OF(faults));
    double gflops = pow(200, (random_fraction(random) + random_fraction(random)) / 2);
    result_init(result);
    result->device = class_device;
    result->confined = true;
    for (size_t i = 0; i < assignment->case_count; i++) {
        if (!case_runs_on(&assignment->cases[i], class_device.type))
            continue;
        struct case_result *added = result_add_case(result, &assignment->cases[i]);
        bool fails = fault < COUNT_OF(faults) && random_below(random, 2 + (int)i % 7) == 0;
        added->verdict = fails ? faults[fault].verdict : VERDICT_PASSED;
        if (fails)
            assert_ok(result_add_finding(result, &(struct finding){faults[fault].kind}, &error),
                      error);
        else if (added->group == GROUP_TIMED)
            added->speed = (struct speed){gflops, gflops, gflops};
    }
    result_conclude(result);
}

static void results_draw(const struct store *store)
{
    struct gradebook *book = gradebook_load(store->folder, &error);
    assert_ok(book, error);
    uint64_t random = 1;
    for (size_t i = 0; i < book->count; i++) {
        struct result result;
        result_draw(&book->assignment, &random, &result);
        struct result_key key = {book->setup, book->grades[i].source};
        struct record record = {.measured = 1770000000};
        assert_ok(results_add(store, key, STANDING_COUNTS, &result, &record, &error), error);
        result_free(&result);
    }
    gradebook_free(book);
}

static const char *large_run_make(void)
{
    for (uint64_t i = 0; i < LARGE_CLASS; i++) {
        g_autoptr(GString) file = g_string_new("");
        for (uint64_t j = 0; j < KERNELS_IN_A_FILE; j++)
            g_string_append(file, test_keep(classmate_kernel(i * KERNELS_IN_A_FILE + j)));
        scratch_write(test_format("download/s%04d/kernel.cl", (int)i), file->str);
    }
    g_autoptr(GString) assignment = g_string_new(default_assignment_text);
    g_string_replace(assignment, "\"baselines\": [",
                     "\"baselines\": [{\"device\": \"Test CPU\", \"speeds\": ["
                     "{\"shape\": \"768x768x768\", \"gflops\": 200},"
                     "{\"shape\": \"703x705x701\", \"gflops\": 200},"
                     "{\"shape\": \"1536x128x768\", \"gflops\": 200}]},",
                     1);
    g_string_replace(assignment, "},]", "}]", 1);
    struct admission admission = {scratch_path("download"),
                                  {scratch_write("assignment.json", assignment->str)}};
    struct store store;
    assert_ok(store_open(&store, scratch_path("run"), STORE_CREATE, &error) &&
                  admission_apply(&admission, &store, &error) &&
                  measure_adopt_device(&store, &class_device, &error),
              error);
    results_draw(&store);
    store_close(&store);
    return scratch_path("run");
}

static void command_time(const char *const *words)
{
    double start = clock_seconds();
    struct finished run = test_run_list(words);
    assert_exit(run, 0);
    printf("%s of %d submissions: %.1f s\n", words[1], LARGE_CLASS, clock_seconds() - start);
}

START_TEST(a_large_class)
{
    const char *grader = GRADER, *page = BUILD_FOLDER "/large-class.html", *run = large_run_make();
    command_time((const char *[]){grader, "similar", run, NULL});
    command_time((const char *[]){grader, "report", run, "--out", page, NULL});
}
END_TEST

void tests_add(TCase *tests)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    tcase_add_loop_test(tests, copies_among_independent_kernels, DISGUISE_SURFACE,
                        DISGUISE_EDITED + 1);
    tcase_add_test(tests, a_large_class);
}

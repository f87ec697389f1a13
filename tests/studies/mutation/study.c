/* The mutation study: puts small faults into correct kernels, and runs each through the harness.
 *
 *     study HARNESS FOLDER SEED JOBS
 *
 * It fails unless the unchanged kernels pass, at least FAULTS_FEWEST mutants build, and each one
 * that passes is in still_correct.tsv with the reason. Results stay in FOLDER, keyed by the mutant
 * and the harness, so an interrupted study resumes. */
#include "harness/model/result.h"
#include "tests/studies/mutation/mutant.h"

#include <stdio.h>
#include <stdlib.h>

#define FAULTS_FEWEST 200
#define STILL_CORRECT "tests/studies/mutation/still_correct.tsv"
#define LAUNCH(local, global) "#define SGEMM_LOCAL " local "\n#define SGEMM_GLOBAL " global "\n"

static const struct original {
    const char *name, *path;
    const char *launch; /* for a kernel that declares none */
} originals[] = {
    {"local-tiles", "reference/ladder/04-local-tiles/kernel.cl", ""},
    {"fast-and-edge", "reference/ladder/06-fast-and-edge/kernel.cl", ""},
    {"vector-tile", "reference/ladder/07-vector-tile/kernel.cl", ""},
    {"flat-blocks", "tests/kernels/launch/flat-blocks.cl",
     LAUNCH("64", "CEIL_DIV(M, 4) * CEIL_DIV(N, 4)")},
    {"flat-tiles", "tests/kernels/launch/flat-tiles.cl",
     LAUNCH("256", "CEIL_DIV(M, 16) * CEIL_DIV(N, 16) * 256")},
    {"tile-56", "tests/kernels/launch/tile-56.cl", LAUNCH("8, 56", "CEIL_DIV(M, 7), N")},
    {"register-block", "tests/kernels/launch/register-block.cl",
     LAUNCH("128, 1", "CEIL_DIV(N, 64) * 128, CEIL_DIV(M, 128)")},
};

static const int quotas[FAULT_CLASS_COUNT] = {
    [FAULT_INDEX] = 10, [FAULT_BOUND] = 13, [FAULT_BARRIER] = 4, [FAULT_SIGN] = 6};

struct run {
    char *name; /* the original's, a tab, and the change */
    char *text;
    int fault; /* a fault_class, or -1 for an unchanged kernel */
    enum verdict verdict;
};

struct study {
    const char *harness, *folder, *seed;
    char *harness_hash;
    GArray *runs;
    int finished;
};

static void run_add(struct study *study, const struct original *original, const char *text,
                    const struct mutant *mutant)
{
    struct run run = {
        g_strdup_printf("%s\t%s", original->name, mutant ? mutant->change : "unchanged"),
        g_strconcat(text, original->launch, NULL), mutant ? (int)mutant->fault : -1,
        VERDICT_SYSTEM_ERROR};
    g_array_append_val(study->runs, run);
}

static bool runs_plan(struct study *study, GError **error)
{
    guint64 seed;
    g_autofree char *program = NULL;
    gsize length;
    if (!g_ascii_string_to_unsigned(study->seed, 16, 0, G_MAXUINT64, &seed, error) ||
        !g_file_get_contents(study->harness, &program, &length, error))
        return false;
    study->harness_hash = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)program, length);
    for (size_t i = 0; i < COUNT_OF(originals); i++) {
        g_autofree char *text = NULL;
        if (!g_file_get_contents(originals[i].path, &text, NULL, error))
            return false;
        run_add(study, &originals[i], text, NULL);
        g_autoptr(GPtrArray) mutants = mutants_draw(text, seed, quotas);
        for (guint j = 0; j < mutants->len; j++) {
            const struct mutant *mutant = mutants->pdata[j];
            run_add(study, &originals[i], mutant->text, mutant);
        }
    }
    return true;
}

static enum verdict verdict_load(const char *path)
{
    g_autofree struct result *result = g_new(struct result, 1);
    struct error ignored;
    enum verdict verdict =
        result_load(path, result, &ignored) ? result->verdict : VERDICT_SYSTEM_ERROR;
    result_free(result);
    return verdict;
}

static void run_perform(void *item, void *context)
{
    struct run *run = item;
    struct study *study = context;
    g_autofree char *keyed = g_strconcat(study->harness_hash, study->seed, run->text, NULL);
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, keyed, -1);
    g_autofree char *kernel = g_strdup_printf("%s/%.16s.cl", study->folder, key);
    g_autofree char *result = g_strdup_printf("%s/%.16s.json", study->folder, key);
    const char *command[] = {study->harness, "test",   kernel, "--fail-fast", "--seed",
                             study->seed,    "--json", result, NULL};
    g_autoptr(GError) error = NULL;
    if (verdict_load(result) == VERDICT_SYSTEM_ERROR &&
        !(g_file_set_contents(kernel, run->text, -1, &error) &&
          g_spawn_sync(NULL, (char **)command, NULL,
                       G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, NULL,
                       NULL, NULL, &error)))
        fprintf(stderr, "%s\n", error->message);
    run->verdict = verdict_load(result);
    fprintf(stderr, "%d/%u\t%.16s\t%s\t%s\n", g_atomic_int_add(&study->finished, 1) + 1,
            study->runs->len, key, verdict_names[run->verdict], run->name);
}

static bool runs_perform(struct study *study, int jobs, GError **error)
{
    GThreadPool *pool = g_thread_pool_new(run_perform, study, jobs, TRUE, error);
    bool ok = pool;
    for (guint i = 0; ok && i < study->runs->len; i++)
        ok = g_thread_pool_push(pool, &g_array_index(study->runs, struct run, i), error);
    if (pool)
        g_thread_pool_free(pool, FALSE, TRUE);
    return ok;
}

/* What is wrong with this outcome, or NULL. */
static const char *run_objection(const struct run *run, const char *still_correct)
{
    g_autofree char *row = g_strdup_printf("\n%s\t", run->name);
    bool listed = strstr(still_correct, row), passed = run->verdict == VERDICT_PASSED;
    if (run->verdict == VERDICT_SYSTEM_ERROR)
        return "no result";
    if (run->fault < 0 || listed)
        return passed ? NULL : "correct, but it failed";
    return passed ? "survived, and is not in " STILL_CORRECT : NULL;
}

static void counts_print(int counts[FAULT_CLASS_COUNT][VERDICT_COUNT])
{
    printf("%-14s", "");
    for (int fault = 0; fault < FAULT_CLASS_COUNT; fault++)
        printf("%8s", fault_class_names[fault]);
    printf("%8s\n", "all");
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        int all = 0;
        for (int fault = 0; fault < FAULT_CLASS_COUNT; fault++)
            all += counts[fault][verdict];
        if (all == 0)
            continue;
        printf("%-14s", verdict_names[verdict]);
        for (int fault = 0; fault < FAULT_CLASS_COUNT; fault++)
            printf("%8d", counts[fault][verdict]);
        printf("%8d\n", all);
    }
}

static bool runs_judge(const struct study *study, const char *still_correct)
{
    int counts[FAULT_CLASS_COUNT][VERDICT_COUNT] = {{0}};
    int built = 0, objections = 0;
    for (guint i = 0; i < study->runs->len; i++) {
        const struct run *run = &g_array_index(study->runs, struct run, i);
        const char *objection = run_objection(run, still_correct);
        if (objection) {
            printf("%s\t%s\n", run->name, objection);
            objections++;
        }
        if (run->fault >= 0) {
            counts[run->fault][run->verdict]++;
            built += run->verdict != VERDICT_BUILD_ERROR;
        }
    }
    counts_print(counts);
    printf("%d mutants built (%d are needed); %d unexplained outcomes\n", built, FAULTS_FEWEST,
           objections);
    return built >= FAULTS_FEWEST && objections == 0;
}

static void run_clear(void *item)
{
    struct run *run = item;
    g_free(run->name);
    g_free(run->text);
}

int main(int argc, char **argv)
{
    long jobs;
    if (argc != 5 || !text_to_long(argv[4], 1, 256, &jobs)) {
        fprintf(stderr, "usage: study HARNESS FOLDER SEED JOBS\n");
        return ERROR_INPUT;
    }
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(struct run));
    g_array_set_clear_func(runs, run_clear);
    struct study study = {.harness = argv[1], .folder = argv[2], .seed = argv[3], .runs = runs};
    g_autoptr(GError) error = NULL;
    g_autofree char *still_correct = NULL;
    bool ran = g_file_get_contents(STILL_CORRECT, &still_correct, NULL, &error) &&
               runs_plan(&study, &error) && runs_perform(&study, (int)jobs, &error);
    g_free(study.harness_hash);
    if (!ran) {
        fprintf(stderr, "%s\n", error->message);
        return ERROR_SYSTEM;
    }
    return runs_judge(&study, still_correct) ? EXIT_SUCCESS : EXIT_FAILURE;
}

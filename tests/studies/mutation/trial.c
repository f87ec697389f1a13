#include "tests/studies/mutation/trial.h"

#include "harness/base/random.h"
#include "harness/model/result.h"

#include <stdio.h>
#include <string.h>

/* Small enough that Oclgrind runs every work-group, and long enough on each side to have middle
 * ones. */
static const char *const inspected_shapes[] = {"37x35x41", "3x141x37", "139x3x34",
                                               "64x32x48", "5x6x135",  "69x70x9"};

struct trial_run *trial_new(const char *name, const struct language *language, const char *text)
{
    struct trial_run *trial = g_new(struct trial_run, 1);
    *trial = (struct trial_run){g_strdup(name), g_strdup(text), language, .fault = -1};
    return trial;
}

void trial_free(void *pointer)
{
    struct trial_run *trial = pointer;
    g_free(trial->name);
    g_free(trial->text);
    g_free(trial);
}

/* A multiple of a usual tile's side, or within two of one. */
static int side_draw(uint64_t *random)
{
    static const int tiles[] = {4, 8, 16, 32, 56, 64, 128};
    int tile = tiles[random_below(random, COUNT_OF(tiles))];
    int beside = random_below(random, 2) ? random_below(random, 5) - 2 : 0;
    return tile * (1 + random_below(random, 3)) + beside;
}

static void case_add(GString *cases, const char *shape, bool wide, bool inspect)
{
    g_string_append_printf(cases,
                           "%s{\"group\": \"odd\", \"shape\": \"%s\", \"points\": 1, "
                           "\"inputs\": \"%s\", \"inspect\": %s}",
                           cases->len ? ",\n" : "", shape, wide ? "wide" : "uniform",
                           inspect ? "true" : "false");
}

static bool cases_write(const struct study *study, const struct assignment *usual,
                        enum case_set set, GError **error)
{
    g_autoptr(GString) cases = g_string_new(NULL);
    for (size_t i = 0; set != CASES_FURTHER && i < usual->case_count; i++) {
        const struct test_case *next = &usual->cases[i];
        if (next->group != GROUP_TIMED && (next->inspect || set != CASES_INSPECTED))
            case_add(cases, shape_spelled(next->shape).text, next->inputs == INPUTS_WIDE,
                     next->inspect && set != CASES_ON_DEVICE);
    }
    uint64_t random = study->seed;
    for (size_t i = CASES_MOST; set == CASES_FURTHER && i-- > 0;) {
        struct shape shape;
        shape.m = side_draw(&random);
        shape.n = side_draw(&random);
        shape.k = side_draw(&random);
        bool inspect = i < COUNT_OF(inspected_shapes);
        case_add(cases, inspect ? inspected_shapes[i] : shape_spelled(shape).text, false, inspect);
    }
    g_autofree char *path = g_strdup_printf("%s/cases-%d.json", study->folder, set);
    g_autofree char *text =
        g_strdup_printf("{\"languages\": [\"opencl\", \"cuda\"], \"cases\": [\n%s]}\n", cases->str);
    return g_file_set_contents(path, text, -1, error);
}

bool study_open(struct study *study, int argc, char **argv, GError **error)
{
    static struct assignment usual;
    struct error why = {.message = "the arguments are HARNESS FOLDER SEED JOBS [LANGUAGE]"};
    long jobs;
    bool names_language = argc == 6 && g_strv_contains(language_names, argv[5]);
    if (argc != 5 + names_language || !text_to_long(argv[4], 1, 256, &jobs) ||
        !assignment_load(NULL, &usual, &why)) {
        g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, why.message);
        return false;
    }
    *study = (struct study){argv[1], argv[2], argv[3], argv[5], .jobs = (int)jobs};
    g_autofree char *program = NULL;
    gsize length;
    if (!g_ascii_string_to_unsigned(study->seed_text, 16, 0, G_MAXUINT64, &study->seed, error) ||
        !g_file_get_contents(study->harness, &program, &length, error))
        return false;
    g_autofree char *hash =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)program, length);
    text_copy(study->harness_hash, sizeof study->harness_hash, hash);
    for (int set = 0; set < CASE_SET_COUNT; set++)
        if (!cases_write(study, &usual, (enum case_set)set, error))
            return false;
    return true;
}

static enum verdict verdict_load(const char *path, bool *uninspected)
{
    g_autofree struct result *result = g_new(struct result, 1);
    struct error ignored;
    enum verdict verdict =
        result_load(path, result, &ignored) ? result->verdict : VERDICT_SYSTEM_ERROR;
    *uninspected |= result_finding(result, FINDING_NOT_INSPECTED) != NULL;
    result_free(result);
    return verdict;
}

enum verdict trial_test(const struct study *study, struct trial_run *trial, enum case_set set)
{
    g_autofree char *keyed = g_strconcat(study->harness_hash, study->seed_text, trial->text, NULL);
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, keyed, -1);
    text_copy(trial->key, sizeof trial->key, key);
    g_autofree char *kernel =
        g_strdup_printf("%s/%s%s", study->folder, trial->key, trial->language->ending);
    g_autofree char *result = g_strdup_printf("%s/%s-%d.json", study->folder, trial->key, set);
    g_autofree char *cases = g_strdup_printf("%s/cases-%d.json", study->folder, set);
    const char *command[] = {
        study->harness,   "test",         kernel, "--device", "cpu",  "--fail-fast", "--seed",
        study->seed_text, "--assignment", cases,  "--json",   result, NULL};
    g_autoptr(GError) error = NULL;
    if (verdict_load(result, &(bool){false}) == VERDICT_SYSTEM_ERROR &&
        !(g_file_set_contents(kernel, trial->text, -1, &error) &&
          g_spawn_sync(NULL, (char **)command, NULL,
                       G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, NULL,
                       NULL, NULL, &error)))
        fprintf(stderr, "%s\n", error->message);
    return verdict_load(result, &trial->uninspected);
}

static void trial_perform(void *item, void *context)
{
    struct trial_run *trial = item;
    struct study *study = context;
    study->judge(study, trial);
    fprintf(stderr, "%d/%u\t%s\t%s\t%s\n", g_atomic_int_add(&study->finished, 1) + 1,
            study->trials->len, trial->key, verdict_names[trial->verdict], trial->name);
}

bool study_takes(const struct study *study, const struct language *language)
{
    return !study->only_language || strcmp(study->only_language, language_names[language->id]) == 0;
}

bool study_run(struct study *study, GError **error)
{
    for (guint i = study->trials->len; i-- > 0;)
        if (!study_takes(study, ((struct trial_run *)study->trials->pdata[i])->language))
            g_ptr_array_remove_index(study->trials, i);
    GThreadPool *pool = g_thread_pool_new(trial_perform, study, study->jobs, TRUE, error);
    bool ok = pool;
    for (guint i = 0; ok && i < study->trials->len; i++)
        ok = g_thread_pool_push(pool, study->trials->pdata[i], error);
    if (pool)
        g_thread_pool_free(pool, FALSE, TRUE);
    return ok;
}

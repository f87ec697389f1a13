/* Are small faults caught? Puts them into right kernels, and runs each mutant through the harness.
 *
 *     mutation_study HARNESS FOLDER SEED JOBS [LANGUAGE]
 *
 * Some changes leave a kernel right, so a mutant that passes the default cases is given the further
 * ones. If it fails there, the default cases have missed a fault. The study fails on such a miss,
 * if an unchanged kernel fails, or if too few mutants build. */
#include "harness/base/macros.h"
#include "harness/base/random.h"
#include "tests/studies/mutation/generate.h"
#include "tests/studies/mutation/mutant.h"

#include <stdio.h>
#include <stdlib.h>

#define GENERATED_COUNT 12
#define LAUNCH(local, global) "#define SGEMM_LOCAL " local "\n#define SGEMM_GLOBAL " global "\n"

static const struct {
    const char *path;
    const char *launch; /* for a kernel that declares none */
} written[] = {
    {"reference/ladder/01-naive/kernel.cl", ""},
    {"reference/ladder/02-coalesced/kernel.cl", ""},
    {"reference/ladder/03-shared-strip/kernel.cl", ""},
    {"reference/ladder/04-local-tiles/kernel.cl", ""},
    {"reference/ladder/05-several-outputs/kernel.cl", ""},
    {"reference/ladder/06-fast-and-edge/kernel.cl", ""},
    {"tests/kernels/launch/columns-first.cl", LAUNCH("32, 8", "N, M")},
    {"tests/kernels/launch/flat-cells.cl", LAUNCH("64", "M * N")},
    {"tests/kernels/launch/group-per-cell.cl", LAUNCH("8, 1", "N * 8, M")},
    {"tests/kernels/launch/interleaved-rows.cl", LAUNCH("16, 16", "CEIL_DIV(M, 4), N")},
    {"tests/kernels/launch/padded-tiles.cl", LAUNCH("24, 24", "N, M")},
    {"tests/kernels/launch/flat-blocks.cl", LAUNCH("64", "CEIL_DIV(M, 4) * CEIL_DIV(N, 4)")},
    {"tests/kernels/launch/flat-tiles.cl",
     LAUNCH("256", "CEIL_DIV(M, 16) * CEIL_DIV(N, 16) * 256")},
    {"tests/kernels/launch/tile-56.cl", LAUNCH("8, 56", "CEIL_DIV(M, 7), N")},
    /* A CUDA file's host code is changed as its kernels are. */
    {"tests/kernels/cuda/tiled.cu", ""},
    {"tests/kernels/cuda/alpha-beta.cu", ""},
    {"tests/kernels/cuda/vectors.cu", ""},
    {"tests/kernels/cuda/sync-warp.cu", ""},
    {"tests/kernels/cuda/async-copies.cu", ""},
    {"tests/kernels/cuda/split-atomic.cu", ""},
    {"tests/kernels/cuda/pads-on-device.cu", ""},
    {"tests/kernels/cuda/shuffles.cu", ""},
    {"tests/kernels/cuda/dynamic-shared.cu", ""},
    {"tests/kernels/cuda/transposes.cu", ""},
};

static const int built_fewest[LANGUAGE_COUNT] = {[LANGUAGE_OPENCL] = 1000, [LANGUAGE_CUDA] = 100};

/* The most mutants of each class that are drawn from a kernel. The generated kernels share many
 * lines, and a CUDA file takes longer to build, so fewer are drawn from those. */
static const int written_quotas[LANGUAGE_COUNT][FAULT_CLASS_COUNT] = {
    [LANGUAGE_OPENCL] =
        {[FAULT_INDEX] = 42, [FAULT_BOUND] = 30, [FAULT_BARRIER] = 6, [FAULT_SIGN] = 24},
    [LANGUAGE_CUDA] = {[FAULT_INDEX] = 5, [FAULT_BOUND] = 4, [FAULT_BARRIER] = 4, [FAULT_SIGN] = 3},
};
static const int generated_quotas[FAULT_CLASS_COUNT] = {
    [FAULT_INDEX] = 5, [FAULT_BOUND] = 4, [FAULT_BARRIER] = 4, [FAULT_SIGN] = 3, [FAULT_PLAN] = 10};

/* The unchanged kernels come first. The rest are mixed, so that any first part is a fair sample. */
static guint64 trial_place(const void *item)
{
    const struct trial_run *trial = *(struct trial_run *const *)item;
    return trial->fault < 0 ? 0 : random_hash_text(trial->text);
}

static int trials_compare(const void *a, const void *b)
{
    return (trial_place(a) > trial_place(b)) - (trial_place(a) < trial_place(b));
}

static bool originals_add(const struct study *study, GPtrArray *trials, GError **error)
{
    for (size_t i = 0; i < COUNT_OF(written); i++) {
        g_autofree char *text = NULL;
        if (!g_file_get_contents(written[i].path, &text, NULL, error))
            return false;
        g_autofree char *whole = g_strconcat(text, written[i].launch, NULL);
        g_ptr_array_add(trials,
                        trial_new(written[i].path, language_of_file(written[i].path), whole));
    }
    return kernels_generate(study->seed, GENERATED_COUNT, trials, error);
}

static bool trials_plan(struct study *study, GError **error)
{
    GPtrArray *trials = study->trials;
    if (!originals_add(study, trials, error))
        return false;
    for (guint i = 0, originals = trials->len; i < originals; i++) {
        const struct trial_run *original = trials->pdata[i];
        g_autoptr(GPtrArray) mutants = mutants_draw(
            original->text, study->seed ^ random_hash_text(original->name),
            i < COUNT_OF(written) ? written_quotas[original->language->id] : generated_quotas);
        for (guint j = 0; j < mutants->len; j++) {
            const struct mutant *mutant = mutants->pdata[j];
            g_autofree char *name = g_strdup_printf("%s\t%s", original->name, mutant->change);
            struct trial_run *trial = trial_new(name, original->language, mutant->text);
            trial->fault = (int)mutant->fault;
            g_ptr_array_add(trials, trial);
        }
    }
    g_ptr_array_sort(trials, trials_compare);
    return true;
}

static void trial_judge(const struct study *study, struct trial_run *trial)
{
    trial->verdict = trial_test(study, trial, trial->fault < 0 ? CASES_ALL : CASES_ON_DEVICE);
    if (trial->fault >= 0 && trial->verdict == VERDICT_PASSED)
        trial->verdict = trial_test(study, trial, CASES_INSPECTED);
    if (trial->fault >= 0 && trial->verdict == VERDICT_PASSED)
        trial->further = trial_test(study, trial, CASES_FURTHER);
}

/* What is wrong with this outcome, or NULL. */
static const char *trial_objection(const struct trial_run *trial)
{
    bool passed = trial->verdict == VERDICT_PASSED;
    if (trial->verdict == VERDICT_SYSTEM_ERROR || trial->further == VERDICT_SYSTEM_ERROR)
        return "no result";
    if (passed && trial->uninspected)
        return "passed without being inspected";
    if (trial->fault < 0)
        return passed ? NULL : "right, but it failed";
    return passed && trial->further != VERDICT_PASSED ? "wrong, but it passed" : NULL;
}

static void counts_print(int counts[VERDICT_COUNT][FAULT_CLASS_COUNT + 1])
{
    printf("%-14s", "");
    for (int fault = 0; fault < FAULT_CLASS_COUNT; fault++)
        printf("%8s", fault_class_names[fault]);
    printf("%8s\n", "all");
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (counts[verdict][FAULT_CLASS_COUNT] == 0)
            continue;
        printf("%-14s", verdict_names[verdict]);
        for (int fault = 0; fault <= FAULT_CLASS_COUNT; fault++)
            printf("%8d", counts[verdict][fault]);
        printf("\n");
    }
}

static bool trials_report(const struct study *study, const struct language *language)
{
    int counts[VERDICT_COUNT][FAULT_CLASS_COUNT + 1] = {{0}};
    int built = 0, objections = 0;
    for (guint i = 0; i < study->trials->len; i++) {
        const struct trial_run *trial = study->trials->pdata[i];
        if (trial->language != language)
            continue;
        const char *objection = trial_objection(trial);
        if (objection)
            printf("%s/%s%s: %s: %s\n", study->folder, trial->key, language->ending, objection,
                   trial->name);
        objections += objection != NULL;
        if (trial->fault < 0)
            continue;
        counts[trial->verdict][trial->fault]++;
        counts[trial->verdict][FAULT_CLASS_COUNT]++;
        built += trial->verdict != VERDICT_BUILD_ERROR && trial->verdict != VERDICT_SYSTEM_ERROR;
    }
    counts_print(counts);
    printf("%s: %d mutants built (at least %d must); %d objections.\n\n", language->title, built,
           built_fewest[language->id], objections);
    return built >= built_fewest[language->id] && objections == 0;
}

int main(int argc, char **argv)
{
    struct study study;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) trials = g_ptr_array_new_with_free_func(trial_free);
    bool ok = study_open(&study, argc, argv, &error);
    study.trials = trials;
    study.judge = trial_judge;
    if (!ok || !trials_plan(&study, &error) || !study_run(&study, &error)) {
        fprintf(stderr, "%s\n", error->message);
        return EXIT_FAILURE;
    }
    for (size_t i = 0; i < LANGUAGE_COUNT; i++)
        ok &= !study_takes(&study, &languages[i]) || trials_report(&study, &languages[i]);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

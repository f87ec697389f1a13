/* Are right kernels passed? Generates them in many styles, and runs each through the harness.
 *
 *     right_study HARNESS FOLDER SEED JOBS
 *
 * It fails unless every one passes, with every inspection finished. */
#include "tests/studies/mutation/generate.h"

#include <stdio.h>
#include <stdlib.h>

#define KERNEL_COUNT 110

static void kernel_judge(const struct study *study, struct trial_run *trial)
{
    trial->verdict = trial_test(study, trial, CASES_ALL);
}

int main(int argc, char **argv)
{
    struct study study;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) trials = g_ptr_array_new_with_free_func(trial_free);
    bool ok = study_open(&study, argc, argv, &error);
    study.trials = trials;
    study.judge = kernel_judge;
    if (!ok || !kernels_generate(study.seed, KERNEL_COUNT, trials, &error) ||
        !study_run(&study, &error)) {
        fprintf(stderr, "%s\n", error->message);
        return EXIT_FAILURE;
    }
    int failed = 0, uninspected = 0;
    for (guint i = 0; i < trials->len; i++) {
        const struct trial_run *trial = trials->pdata[i];
        failed += trial->verdict != VERDICT_PASSED;
        uninspected += trial->uninspected;
        if (trial->verdict != VERDICT_PASSED || trial->uninspected)
            printf("%s/%s.cl: %s%s: %s\n", study.folder, trial->key, verdict_names[trial->verdict],
                   trial->uninspected ? ", not inspected" : "", trial->name);
    }
    printf("%u right kernels: %d failed, %d not inspected.\n", trials->len, failed, uninspected);
    return trials->len > 0 && failed + uninspected == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

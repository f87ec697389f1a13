/* Runs a study's kernels through the harness. Results stay in the study's folder, keyed by the
 * harness, the seed, the cases and the kernel, so a study that was interrupted resumes. */
#pragma once

#include "harness/model/language.h"
#include "harness/model/verdict.h"

#include <glib.h>
#include <stdbool.h>

/* The default assignment's untimed cases are split in two, so that the cheap half comes first. */
enum case_set {
    CASES_ON_DEVICE, /* all of them, with no inspection */
    CASES_INSPECTED, /* those that are inspected */
    CASES_ALL,       /* both at once */
    CASES_FURTHER,   /* other shapes: 58 on the device, and 6 inspected in every work-group */
    CASE_SET_COUNT
};

struct trial_run {
    char *name, *text;
    const struct language *language;
    int fault;            /* a mutant's fault_class, or -1 for a right kernel */
    enum verdict verdict; /* under the default cases */
    enum verdict further; /* under the further cases, if it was given them */
    bool uninspected;     /* an inspection did not finish */
    char key[17];         /* its file in the folder is KEY and the language's ending */
};

struct study {
    const char *harness, *folder, *seed_text;
    const char *only_language; /* its name, or NULL for all */
    guint64 seed;
    int jobs;
    char harness_hash[65];
    GPtrArray *trials;
    void (*judge)(const struct study *study, struct trial_run *trial);
    int finished;
};

struct trial_run *trial_new(const char *name, const struct language *language, const char *text);
void trial_free(void *pointer);

/* Reads "HARNESS FOLDER SEED JOBS [LANGUAGE]", and writes the case sets into the folder. */
bool study_open(struct study *study, int argc, char **argv, GError **error);

bool study_takes(const struct study *study, const struct language *language);

/* Drops the trials that it does not take, and gives the others to `judge`, several at a time. */
bool study_run(struct study *study, GError **error);

enum verdict trial_test(const struct study *study, struct trial_run *trial, enum case_set set);

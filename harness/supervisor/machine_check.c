#include "harness/supervisor/machine_check.h"

#include "harness/base/random.h"
#include "harness/supervisor/language_support.h"
#include "harness/supervisor/runner.h"

#include <stdlib.h>
#include <sys/resource.h>

#define SPARE_BYTES (128 * MIB)

struct machine_trial {
    struct assignment assignment;
    struct source source;
    struct runner runner;
};

void memory_limit_mention(char *message, size_t size)
{
    struct rlimit limit;
    char fault[KIB];
    text_copy(fault, sizeof fault, message);
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        text_format(
            message, size,
            "memory is limited to %llu MiB here, which may be too little (see ulimit -v): %s",
            (unsigned long long)(limit.rlim_cur / MIB), fault);
}

static void trial_free(struct machine_trial *trial)
{
    runner_free(&trial->runner);
    source_free(&trial->source);
    free(trial);
}

/* NULL on failure. No worker is started yet. */
static struct machine_trial *trial_new(struct session_setup like, struct error *error)
{
    uint64_t seed;
    if (!random_from_system(&seed, error))
        return NULL;
    struct machine_trial *trial = calloc(1, sizeof *trial);
    if (!trial) {
        (void)error_memory(error);
        return NULL;
    }
    struct source_file *file = &trial->source.files[trial->source.file_count++];
    *file = (struct source_file){"check", .text = buffer_with_cap(KIB)};
    trial->source.language = like.access->language;
    /* The number makes each text new, so that no cache can stand in for the compiler. */
    buffer_printf(&file->text, "#define SUM sum_%llx\n%s", (unsigned long long)seed,
                  support_of(&trial->source)->trivial_kernel);
    like.folder_name = "check";
    like.limits = &trial->assignment.limits;
    runner_init(&trial->runner, like, &trial->assignment, &trial->source, seed);
    if (buffer_check(&file->text, error) && assignment_load(NULL, &trial->assignment, error))
        return trial;
    trial_free(trial);
    return NULL;
}

static bool trial_launch(struct machine_trial *trial, struct error *error)
{
    struct outcome outcome;
    return runner_launch(&trial->runner, &(struct launch){.shape = {4, 4, 4}}, &outcome) ||
           error_system(error, "this machine cannot build and run even a trivial kernel: %s",
                        outcome.finding.summary);
}

bool machine_works(struct session_setup *setup, struct opened *opened, struct error *error)
{
    struct machine_trial *trial = trial_new(*setup, error);
    if (!trial)
        return false;
    struct session *session = &trial->runner.session;
    struct outcome outcome;
    bool ok = session_start_confined(session, &outcome) ||
              error_system(error, "%s", outcome.finding.summary);
    setup->confinement = session->setup.confinement;
    *opened = session->opened;
    ok = ok && trial_launch(trial, error);
    trial_free(trial);
    return ok;
}

bool machine_check(struct session_setup like, struct error *error)
{
    like.arena_size += SPARE_BYTES;
    struct machine_trial *trial = trial_new(like, error);
    bool ok = trial && trial_launch(trial, error);
    if (trial)
        trial_free(trial);
    return ok || error_context(error, "with %zu MiB of memory set aside", SPARE_BYTES / MIB);
}

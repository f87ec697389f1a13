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

static bool trial_launch(struct machine_trial *trial, struct session_setup like, uint64_t seed,
                         struct error *error)
{
    struct runner *runner = &trial->runner;
    struct outcome outcome;
    like.folder_name = "check";
    like.limits = &trial->assignment.limits;
    runner_init(runner, like, &trial->assignment, &trial->source, seed);
    bool ok = runner_launch(runner, &(struct launch){.shape = {4, 4, 4}}, &outcome) ||
              error_system(error, "this machine cannot build and run even a trivial kernel: %s",
                           outcome.finding.summary);
    runner_free(runner);
    return ok;
}

bool machine_works(struct session_setup like, struct error *error)
{
    uint64_t seed;
    struct machine_trial *trial = calloc(1, sizeof *trial);
    if (!trial)
        return error_memory(error);
    struct source_file *file = &trial->source.files[trial->source.file_count++];
    *file = (struct source_file){"check", .text = buffer_with_cap(KIB)};
    bool ok = random_from_system(&seed, error) && assignment_load(NULL, &trial->assignment, error);
    if (ok) {
        /* The number makes each text new, so that no cache can stand in for the compiler. */
        trial->source.language = like.access->language;
        buffer_printf(&file->text, "#define SUM sum_%llx\n%s", (unsigned long long)seed,
                      support_of(&trial->source)->trivial_kernel);
        ok = buffer_check(&file->text, error) && trial_launch(trial, like, seed, error);
    }
    source_free(&trial->source);
    free(trial);
    return ok;
}

bool machine_check(struct session_setup like, struct error *error)
{
    like.arena_size += SPARE_BYTES;
    return machine_works(like, error) ||
           error_context(error, "with %zu MiB of memory set aside", SPARE_BYTES / MIB);
}

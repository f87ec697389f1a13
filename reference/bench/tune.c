#include "reference/bench/commands.h"

#include "harness/base/file.h"
#include "harness/source/source.h"
#include "reference/bench/space.h"
#include "reference/bench/trial.h"

#include <math.h>
#include <stdio.h>

struct search {
    struct setup setup;
    struct space space;
    const struct language *language;
    char candidate[PATH_SIZE];    /* the file that holds the setting on trial */
    double gflops[SETTINGS_MOST]; /* NAN for a setting that failed */
    struct buffer text;
};

static const struct buffer *setting_source(struct search *search, size_t setting)
{
    buffer_clear(&search->text);
    space_write_source(&search->space, setting, &search->text);
    return &search->text;
}

/* Free the result whether or not this succeeds. */
static bool setting_try(struct search *search, size_t setting, const struct shapes *shapes,
                        struct result *result, struct error *error)
{
    const struct buffer *source = setting_source(search, setting);
    result_init(result);
    return buffer_check(source, error) &&
           file_write(search->candidate, source->data, source->length, error) &&
           trial_run(&search->setup, search->candidate, shapes, result, error);
}

static bool setting_print(struct search *search, size_t setting, const char *outcome,
                          struct error *error)
{
    buffer_clear(&search->text);
    buffer_printf(&search->text, "%13s  ", outcome);
    space_describe(&search->space, setting, &search->text);
    buffer_add(&search->text, "\n");
    return command_print(&search->text, error);
}

static bool setting_time(struct search *search, size_t setting, struct error *error)
{
    struct result result;
    const bool ok = setting_try(search, setting, &search->setup.shapes, &result, error) &&
                    (!result_is_emulated(&result) ||
                     error_input(error, "CUDA is timed only on a GPU, so it cannot be tuned here"));
    const double gflops = search->gflops[setting] = result.speed.gflops;
    const enum verdict verdict = result.verdict;
    result_free(&result);
    return ok && setting_print(search, setting,
                               isnan(gflops) ? verdict_names[verdict] : text_of_gflops(gflops).text,
                               error);
}

/* The setting count if none is left. */
static size_t fastest_find(const struct search *search)
{
    size_t fastest = search->space.setting_count;
    double best = 0;
    for (size_t i = 0; i < search->space.setting_count; i++)
        if (search->gflops[i] > best) {
            best = search->gflops[i];
            fastest = i;
        }
    return fastest;
}

/* Being right on the timed shapes is not enough: the winner must pass the whole assignment. */
static bool winner_choose(struct search *search, struct error *error)
{
    size_t setting;
    fprintf(stderr, "Testing the fastest on every case\n");
    while ((setting = fastest_find(search)) < search->space.setting_count) {
        struct result result;
        const bool ok = setting_try(search, setting, NULL, &result, error);
        const enum verdict verdict = result.verdict;
        result_free(&result);
        if (!ok || !setting_print(search, setting, verdict_names[verdict], error))
            return false;
        if (verdict == VERDICT_PASSED)
            return setup_save(&search->setup, search->language->kernel_file,
                              setting_source(search, setting), error);
        search->gflops[setting] = NAN;
    }
    return error_submission(error, "no setting passed");
}

static bool search_run(struct search *search, enum language_id language, struct error *error)
{
    char name[32];
    search->language = &languages[language];
    text_format(name, sizeof name, "candidate%s", search->language->ending);
    if (!path_join(search->candidate, search->setup.out, name, error))
        return false;
    fprintf(stderr, "Trying %zu settings on %s; speeds are in GFLOP/s\n",
            search->space.setting_count, search->setup.device.name);
    bool ok = true;
    for (size_t setting = 0; ok && setting < search->space.setting_count; setting++)
        ok = setting_time(search, setting, error);
    ok = ok && winner_choose(search, error);
    struct error later;
    return folder_remove(search->candidate, ok ? error : &later) && ok;
}

static bool kernel_read(const char *path, struct source *source, struct space *space,
                        struct error *error)
{
    if (!source_load(path, source, error))
        return false;
    if (source->file_count > 1)
        return error_input(error, "%s: only a kernel in one file can be tuned", path);
    return space_read(buffer_text(&source->files[0].text), space, error) ||
           error_context(error, "%s", path);
}

bool tune_run(const struct arguments *arguments, struct error *error)
{
    struct search search = {.text = buffer_with_cap(2 * SOURCE_LARGEST)};
    const char *kernel = argument_value(arguments, "--kernel");
    if (!setup_read(arguments, &search.setup, error) ||
        (!kernel && !setup_admit_references(&search.setup, error)))
        return false;
    struct source source;
    const bool ok = kernel_read(kernel ? kernel : setup_baseline(&search.setup), &source,
                                &search.space, error) &&
                    search_run(&search, source.language, error);
    source_free(&source);
    buffer_free(&search.text);
    return ok;
}

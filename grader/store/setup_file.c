#include "grader/store/setup_file.h"

#include "grader/store/files.h"

#include <string.h>

#define CASE_LINE "case " /* how assignment_describe_setup begins a case's line */

static struct store_path description_path(const struct store *store, const char *setup)
{
    return path_within(store->folder, "results/%s/setup.txt", setup);
}

static bool description_is_of(const char *description, const char *setup)
{
    return description && strcmp(hash_of(description, strlen(description)).text, setup) == 0;
}

void setup_guess_cases(const struct result *sample, const struct assignment *now,
                       struct assignment *guess)
{
    guess->case_count = sample->case_count;
    for (size_t i = 0; i < sample->case_count; i++) {
        const struct case_result *measured = &sample->cases[i];
        const struct test_case *same = assignment_case(now, sample->device.type, measured->name);
        struct test_case *next = &guess->cases[i];
        *next =
            same ? *same : (struct test_case){.inspect = measured->inspection != INSPECTION_NONE};
        text_copy(next->name, sizeof next->name, measured->name);
        next->group = measured->group;
        next->shape = measured->shape;
    }
}

/* The first release wrote no descriptions. One is rebuilt from a result, with each case's unknowns
 * varied in turn, and is proved by the set-up's hash. NULL if none fits. */
static char *description_rebuild(const struct assignment *now, const struct device *device,
                                 const struct result *sample, const char *setup)
{
    g_autofree struct assignment *guess = g_memdup2(now, sizeof *guess);
    setup_guess_cases(sample, now, guess);
    for (size_t i = 0; i < guess->case_count; i++) {
        const struct test_case likeliest = guess->cases[i];
        for (int choice = 0; choice < 4; choice++) {
            guess->cases[i].inputs = choice & 1 ? INPUTS_WIDE : INPUTS_UNIFORM;
            guess->cases[i].inspect = choice & 2;
            g_autofree char *description = setup_describe(guess, device);
            if (description_is_of(description, setup))
                return g_steal_pointer(&description);
        }
        guess->cases[i] = likeliest;
    }
    return NULL;
}

bool setup_find_sample(const struct store *store, struct hash setup, struct result *sample,
                       struct record *record)
{
    struct error unreadable;
    g_autoptr(GPtrArray) sources =
        folder_list(path_within(store->folder, "results/%s", setup.text).text, &unreadable);
    result_init(sample);
    for (guint i = 0; sources && i < sources->len; i++) {
        struct result_key key = {.setup = setup};
        if (!hash_field_parse(sources->pdata[i], &key.source, &unreadable))
            continue;
        result_free(sample);
        if (results_latest(store, key, STANDING_COUNTS, sample, record, &unreadable) &&
            record->name[0] && !sample->partial)
            return true;
    }
    return false;
}

/* NULL if it cannot be known, in which case nothing is carried over from that set-up. */
static char *description_find(const struct store *store, struct hash setup,
                              const struct assignment *now, const struct device *device)
{
    g_autofree char *description = NULL;
    if (g_file_get_contents(description_path(store, setup.text).text, &description, NULL, NULL) &&
        description_is_of(description, setup.text))
        return g_steal_pointer(&description);
    struct result sample;
    struct record record;
    char *rebuilt = setup_find_sample(store, setup, &sample, &record)
                        ? description_rebuild(now, device, &sample, setup.text)
                        : NULL;
    result_free(&sample);
    return rebuilt;
}

static bool conditions_are_within(char **some, char **all)
{
    for (char **line = some; *line; line++)
        if (!g_str_has_prefix(*line, CASE_LINE) && !g_strv_contains((const char **)all, *line))
            return false;
    return true;
}

/* The cases that both define alike, if everything else is alike too. */
static case_set cases_shared(const struct assignment *now, const struct device *device,
                             const char *other_description)
{
    g_autofree char *description = setup_describe(now, device);
    g_auto(GStrv) own = g_strsplit(description, "\n", -1);
    g_auto(GStrv) other = g_strsplit(other_description, "\n", -1);
    if (!conditions_are_within(own, other) || !conditions_are_within(other, own))
        return 0;
    case_set shared = 0;
    size_t place = 0;
    for (char **line = own; *line; line++) {
        if (!g_str_has_prefix(*line, CASE_LINE))
            continue;
        while (!case_runs_on(&now->cases[place], device->type))
            place++;
        if (g_strv_contains((const char **)other, *line))
            shared |= CASE_BIT(place);
        place++;
    }
    return shared;
}

case_set setup_cases_shared(const struct store *store, struct hash setup,
                            const struct assignment *now, const struct device *device)
{
    g_autofree char *description = description_find(store, setup, now, device);
    return description ? cases_shared(now, device, description) : 0;
}

bool setup_is_described(const struct store *store, struct hash setup)
{
    return path_is_file(description_path(store, setup.text).text);
}

bool setup_file_save(const struct store *store, const struct assignment *assignment,
                     const struct device *device, struct error *error)
{
    struct store_path path = description_path(store, setup_of(assignment, device).text);
    g_autofree char *folder = g_path_get_dirname(path.text);
    g_autofree char *description = setup_describe(assignment, device);
    return path_is_file(path.text) ||
           (folder_create(folder, error) && results_file_add(store, path.text, description, error));
}

#include "grader/store/setups.h"

#include "grader/sheet/date.h"
#include "grader/store/files.h"

#include <string.h>

#define CASE_LINE "case " /* how assignment_describe_setup begins a case's line */

struct other_setup {
    struct hash hash;
    case_set shared;
    bool is_described; /* rather than rebuilt from the first release's results */
};

static struct store_path description_path(const struct store *store, const char *setup)
{
    return path_within(store->folder, "results/%s/setup.txt", setup);
}

static bool description_is_of(const char *description, const char *setup)
{
    return description && strcmp(hash_of(description, strlen(description)).text, setup) == 0;
}

/* A result tells all of a case's definition but its inputs and whether it was inspected. */
static void cases_guess(const struct result *sample, const struct assignment *now,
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
static char *description_rebuild(const struct setups *setups, const struct result *sample,
                                 const char *setup)
{
    g_autofree struct assignment *guess = g_memdup2(setups->assignment, sizeof *guess);
    cases_guess(sample, setups->assignment, guess);
    for (size_t i = 0; i < guess->case_count; i++) {
        const struct test_case likeliest = guess->cases[i];
        for (int choice = 0; choice < 4; choice++) {
            guess->cases[i].inputs = choice & 1 ? INPUTS_WIDE : INPUTS_UNIFORM;
            guess->cases[i].inspect = choice & 2;
            g_autofree char *description = setup_describe(guess, &setups->device);
            if (description_is_of(description, setup))
                return g_steal_pointer(&description);
        }
        guess->cases[i] = likeliest;
    }
    return NULL;
}

/* Gives any one result with all the set-up's cases. Free `sample` whether or not there is one. */
static bool sample_find(const struct store *store, struct hash setup, struct result *sample,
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
static char *description_find(const struct setups *setups, struct hash setup)
{
    g_autofree char *description = NULL;
    if (g_file_get_contents(description_path(setups->store, setup.text).text, &description, NULL,
                            NULL) &&
        description_is_of(description, setup.text))
        return g_steal_pointer(&description);
    struct result sample;
    struct record record;
    char *rebuilt = sample_find(setups->store, setup, &sample, &record)
                        ? description_rebuild(setups, &sample, setup.text)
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
static case_set cases_shared(const struct setups *setups, const char *other_description)
{
    g_autofree char *description = setup_describe(setups->assignment, &setups->device);
    g_auto(GStrv) own = g_strsplit(description, "\n", -1);
    g_auto(GStrv) other = g_strsplit(other_description, "\n", -1);
    if (!conditions_are_within(own, other) || !conditions_are_within(other, own))
        return 0;
    case_set shared = 0;
    size_t place = 0;
    for (char **line = own; *line; line++) {
        if (!g_str_has_prefix(*line, CASE_LINE))
            continue;
        while (!case_runs_on(&setups->assignment->cases[place], setups->device.type))
            place++;
        if (g_strv_contains((const char **)other, *line))
            shared |= CASE_BIT(place);
        place++;
    }
    return shared;
}

bool setups_open(struct setups *setups, const struct store *store,
                 const struct assignment *assignment, const struct device *device,
                 struct error *error)
{
    *setups = (struct setups){.store = store,
                              .assignment = assignment,
                              .device = *device,
                              .own = setup_of(assignment, device),
                              .others = g_array_new(FALSE, FALSE, sizeof(struct other_setup))};
    g_autoptr(GPtrArray) names = folder_list(path_within(store->folder, "results").text, error);
    for (guint i = 0; names && i < names->len; i++) {
        struct other_setup other = {0};
        struct error no_setup;
        if (!hash_field_parse(names->pdata[i], &other.hash, &no_setup) ||
            hash_equal(other.hash, setups->own))
            continue;
        setups->has_changed = true;
        g_autofree char *description = description_find(setups, other.hash);
        other.shared = description ? cases_shared(setups, description) : 0;
        other.is_described = path_is_file(description_path(store, other.hash.text).text);
        if (other.shared)
            g_array_append_val(setups->others, other);
    }
    return names != NULL;
}

bool setups_go_back(struct setups *setups, struct assignment *assignment, struct error *error)
{
    const struct store *store = setups->store;
    if (path_is_folder(path_within(store->folder, "results/%s", setups->own.text).text))
        return true;
    g_autoptr(GPtrArray) names = folder_list(path_within(store->folder, "results").text, error);
    g_autofree struct assignment *now = g_memdup2(assignment, sizeof *now);
    int64_t latest = TIME_NONE;
    for (guint i = 0; names && i < names->len; i++) {
        struct hash setup;
        struct error no_setup;
        if (!hash_field_parse(names->pdata[i], &setup, &no_setup))
            continue;
        struct result sample;
        struct record record;
        if (sample_find(store, setup, &sample, &record) && record.measured > latest &&
            strcmp(sample.device.name, setups->device.name) == 0) {
            latest = record.measured;
            setups->own = setup;
            cases_guess(&sample, now, assignment);
            g_array_set_size(setups->others, 0);
        }
        result_free(&sample);
    }
    return names != NULL;
}

void setups_close(struct setups *setups)
{
    g_clear_pointer(&setups->others, g_array_unref);
}

bool setups_describe_own(const struct setups *setups, struct error *error)
{
    struct store_path path = description_path(setups->store, setups->own.text);
    g_autofree char *folder = g_path_get_dirname(path.text);
    g_autofree char *description = setup_describe(setups->assignment, &setups->device);
    return path_is_file(path.text) ||
           (folder_create(folder, error) &&
            results_file_add(setups->store, path.text, description, error));
}

bool setups_know(const struct setups *setups, struct hash source)
{
    struct result_key key = {setups->own, source};
    for (guint i = 0; !results_exist(setups->store, key); i++) {
        if (i == setups->others->len)
            return false;
        key.setup = g_array_index(setups->others, struct other_setup, i).hash;
    }
    return true;
}

bool setups_carry(const struct setups *setups, struct hash source, case_set wanted,
                  struct stored_result *found, struct error *error)
{
    result_init(&found->result);
    found->record = (struct record){.measured = TIME_NONE};
    found->lacking = wanted;
    for (guint i = 0; wanted && i < setups->others->len; i++) {
        const struct other_setup *other = &g_array_index(setups->others, struct other_setup, i);
        struct stored_result next;
        bool ok = results_latest(setups->store, (struct result_key){other->hash, source},
                                 STANDING_COUNTS, &next.result, &next.record, error);
        case_set carried =
            ok ? result_carry_cases(&next.result, setups->assignment, wanted & other->shared) : 0;
        next.lacking = wanted & ~carried;
        next.record.drifted &=
            (carried & timed_cases_on(setups->assignment, setups->device.type)) != 0;
        bool replaces = carried && (next.record.measured != found->record.measured
                                        ? next.record.measured > found->record.measured
                                        : !(next.lacking & ~found->lacking));
        result_free(replaces ? &found->result : &next.result);
        if (replaces)
            *found = next;
        if (!ok)
            return false;
    }
    return true;
}

/* The queue measures under a set-up without the hidden cases, beside the run's own, and a regrade
 * must reach that too. The first release's set-ups take no part, so that its scores stay. */
static bool later_result_take(const struct setups *setups, struct hash source, case_set wanted,
                              struct stored_result *found, struct error *error)
{
    for (guint i = 0; i < setups->others->len; i++) {
        const struct other_setup *other = &g_array_index(setups->others, struct other_setup, i);
        if (!other->is_described || (wanted & ~other->shared))
            continue;
        struct stored_result next = {.lacking = 0};
        bool ok = results_latest(setups->store, (struct result_key){other->hash, source},
                                 STANDING_COUNTS, &next.result, &next.record, error);
        bool replaces = ok && next.record.measured > found->record.measured &&
                        result_carry_cases(&next.result, setups->assignment, wanted) == wanted;
        result_free(replaces ? &found->result : &next.result);
        if (replaces)
            *found = next;
        if (!ok)
            return false;
    }
    return true;
}

bool setups_find(const struct setups *setups, struct hash source, enum standing standing,
                 case_set wanted, struct stored_result *found, struct error *error)
{
    if (!results_latest(setups->store, (struct result_key){setups->own, source}, standing,
                        &found->result, &found->record, error))
        return false;
    found->lacking = found->record.name[0] ? 0 : wanted;
    if (standing != STANDING_COUNTS)
        return true;
    return found->lacking ? setups_carry(setups, source, wanted, found, error)
                          : later_result_take(setups, source, wanted, found, error);
}

bool stored_result_complete(struct stored_result *stored, struct result *fresh,
                            const struct assignment *assignment, struct error *error)
{
    case_set timed = timed_cases_on(assignment, fresh->device.type);
    if (stored->record.name[0])
        result_keep_cases(fresh, assignment, stored->lacking);
    /* What a result says of the whole kernel comes from the measurement that timed it. */
    if (!stored->record.name[0] || !(timed & ~stored->lacking)) {
        struct result carried = stored->result;
        stored->result = *fresh;
        *fresh = carried;
    }
    return !stored->record.name[0] || result_join(&stored->result, fresh, assignment, error);
}

#include "grader/store/setups.h"

#include "grader/sheet/date.h"
#include "grader/store/files.h"
#include "grader/store/setup_file.h"

#include <string.h>

struct other_setup {
    struct hash hash;
    case_set shared;
    bool is_described; /* rather than rebuilt from the first release's results */
};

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
        other.shared = setup_cases_shared(store, other.hash, assignment, device);
        other.is_described = setup_is_described(store, other.hash);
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
        if (setup_find_sample(store, setup, &sample, &record) && record.measured > latest &&
            strcmp(sample.device.name, setups->device.name) == 0) {
            latest = record.measured;
            setups->own = setup;
            setup_guess_cases(&sample, now, assignment);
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
    return setup_file_save(setups->store, setups->assignment, &setups->device, error);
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

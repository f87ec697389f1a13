#include "grader/commands/grading.h"
#include "grader/dispatch/missing.h"
#include "grader/score/changes.h"

#include <math.h>
#include <stdio.h>

struct regrade {
    const struct arguments *arguments;
    struct store store;
    struct gradebook *before;
    struct gradebook *after;
    GHashTable *chosen; /* the text of each source to regrade */
    bool keep_higher;
    bool whole; /* everybody, and so the baseline too */
};

static void regrade_take(struct regrade *regrade, const struct grade *grade)
{
    g_hash_table_add(regrade->chosen, g_strdup(grade->source.text));
    for (size_t i = 0; i < grade->history_count; i++)
        if (grade->history[i].measurement->is_needed)
            g_hash_table_add(regrade->chosen, g_strdup(grade->history[i].measurement->source.text));
}

static bool regrade_choose(struct regrade *regrade, struct error *error)
{
    bool disturbed = argument_value(regrade->arguments, "--disturbed") != NULL;
    regrade->whole = !disturbed && !argument_value(regrade->arguments, "--only");
    const char *id;
    for (int i = 0; (id = argument_value_at(regrade->arguments, "--only", i)); i++) {
        const struct grade *grade = gradebook_require(regrade->before, id, error);
        if (!grade)
            return false;
        if (!grade->source.text[0])
            return error_input(error, "%s has no kernel to measure", grade->id);
        regrade_take(regrade, grade);
    }
    for (guint i = 0; i < regrade->before->measurements->len; i++) {
        const struct measurement *next = regrade->before->measurements->pdata[i];
        if (regrade->whole || (disturbed && next->review[REVIEW_DISTURBED]))
            g_hash_table_add(regrade->chosen, g_strdup(next->source.text));
    }
    return true;
}

static bool is_unscored(const struct measurement *measurement, const void *context)
{
    const struct regrade *regrade = context;
    return isnan(measurement->points) &&
           g_hash_table_contains(regrade->chosen, measurement->source.text);
}

/* After an edit of the cases, the old results count no longer, and so cannot be kept. */
static bool regrade_check_keepable(const struct regrade *regrade, struct error *error)
{
    g_autoptr(GArray) items = measure_items(regrade->before, is_unscored, regrade);
    return !regrade->keep_higher || items->len == 0 ||
           error_input(error,
                       "--keep-higher has no score of %s's to keep, since they are not measured "
                       "under the assignment as it is now. Run \"gemm-grader grade\", which lists "
                       "whose score moves; an \"adjust\" in the overrides can make up a loss",
                       g_array_index(items, struct batch_item, 0).label);
}

static bool awaits_measure(const struct measurement *measurement, const void *context)
{
    const struct regrade *regrade = context;
    return !measurement->proposed &&
           g_hash_table_contains(regrade->chosen, measurement->source.text);
}

static bool awaits_decision(const struct measurement *measurement, const void *context)
{
    const struct regrade *regrade = context;
    return measurement->proposed &&
           g_hash_table_contains(regrade->chosen, measurement->source.text);
}

static bool would_lose_points(const struct measurement *measurement, const void *context)
{
    const struct regrade *regrade = context;
    return awaits_decision(measurement, regrade) &&
           measurement->points <
               gradebook_measurement(regrade->before, measurement->source)->points;
}

static guint regrade_count(const struct regrade *regrade, measurement_test *wanted)
{
    g_autoptr(GArray) items = measure_items(regrade->after, wanted, regrade);
    return items->len;
}

static bool regrade_reload(struct regrade *regrade, bool proposed, struct error *error)
{
    gradebook_free(regrade->after);
    regrade->after =
        (proposed ? gradebook_load_proposed : gradebook_load)(regrade->store.folder, error);
    return regrade->after != NULL;
}

static bool regrade_measure(struct regrade *regrade, struct error *error)
{
    g_autoptr(GArray) items = measure_items(regrade->after, awaits_measure, regrade);
    if (items->len == 0)
        return true;
    struct machine_request request;
    struct grading_machine machine;
    struct store_path assignment = store_copy_path(&regrade->store, COPY_ASSIGNMENT);
    struct batch batch = {.store = &regrade->store,
                          .machine = &machine,
                          .assignment_path = assignment.text,
                          .standing = STANDING_PROPOSED,
                          .baseline_standing = regrade->whole && !regrade->keep_higher
                                                   ? STANDING_PROPOSED
                                                   : STANDING_COUNTS,
                          .items = items};
    return machine_flags_read(regrade->arguments, &request, error) &&
           measure_find_machine(&regrade->store, &request, false, &machine, error) &&
           batch_measure(&batch, error) && regrade_reload(regrade, true, error);
}

static bool baseline_settle(struct regrade *regrade, enum standing standing, struct error *error)
{
    const struct store *store = &regrade->store;
    struct result_key key = {regrade->after->setup, store->references[store->device.type]};
    return results_settle(store, key, STANDING_PROPOSED, standing, error);
}

static bool regrade_settle(struct regrade *regrade, measurement_test *wanted,
                           enum standing standing, struct error *error)
{
    g_autoptr(GArray) items = measure_items(regrade->after, wanted, regrade);
    for (guint i = 0; i < items->len; i++) {
        struct result_key key = {regrade->after->setup,
                                 g_array_index(items, struct batch_item, i).source};
        if (!results_settle(&regrade->store, key, STANDING_PROPOSED, standing, error))
            return false;
    }
    fprintf(stderr, "New results %s: %u.\n", standing == STANDING_COUNTS ? "applied" : "discarded",
            items->len);
    return true;
}

/* A new baseline could lower the score of a result that is kept, so the old one stays too. */
static bool regrade_discard_lower(struct regrade *regrade, struct error *error)
{
    return baseline_settle(regrade, STANDING_DISCARDED, error) &&
           regrade_reload(regrade, true, error) &&
           regrade_settle(regrade, would_lose_points, STANDING_DISCARDED, error) &&
           regrade_reload(regrade, true, error);
}

static bool regrade_decide(struct regrade *regrade, enum standing standing, struct error *error)
{
    return (!regrade->keep_higher || regrade_discard_lower(regrade, error)) &&
           (!regrade->whole || baseline_settle(regrade, standing, error)) &&
           regrade_settle(regrade, awaits_decision, standing, error) &&
           regrade_reload(regrade, false, error);
}

static bool regrade_carry_out(struct regrade *regrade, struct error *error)
{
    if (argument_value(regrade->arguments, "--discard"))
        return regrade_decide(regrade, STANDING_DISCARDED, error);
    /* What is applied is what was shown, so --apply measures only if nothing is waiting. */
    bool apply = regrade->keep_higher || argument_value(regrade->arguments, "--apply");
    bool measures = !apply || regrade_count(regrade, awaits_decision) == 0;
    if (measures && !regrade_measure(regrade, error))
        return false;
    guint unmeasured = regrade_count(regrade, awaits_measure);
    guint failed = measures ? unmeasured : 0;
    guint waiting = regrade_count(regrade, awaits_decision);
    if (apply && !regrade_decide(regrade, STANDING_COUNTS, error))
        return false;
    if (!measures && unmeasured > 0)
        fprintf(stderr, "Kernels that were not measured again, and keep their results: %u.\n",
                unmeasured);
    struct buffer out = buffer_with_cap(LISTING_LONGEST);
    g_autoptr(GHashTable) before = score_list_of(regrade->before);
    bool ok = true;
    if (apply)
        ok = changes_announce(before, regrade->after, CHANGES_OF_ANY, &out, error);
    else
        changes_write(before, regrade->after, CHANGES_OF_ANY, &out);
    if (!apply && waiting > 0)
        buffer_printf(&out,
                      "New results waiting: %u. The old ones count until you repeat this with "
                      "--apply; --discard turns them down.\n",
                      waiting);
    return listing_finish(ok, &out, error) &&
           (failed == 0 || error_system(error,
                                        "the machine failed on %u, which keep their old "
                                        "results",
                                        failed));
}

static bool regrade_run(const struct arguments *arguments, struct error *error)
{
    struct regrade regrade = {.arguments = arguments,
                              .keep_higher = argument_value(arguments, "--keep-higher") != NULL};
    if ((regrade.keep_higher || argument_value(arguments, "--apply")) &&
        argument_value(arguments, "--discard"))
        return error_input(error, "give %s or --discard, not both",
                           regrade.keep_higher ? "--keep-higher" : "--apply");
    if (!store_open(&regrade.store, arguments->operands[0], STORE_WRITE, error))
        return false;
    regrade.chosen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    regrade.before = gradebook_open(regrade.store.folder, error);
    bool ok = regrade.before &&
              (regrade.store.device.name[0] ||
               error_input(error, "nothing is measured yet: run \"gemm-grader grade\" first")) &&
              regrade_choose(&regrade, error) && regrade_check_keepable(&regrade, error) &&
              regrade_reload(&regrade, true, error) && regrade_carry_out(&regrade, error);
    gradebook_free(regrade.after);
    gradebook_free(regrade.before);
    g_hash_table_unref(regrade.chosen);
    store_close(&regrade.store);
    return ok;
}

const struct command regrade_command = {
    .name = "regrade",
    .operands = "RUN",
    .summary = "Measure again, and show who would go up or down",
    .details =
        "The old results count until --apply, and are kept after it. Students who handed in\n"
        "the same files share one result. Regrading everybody also measures the baseline\n"
        "again, unless the assignment states it.\n",
    .flags =
        (const struct flag[]){
            {"--only", "ID", .help = "this student alone", .repeats = true},
            {"--disturbed", .help = "those whose times were unsteady"},
            {"--apply", .help = "make the waiting results count; with none waiting, measure first"},
            {"--keep-higher",
             .help = "as --apply, but turn down each result that would lower a score"},
            {"--discard", .help = "turn the waiting results down"},
            MACHINE_FLAGS,
            {0},
        },
    .examples = "gemm-grader regrade run --only s1042\n"
                "gemm-grader regrade run --only s1042 --apply\n",
    .run = regrade_run,
};

#include "grader/measure/watch.h"

#include "grader/measure/drift.h"
#include "grader/measure/reference.h"
#include "harness/model/points.h"

#include <stdio.h>
#include <time.h>

static const struct device *watch_device(const struct drift_watch *watch)
{
    return &watch->pool->machine->devices.devices[0];
}

/* If the reference kernel fails, the machine is not fit to judge anybody's. */
static bool watch_measure(struct drift_watch *watch, int copies, struct result *result,
                          struct error *error)
{
    struct baseline unused;
    return reference_time(watch->pool, watch->files, copies, result, error) &&
           baseline_from_result(result, &unused, error);
}

static bool watch_record(const struct drift_watch *watch, enum standing standing,
                         const struct result *result, struct error *error)
{
    struct record record = {.measured = time(NULL), .inspection_off = true};
    return results_add(watch->store, watch->key, standing, result, &record, error);
}

static void watch_compare_with_stated(const struct drift_watch *watch, const struct result *result)
{
    const struct assignment *assignment = &watch->pool->assignment;
    const struct baseline *stated = assignment_baseline(assignment, watch_device(watch));
    if (!stated)
        return;
    struct points points;
    points_award(assignment, result, stated, &points);
    double expected = result->speed.gflops / points.baseline_share;
    if (drift_between(expected, result->speed.gflops, watch_device(watch)->type) != DRIFT_NONE)
        fprintf(stderr,
                "warning: that is %.0f%% of the assignment's baseline, which scores still "
                "use. Is the machine busy?\n",
                points.baseline_share * 100);
}

static bool watch_set_mark(struct drift_watch *watch, struct result *result, struct error *error)
{
    bool ok = watch_measure(watch, 1, result, error);
    if (ok && result_is_disturbed(result)) {
        result_free(result);
        ok = watch_measure(watch, 1, result, error);
    }
    if (!ok)
        return false;
    fprintf(stderr, "The reference kernel runs at %s GFLOP/s.\n",
            text_of_gflops(result->speed.gflops).text);
    watch_compare_with_stated(watch, result);
    watch->mark_is_new = true;
    return watch_record(watch, watch->standing, result, error);
}

bool watch_begin(struct drift_watch *watch, const struct store *store, struct pool *pool,
                 enum standing standing, struct error *error)
{
    *watch = (struct drift_watch){.store = store, .pool = pool, .standing = standing};
    const struct device *device = watch_device(watch);
    if (!assignment_is_timed(&pool->assignment, device->type))
        return true;
    watch->key =
        (struct result_key){setup_of(&pool->assignment, device), store->references[device->type]};
    watch->files = store_source_read(store, watch->key.source, error);
    if (!watch->files)
        return false;
    struct result result;
    struct record record;
    bool ok = results_latest(store, watch->key, standing, &result, &record, error) &&
              (record.name[0] || watch_set_mark(watch, &result, error));
    watch->mark = result.speed.gflops;
    result_free(&result);
    return ok;
}

void watch_end(struct drift_watch *watch)
{
    g_clear_pointer(&watch->files, g_ptr_array_unref);
}

static bool watch_look(struct drift_watch *watch, bool last, enum drift *drift, struct error *error)
{
    struct result result;
    bool ok = watch_measure(watch, (int)watch->pool->machine->devices.count, &result, error);
    *drift = drift_between(watch->mark, result.speed.gflops, watch_device(watch)->type);
    if (ok && last && *drift != DRIFT_NONE)
        fprintf(stderr, "The reference kernel has drifted from %s to %s GFLOP/s.\n",
                text_of_gflops(watch->mark).text, text_of_gflops(result.speed.gflops).text);
    /* A disturbance only ever slows, so a faster time shows that the mark itself was disturbed. */
    bool replaces = last && *drift == DRIFT_FASTER && watch->mark_is_new;
    if (replaces)
        watch->mark = result.speed.gflops;
    ok = ok && watch_record(watch, replaces ? watch->standing : STANDING_WATCH, &result, error);
    result_free(&result);
    return ok;
}

bool watch_check(struct drift_watch *watch, bool *steady, struct error *error)
{
    enum drift drift = DRIFT_NONE;
    /* A second look tells a drift from a hiccup that hit only the first. */
    bool ok = !watch->files || (watch_look(watch, false, &drift, error) &&
                                (drift == DRIFT_NONE || watch_look(watch, true, &drift, error)));
    *steady = drift == DRIFT_NONE;
    return ok;
}

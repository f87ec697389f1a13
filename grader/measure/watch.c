#include "grader/measure/watch.h"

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
    return results_add(watch->setups->store, watch->key, standing, result, &record, error);
}

static void watch_compare_with_stated(struct drift_watch *watch, const struct result *result)
{
    const struct assignment *assignment = &watch->pool->assignment;
    const struct baseline *stated = assignment_baseline(assignment, watch_device(watch));
    if (!stated)
        return;
    struct points points;
    points_award(assignment, result, stated, &points);
    enum drift drift = drift_between(1, points.baseline_share, watch_device(watch)->type);
    if (drift == DRIFT_NONE)
        return;
    text_format(watch->doubt, sizeof watch->doubt,
                "the reference kernel runs at %.0f%% of the assignment's baseline, which scores "
                "still use. %s calibrate again: gemm-grader calibrate --assignment %s",
                points.baseline_share * 100,
                drift == DRIFT_SLOWER ? "Is the machine busy? If it is not,"
                                      : "The baseline is too low, so",
                store_copy_path(watch->setups->store, COPY_ASSIGNMENT).text);
    fprintf(stderr, "warning: %s\n", watch->doubt);
}

/* Cases that the mark has already keep their speeds, since scores rest on them. */
static bool watch_set_mark(struct drift_watch *watch, struct stored_result *mark,
                           struct error *error)
{
    const struct assignment *assignment = &watch->pool->assignment;
    struct result fresh;
    bool ok = watch_measure(watch, 1, &fresh, error);
    if (ok && result_is_disturbed(&fresh)) {
        result_free(&fresh);
        ok = watch_measure(watch, 1, &fresh, error);
    }
    if (ok) {
        fprintf(stderr, "The reference kernel runs at %s GFLOP/s.\n",
                text_of_gflops(fresh.speed.gflops).text);
        watch_compare_with_stated(watch, &fresh);
        watch->mark_is_new = !mark->record.name[0];
        ok = stored_result_complete(mark, &fresh, assignment, error) &&
             watch_record(watch, watch->standing, &mark->result, error);
    }
    result_free(&fresh);
    return ok;
}

bool watch_begin(struct drift_watch *watch, const struct setups *setups, struct pool *pool,
                 enum standing standing, struct error *error)
{
    *watch = (struct drift_watch){.setups = setups, .pool = pool, .standing = standing};
    enum device_type type = watch_device(watch)->type;
    case_set timed = timed_cases_on(&pool->assignment, type);
    if (!timed)
        return true;
    watch->key = (struct result_key){setups->own, setups->store->references[type]};
    watch->files = store_source_read(setups->store, watch->key.source, error);
    if (!watch->files)
        return false;
    struct stored_result mark;
    bool ok = setups_find(setups, watch->key.source, standing, timed, &mark, error) &&
              (!mark.lacking || watch_set_mark(watch, &mark, error));
    watch->mark = mark.result.speed.gflops;
    result_free(&mark.result);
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
    if (ok && last && *drift != DRIFT_NONE) {
        text_format(watch->doubt, sizeof watch->doubt,
                    "the reference kernel has drifted from %s to %s GFLOP/s",
                    text_of_gflops(watch->mark).text, text_of_gflops(result.speed.gflops).text);
        fprintf(stderr, "warning: %s\n", watch->doubt);
    }
    /* A disturbance only ever slows, so a faster time shows that the mark itself was disturbed. */
    bool replaces = last && *drift == DRIFT_FASTER && watch->mark_is_new;
    if (replaces)
        watch->mark = result.speed.gflops;
    ok = ok && watch_record(watch, replaces ? watch->standing : STANDING_WATCH, &result, error);
    result_free(&result);
    return ok;
}

bool watch_glance(struct drift_watch *watch, enum drift *drift, struct error *error)
{
    *drift = DRIFT_NONE;
    return !watch->files || watch_look(watch, false, drift, error);
}

bool watch_check(struct drift_watch *watch, enum drift *drift, struct error *error)
{
    /* A second look tells a drift from a hiccup that hit only the first. */
    return watch_glance(watch, drift, error) &&
           (*drift == DRIFT_NONE || watch_look(watch, true, drift, error));
}

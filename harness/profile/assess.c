#include "harness/profile/assess.h"

#include "harness/profile/rules.h"

#include <math.h>
#include <stdlib.h>

/* A smaller gain is within the model's error. */
#define SPEEDUP_LEAST 1.1
/* While mending a fault would gain this much, what other changes gain depends on how that is done.
 */
#define GRAVE_FAULT 1.4
/* With more sums than a work-item can have registers, NVIDIA's compiler sometimes gives up and
 * keeps them all in memory. Nothing in the source tells when, so the range reaches down to that. */
#define ALL_SPILLED_SLOWDOWN 25
/* Even a warp that passes operands from lane to lane has too few registers to use them more. */
#define PRODUCTS_OF_A_READ_MOST 64

static const struct rule_row {
    advice_rule *apply;
    enum advice_kind kind;
    bool is_held_back; /* while there is a grave fault */
} rules[] = {
    {uncoalesced_remove, ADVICE_UNCOALESCED, false},
    {bank_conflicts_remove, ADVICE_BANK_CONFLICT, false},
    {idle_lanes_remove, ADVICE_IDLE_LANES, false},
    {repeated_stores_remove, ADVICE_REPEATED_STORE, false},
    {spills_remove, ADVICE_SPILL, false},
    {low_occupancy_remove, ADVICE_OCCUPANCY, false},
    {narrow_reads_remove, ADVICE_NARROW_READS, true},
    {inner_tests_remove, ADVICE_INNER_TESTS, true},
    {tiles_add, ADVICE_NO_REUSE, true},
    {outputs_add, ADVICE_FEW_OUTPUTS, true},
    {prefetch_add, ADVICE_NO_PREFETCH, true},
};

void analysed_plans_free(struct analysed_plans *plans)
{
    for (size_t i = 0; i < COUNT_OF(plans->plans); i++)
        free(plans->plans[i].steps);
    *plans = (struct analysed_plans){0};
}

static double warps_of(const struct workload *workload)
{
    return workload->groups * workload_warps_in_group(workload);
}

static double requests_of(const struct analysed_step *step)
{
    const struct workload *workload = &step->analysis.workload;
    return step->is_launch
               ? warps_of(workload) * (workload->local_requests + workload->global_requests)
               : 0;
}

/* A product may be split among launches, such as one for each stream. Those that are nearly as busy
 * as the busiest share it; the others only move data. */
static void products_share(struct analysed_plan *plan, double most)
{
    double all = 0;
    for (size_t i = 0; i < plan->step_count; i++)
        all += requests_of(&plan->steps[i]) >= most / 4 ? requests_of(&plan->steps[i]) : 0;
    for (size_t i = 0; i < plan->step_count; i++) {
        double requests = requests_of(&plan->steps[i]);
        struct shape part = plan->shape;
        if (requests == 0 || requests < most / 4)
            continue;
        part.m = (int)ceil(part.m * requests / all);
        analysis_assume_products(&plan->steps[i].analysis, part);
    }
}

bool analysed_plan_settle(struct analysed_plan *plan, bool arithmetic_is_counted,
                          struct error *error)
{
    struct analysis *busiest = NULL;
    double products = 0, floats_read = 0, most = -1;
    for (size_t i = 0; i < plan->step_count; i++) {
        struct analysis *analysis = &plan->steps[i].analysis;
        const struct workload *workload = &analysis->workload;
        double requests = requests_of(&plan->steps[i]);
        products += warps_of(workload) * workload->fmas * WARP_LANES;
        floats_read += warps_of(workload) * WARP_LANES *
                       (analysis_words(analysis, SITE_GLOBAL, false) +
                        analysis_words(analysis, SITE_LOCAL, false));
        if (plan->steps[i].is_launch && requests > most) {
            busiest = analysis;
            most = requests;
        }
    }
    double possible = arithmetic_is_counted ? products : floats_read * PRODUCTS_OF_A_READ_MOST;
    /* Strassen's method makes fewer products than M·N·K, but not so few. */
    if (!busiest || possible < shape_volume(plan->shape) / 2)
        return error_input(error, "its first work-group does not show where the products are made");
    if (!arithmetic_is_counted)
        products_share(plan, most);
    return true;
}

double step_seconds(const struct analysed_step *step, const struct gpu_model *gpu)
{
    return step->is_launch ? workload_predict(&step->analysis.workload, gpu).seconds
                           : transfer_seconds(step->moved_bytes, gpu);
}

double plan_seconds(const struct analysed_plan *plan, const struct gpu_model *gpu)
{
    double seconds = 0;
    for (size_t i = 0; i < plan->step_count; i++)
        seconds += step_seconds(&plan->steps[i], gpu);
    return seconds;
}

const struct analysed_step *longest_launch(const struct analysed_plan *plan,
                                           const struct gpu_model *gpu)
{
    const struct analysed_step *longest = NULL;
    for (const struct analysed_step *step = plan->steps; step < plan->steps + plan->step_count;
         step++)
        if (step->is_launch && (!longest || step_seconds(step, gpu) > step_seconds(longest, gpu)))
            longest = step;
    return longest;
}

/* Applies a rule to every launch that gains by it. The words come from the one that gains most. */
static struct profile_advice rule_try(const struct rule_row *rule,
                                      const struct analysed_plans *plans,
                                      const struct gpu_model *gpu)
{
    struct profile_advice advice = {0};
    double speedup = 1, best_share = 0;
    for (const struct analysed_plan *plan = plans->plans; plan < plans->plans + plans->count;
         plan++) {
        double before = plan_seconds(plan, gpu), after = before;
        for (size_t i = 0; i < plan->step_count; i++) {
            const struct analysed_step *step = &plan->steps[i];
            struct advice_trial trial = {&step->analysis, gpu, .changed = step->analysis.workload};
            if (!step->is_launch || !rule->apply(&trial))
                continue;
            double saved = step_seconds(step, gpu) - workload_predict(&trial.changed, gpu).seconds;
            after -= fmax(saved, 0);
            if (saved / before > best_share) {
                best_share = saved / before;
                advice = trial.advice;
            }
        }
        speedup *= pow(before / after, 1 / (double)plans->count);
    }
    advice.kind = rule->kind;
    advice.speedup = round(100 * speedup) / 100;
    return advice;
}

static int better_first(const void *left, const void *right)
{
    const struct profile_advice *a = left, *b = right;
    return (a->speedup < b->speedup) - (a->speedup > b->speedup);
}

static void advice_gather(const struct analysed_plans *plans, const struct gpu_model *gpu,
                          struct profile *profile)
{
    struct profile_advice tried[COUNT_OF(rules)], kept[COUNT_OF(rules)];
    bool has_grave_fault = false;
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        tried[i] = rule_try(&rules[i], plans, gpu);
        has_grave_fault |= !rules[i].is_held_back && tried[i].speedup >= GRAVE_FAULT;
    }
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (tried[i].speedup >= SPEEDUP_LEAST && isfinite(tried[i].speedup) &&
            !(rules[i].is_held_back && has_grave_fault))
            kept[count++] = tried[i];
    qsort(kept, count, sizeof *kept, better_first);
    profile->advice_count = MIN_OF(count, ADVICE_MOST);
    for (size_t i = 0; i < profile->advice_count; i++)
        profile->advice[i] = kept[i];
}

void profile_assess(const struct analysed_plans *plans, const struct gpu_model *gpu,
                    struct profile *profile)
{
    profile->gflops = 1;
    profile->shape_count = plans->count;
    for (size_t i = 0; i < plans->count; i++) {
        const struct analysed_plan *plan = &plans->plans[i];
        double gflops = 2e-9 * shape_volume(plan->shape) / plan_seconds(plan, gpu);
        profile->shapes[i] = (struct profile_shape){plan->shape, gflops,
                                                    longest_launch(plan, gpu)->analysis.workload};
        profile->gflops *= pow(gflops, 1 / (double)plans->count);
    }
    double peak = 2e-3 * gpu->units * gpu->fp32_lanes * gpu->megahertz;
    const struct analysis *longest = &longest_launch(&plans->plans[0], gpu)->analysis;
    bool may_collapse = longest->outputs > REGISTERS_MOST && longest->workload.spills > 0 &&
                        !longest->spills_by_index;
    profile->gflops_low = profile->gflops / (may_collapse ? ALL_SPILLED_SLOWDOWN : gpu->spread);
    profile->gflops_high = fmax(profile->gflops, fmin(profile->gflops * gpu->spread, peak));
    profile->limit = workload_predict(&profile->shapes[0].workload, gpu).limit;
    advice_gather(plans, gpu, profile);
}

#include "harness/supervisor/step_search.h"

#include <math.h>

#define SEARCH_SECONDS 6

/* The launches of one search, which stop when its time has gone. */
struct step_search {
    struct runner *runner;
    struct launch launch;
    double deadline;
    struct outcome outcome;
};

static struct step_search search_start(struct runner *runner, struct launch launch)
{
    double now = account_working_seconds(&runner->access->account);
    return (struct step_search){runner, launch, .deadline = now + SEARCH_SECONDS};
}

/* Returns whether there was time to launch so many steps, or with 0 all of them. */
static bool search_launch(struct step_search *search, size_t step_count)
{
    if (account_working_seconds(&search->runner->access->account) > search->deadline)
        return false;
    search->launch.step_count = step_count;
    runner_launch(search->runner, &search->launch, &search->outcome);
    return search->outcome.verdict != VERDICT_SYSTEM_ERROR;
}

void damaging_step_name(struct runner *runner, struct launch launch, struct finding *failure)
{
    const struct plan *plan = &runner->planner.plan;
    struct step_search search = search_start(runner, launch);
    if (!runner->planner.by_host)
        return;
    for (size_t step = 0; step < plan->step_count && search_launch(&search, step + 1); step++)
        if (search.outcome.verdict == VERDICT_MEMORY_ERROR) {
            *failure = search.outcome.finding;
            finding_name_step(failure, plan, step, &runner->build.unit);
            return;
        }
}

static bool gave_nan(const struct outcome *outcome)
{
    return outcome->verdict == VERDICT_WRONG_ANSWER && isnan(outcome->worst.found);
}

/* Leaves the search with garbage in the guilty buffer alone. 0 if there is none. */
static size_t buffer_find(struct step_search *search)
{
    const struct plan *plan = &search->runner->planner.plan;
    search->launch.zeroed = UINT64_MAX;
    if (!search_launch(search, 0) || gave_nan(&search->outcome))
        return 0;
    bool zeros_pass = search->outcome.verdict == VERDICT_PASSED;
    for (size_t buffer = MATRIX_COUNT; buffer < plan->buffer_count; buffer++) {
        search->launch.zeroed = ~((uint64_t)1 << buffer);
        if (search_launch(search, 0) && (gave_nan(&search->outcome) ||
                                         (zeros_pass && search->outcome.verdict != VERDICT_PASSED)))
            return buffer;
    }
    return 0;
}

/* The first step that spreads the buffer's garbage or fails by it, or else the last that uses it.
 */
static size_t reader_find(struct step_search *search, size_t buffer)
{
    const struct plan *plan = &search->runner->planner.plan;
    size_t reader = 0;
    for (size_t step = 0; step < plan->step_count; step++) {
        if (!step_uses(&plan->steps[step], buffer))
            continue;
        reader = step;
        if (search_launch(search, step + 1) && (search->outcome.verdict != VERDICT_PASSED ||
                                                problem_has_new_nan(&search->outcome.problem)))
            break;
    }
    return reader;
}

bool unwritten_scratch_find(struct runner *runner, struct shape shape, struct finding *finding)
{
    const struct plan *plan = &runner->planner.plan;
    struct step_search search = search_start(runner, (struct launch){.shape = shape});
    if (!runner_prepare(runner, shape, &search.outcome) || plan->buffer_count == MATRIX_COUNT)
        return false;
    size_t buffer = buffer_find(&search);
    if (buffer == 0)
        return false;
    const struct plan_buffer scratch = plan->buffers[buffer];
    struct unwritten_scratch unwritten = {0};
    if (search.outcome.verdict == VERDICT_WRONG_ANSWER)
        unwritten = problem_find_unwritten(&search.outcome.problem, buffer);
    char which[160] = "";
    if (unwritten.count > 0)
        text_format(which, sizeof which, " No step writes %zu of its %zu floats, from %s[%zu] on.",
                    unwritten.count, scratch.bytes / sizeof(float), scratch.name, unwritten.first);
    *finding = (struct finding){FINDING_UNWRITTEN_SCRATCH, .shape = shape};
    finding_say(finding, "At %s (M×N×K) it reads %s where that was never written before.%s",
                shape_shown(shape).text, buffer_shown(plan, buffer).text, which);
    finding_name_step(finding, plan, reader_find(&search, buffer), &runner->build.unit);
    return true;
}

#include "harness/supervisor/sanitizer.h"

#include "harness/inspect/sanitizer_log.h"
#include "harness/supervisor/cuda_machine.h"

#include <pthread.h>
#include <stdlib.h>

#define LOG_LARGEST (256 * KIB)

/* The first tool that finds a fault gives the verdict. Without padding, an access past one buffer
 * may land in the next. */
static const struct tool {
    const char *name, *option;
} tools[] = {{"memcheck", "--padding=65536"}, {"racecheck", "--racecheck-report=analysis"}};

/* One tool's work on all the plans. */
struct tool_work {
    const char *program;
    const struct tool *tool;
    const struct simulator *like;
    const struct plan_inspection *plans;
    size_t count;
    struct simulator sanitized;
    struct inspected seen[CASES_MOST]; /* of each plan */
};

static bool plans_carry_out(struct simulator *sanitized, const struct plan_inspection *plans,
                            size_t count, struct outcome *outcome)
{
    bool ok = true;
    for (size_t i = 0; i < count; i++) /* making room later would end the worker */
        session_make_room(&sanitized->session, layout_of_plan(plans[i].plan).size);
    for (size_t i = 0; ok && i < count; i++) {
        ok = simulator_prepare(sanitized, plans[i].plan, outcome);
        for (size_t step = 0; ok && step < plans[i].plan->step_count; step++)
            ok = simulator_run(sanitized, step, false, outcome);
    }
    return ok;
}

/* The log is whole only once the worker has ended. */
static void plans_sanitize(struct simulator *sanitized, const struct plan_inspection *plans,
                           size_t count, const char *log_path, struct inspected *seen)
{
    struct outcome outcome;
    struct error unread;
    struct buffer log = buffer_with_cap(LOG_LARGEST);
    bool ran = plans_carry_out(sanitized, plans, count, &outcome);
    worker_finish(&sanitized->session.link.worker);
    bool was_read = file_read(log_path, &log, &unread);
    sanitizer_log_read(buffer_text(&log), &sanitized->build.unit, &seen->found);
    seen->finished = seen->found.count > 0 || (ran && !seen->found.gave_up);
    text_format(seen->why_not, sizeof seen->why_not, "compute-sanitizer did not finish (%s)",
                !ran       ? outcome.finding.summary
                : was_read ? buffer_text(&log)
                           : unread.message);
    buffer_free(&log);
}

/* One run of the tool, on `count` plans from `first` on. */
static void tool_apply(struct tool_work *work, size_t first, size_t count, struct inspected *seen)
{
    const struct simulator *like = work->like;
    struct simulator *sanitized = &work->sanitized;
    struct session_setup setup = like->device;
    char log_path[PATH_SIZE];
    text_format(log_path, sizeof log_path, "%s/%s-%zu-%zu.log", setup.access->keeper.folder,
                work->tool->name, first, count);
    const char *command[] = {work->program,
                             "--tool",
                             work->tool->name,
                             work->tool->option,
                             "--log-file",
                             log_path,
                             "--print-limit=8",
                             "--show-backtrace=no",
                             "--report-api-errors=no",
                             NULL};
    setup.role = SESSION_SANITIZED;
    setup.wrapper = command;
    setup.confinement = CONFINEMENT_NONE;
    sanitized->inputs =
        (struct problem){.c_zero = like->inputs.c_zero, .input_key = like->inputs.input_key};
    session_init(&sanitized->session, setup);
    build_init(&sanitized->build, like->build.source);
    plans_sanitize(sanitized, work->plans + first, count, log_path, seen);
    simulator_free(sanitized);
}

static void *tool_work_do(void *argument)
{
    struct tool_work *work = argument;
    struct inspected together = {0};
    tool_apply(work, 0, work->count, &together);
    for (size_t i = 0; i < work->count; i++)
        if (together.found.count == 0 || work->count == 1)
            work->seen[i] = together;
        else
            tool_apply(work, i, 1, &work->seen[i]);
    return NULL;
}

/* A tool that can have no thread of its own runs in this one. */
static void tools_run(struct tool_work works[COUNT_OF(tools)])
{
    pthread_t threads[COUNT_OF(tools)];
    size_t started = 0;
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        if (pthread_create(&threads[started], NULL, tool_work_do, &works[i]) == 0)
            started++;
        else
            tool_work_do(&works[i]);
    while (started > 0)
        if (pthread_join(threads[--started], NULL) != 0)
            abort();
}

/* A fault counts whatever became of the other tool. A clean plan must be so to both. */
static const struct inspected *seen_choose(const struct tool_work works[COUNT_OF(tools)],
                                           size_t plan)
{
    const struct inspected *chosen = &works[0].seen[plan];
    for (size_t i = 1; i < COUNT_OF(tools) && chosen->found.count == 0; i++)
        if (works[i].seen[plan].found.count > 0 || chosen->finished)
            chosen = &works[i].seen[plan];
    return chosen;
}

static void reason_add(struct inspected *inspected, const char *why)
{
    text_join(inspected->why_not, sizeof inspected->why_not, ", and ", why);
}

void sanitizer_inspect(const struct simulator *simulator, const struct plan_inspection *plans,
                       size_t count)
{
    char program[PATH_SIZE];
    struct device_access *access = simulator->device.access;
    struct error why = {ERROR_SYSTEM, "compute-sanitizer is not installed"};
    struct tool_work *works = calloc(COUNT_OF(tools), sizeof *works);
    bool ok = (works || error_memory(&why)) && cuda_sanitizer_find(program) &&
              access_hold(access, DEVICE_GPU, HOLD_SHARED, &why);
    for (size_t i = 0; ok && i < COUNT_OF(tools); i++) {
        works[i].program = program;
        works[i].tool = &tools[i];
        works[i].like = simulator;
        works[i].plans = plans;
        works[i].count = count;
    }
    if (ok)
        tools_run(works);
    ok = ok && access_hold(access, DEVICE_GPU, HOLD_NOTHING, &why);
    for (size_t i = 0; i < count; i++) {
        const struct inspected *seen = ok ? seen_choose(works, i) : NULL;
        if (seen && seen->finished)
            *plans[i].inspected = *seen;
        else
            reason_add(plans[i].inspected, seen ? seen->why_not : why.message);
    }
    free(works);
}

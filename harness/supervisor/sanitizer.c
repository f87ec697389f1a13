#include "harness/supervisor/sanitizer.h"

#include "harness/inspect/sanitizer_log.h"
#include "harness/supervisor/cuda_machine.h"

#include <stdlib.h>

/* Without padding, an access past one buffer may land in the next. */
static const char *const tools[][2] = {{"--tool=memcheck", "--padding=65536"},
                                       {"--tool=racecheck", "--racecheck-report=analysis"}};

/* Its log is whole only once it has ended. */
static void plan_sanitize(struct simulator *sanitized, const struct plan *plan,
                          struct oclgrind_findings *found, struct error *why)
{
    struct outcome outcome;
    struct worker *worker = &sanitized->session.link.worker;
    bool ok = simulator_prepare(sanitized, plan, &outcome);
    for (size_t step = 0; ok && step < plan->step_count; step++)
        ok = simulator_run(sanitized, step, false, &outcome);
    worker_finish(worker);
    sanitizer_log_read(buffer_text(&worker->log), &sanitized->build.unit, found);
    found->gave_up |= !ok;
    error_set(why, ERROR_SYSTEM, "compute-sanitizer did not finish (%s)",
              ok ? buffer_text(&worker->log) : outcome.finding.summary);
}

static void tool_run(const struct simulator *like, const char *const *command,
                     const struct plan *plan, struct oclgrind_findings *found, struct error *why)
{
    struct simulator *sanitized = malloc(sizeof *sanitized);
    *found = (struct oclgrind_findings){VERDICT_PASSED, .gave_up = true};
    if (!sanitized) {
        (void)error_memory(why);
        return;
    }
    struct session_setup setup = like->device;
    setup.role = SESSION_SANITIZED;
    setup.wrapper = command;
    setup.confinement = CONFINEMENT_NONE;
    sanitized->inputs =
        (struct problem){.c_zero = like->inputs.c_zero, .input_key = like->inputs.input_key};
    session_init(&sanitized->session, setup);
    build_init(&sanitized->build, like->build.source);
    plan_sanitize(sanitized, plan, found, why);
    simulator_free(sanitized);
    free(sanitized);
}

void sanitizer_inspect(const struct simulator *simulator, const struct plan *plan,
                       struct inspected *inspected)
{
    char program[PATH_SIZE];
    struct oclgrind_findings *found = &inspected->found;
    /* This may be a thread beside the device's, so it takes the GPU's lock for itself. */
    struct device_lock lock = {0};
    struct error why = {ERROR_SYSTEM, "compute-sanitizer is not installed"};
    inspected->finished =
        cuda_sanitizer_find(program) &&
        device_lock_open(&lock, simulator->device.access->address.identity, &why) &&
        device_lock_set(&lock, HOLD_SHARED, &why);
    for (size_t i = 0; inspected->finished && found->count == 0 && i < COUNT_OF(tools); i++) {
        const char *command[] = {program,
                                 tools[i][0],
                                 tools[i][1],
                                 "--log-file=/dev/stderr",
                                 "--print-limit=8",
                                 "--show-backtrace=no",
                                 "--report-api-errors=no",
                                 NULL};
        tool_run(simulator, command, plan, found, &why);
        inspected->finished = found->count > 0 || !found->gave_up;
    }
    device_lock_close(&lock);
    text_join(inspected->why_not, sizeof inspected->why_not, ", and ", why.message);
}

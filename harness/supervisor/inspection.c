#include "harness/supervisor/inspection.h"

/* Up to this M·N·K, every work-group is run; beyond it, the first and the last. */
#define WHOLE_VOLUME 100000
#define PRACTICAL_VOLUME (1 << 26)
#define PRACTICAL_DEPTH 1200
#define LOG_NEARLY_FULL (128 * KIB)

bool inspection_is_practical(struct shape shape)
{
    return shape_volume(shape) <= PRACTICAL_VOLUME && shape.k <= PRACTICAL_DEPTH;
}

struct watch {
    struct runner *simulator;
    struct oclgrind_findings *found;
    size_t length_read;
};

static void log_read(struct watch *watch)
{
    const struct runner *simulator = watch->simulator;
    watch->length_read = simulator->worker.said.length;
    oclgrind_log_read(buffer_text(&simulator->worker.said), &simulator->unit, simulator->padded,
                      watch->found);
}

/* A faulty kernel slows Oclgrind a hundredfold, so it is stopped once the verdict cannot change. */
static bool verdict_is_settled(void *context)
{
    struct watch *watch = context;
    if (watch->simulator->worker.said.length > watch->length_read)
        log_read(watch);
    return watch->found->verdict == VERDICT_MEMORY_ERROR ||
           (watch->found->verdict == VERDICT_RACE && watch->length_read > LOG_NEARLY_FULL);
}

static enum verdict attempt_run(struct runner *simulator, struct shape shape,
                                struct inspected *inspected)
{
    struct outcome outcome;
    struct launch launch = {shape, .quick = shape_volume(shape) > WHOLE_VOLUME};
    const struct buffer *log = &simulator->worker.said;
    *inspected = (struct inspected){.found.verdict = VERDICT_PASSED};
    if (runner_prepare(simulator, shape, &outcome)) {
        struct watch watch = {simulator, &inspected->found, 0};
        simulator->worker.said_enough = verdict_is_settled;
        simulator->worker.context = &watch;
        runner_launch(simulator, &launch, &outcome);
        simulator->worker.said_enough = NULL;
        simulator->worker.context = NULL;
        log_read(&watch);
    }
    /* Oclgrind falls silent after so many messages in one process. */
    if (log->length > 0)
        worker_kill(&simulator->worker);
    inspected->finished = inspected->found.verdict != VERDICT_PASSED ||
                          (outcome.verdict == VERDICT_PASSED && !inspected->found.gave_up);
    const char *why = outcome.verdict == VERDICT_TIMEOUT       ? "Oclgrind ran out of time"
                      : outcome.verdict == VERDICT_BUILD_ERROR ? "Oclgrind cannot build this kernel"
                      : outcome.verdict == VERDICT_SYSTEM_ERROR ? outcome.finding.summary
                                                                : "Oclgrind cannot run this kernel";
    text_copy(inspected->why_not, sizeof inspected->why_not, why);
    return outcome.verdict;
}

void inspection_run(struct runner *simulator, struct shape shape, struct inspected *inspected)
{
    struct rig *rig = simulator->rig;
    double *phase = rig_enter(rig, &rig->seconds.inspecting);
    enum verdict verdict = attempt_run(simulator, shape, inspected);
    /* Oclgrind lacks some of what its own optimiser produces. */
    if (!inspected->finished && !simulator->unoptimised && verdict != VERDICT_TIMEOUT &&
        verdict != VERDICT_BUILD_ERROR) {
        simulator->unoptimised = true;
        worker_kill(&simulator->worker);
        attempt_run(simulator, shape, inspected);
    }
    /* Optimising merges instructions and loses their lines. */
    if (inspected->found.lacks_lines && !simulator->unoptimised) {
        struct inspected again;
        simulator->unoptimised = true;
        worker_kill(&simulator->worker);
        attempt_run(simulator, shape, &again);
        if (again.found.verdict != VERDICT_PASSED)
            *inspected = again;
    }
    rig_enter(rig, phase);
}

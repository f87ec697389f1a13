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

struct log_reader {
    const struct buffer *log;
    const struct unit *unit;
    const struct plan *plan;
    struct oclgrind_findings *found;
    size_t length_read;
};

static void log_read(struct log_reader *reader)
{
    reader->length_read = reader->log->length;
    oclgrind_log_read(buffer_text(reader->log), reader->unit, reader->plan, reader->found);
}

/* A faulty kernel slows Oclgrind a hundredfold, so it is stopped once the verdict cannot change. */
static bool verdict_is_settled(void *context)
{
    struct log_reader *reader = context;
    if (reader->log->length > reader->length_read)
        log_read(reader);
    return reader->found->verdict == VERDICT_MEMORY_ERROR ||
           (reader->found->verdict == VERDICT_RACE && reader->length_read > LOG_NEARLY_FULL);
}

static enum verdict inspection_try(struct simulator *simulator, const struct plan *plan,
                                   struct inspected *inspected)
{
    struct outcome outcome;
    struct worker_link *link = &simulator->session.link;
    const struct buffer *log = &link->worker.log;
    *inspected = (struct inspected){.found.verdict = VERDICT_PASSED};
    if (simulator_prepare(simulator, plan, &outcome)) {
        struct log_reader reader = {log, &simulator->build.unit, plan, &inspected->found, 0};
        link->is_needless = verdict_is_settled;
        link->context = &reader;
        /* The first step with a fault is the last to run, so every finding is of that step. */
        size_t step = 0;
        for (bool clean = true; clean && step < plan->step_count; step++) {
            clean =
                simulator_run(simulator, step, shape_volume(plan->asked) > WHOLE_VOLUME, &outcome);
            log_read(&reader);
            clean = clean && inspected->found.count == 0;
        }
        link->is_needless = NULL;
        link->context = NULL;
        for (size_t i = 0; i < inspected->found.count; i++)
            finding_name_step(&inspected->found.findings[i], plan, step - 1, reader.unit);
    }
    /* Oclgrind falls silent after so many messages in one process. */
    if (log->length > 0)
        worker_kill(&simulator->session.link.worker);
    inspected->finished = inspected->found.verdict != VERDICT_PASSED ||
                          (outcome.verdict == VERDICT_PASSED && !inspected->found.gave_up);
    const char *why = outcome.verdict == VERDICT_TIMEOUT       ? "Oclgrind ran out of time"
                      : outcome.verdict == VERDICT_BUILD_ERROR ? "Oclgrind cannot build this kernel"
                      : outcome.verdict == VERDICT_SYSTEM_ERROR ? outcome.finding.summary
                                                                : "Oclgrind cannot run this kernel";
    text_copy(inspected->why_not, sizeof inspected->why_not, why);
    return outcome.verdict;
}

void inspection_run(struct simulator *simulator, const struct plan *plan,
                    struct inspected *inspected)
{
    enum verdict verdict = inspection_try(simulator, plan, inspected);
    /* Oclgrind lacks some of what its own optimiser produces. */
    if (!inspected->finished && !simulator->build.unoptimised && verdict != VERDICT_TIMEOUT &&
        verdict != VERDICT_BUILD_ERROR) {
        simulator->build.unoptimised = true;
        worker_kill(&simulator->session.link.worker);
        inspection_try(simulator, plan, inspected);
    }
    /* Optimising merges instructions and loses their lines. */
    if (inspected->found.lacks_lines && !simulator->build.unoptimised) {
        struct inspected again;
        simulator->build.unoptimised = true;
        worker_kill(&simulator->session.link.worker);
        inspection_try(simulator, plan, &again);
        if (again.found.verdict != VERDICT_PASSED)
            *inspected = again;
    }
}

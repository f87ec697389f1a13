#include "harness/supervisor/inspection.h"

#include "harness/inspect/evidence.h"

/* Up to this M·N·K, every work-group is run; beyond it, the first and the last. */
#define WHOLE_VOLUME 100000
#define PRACTICAL_VOLUME (1 << 26)
#define PRACTICAL_DEPTH 1200
#define FAR_OFF_UNITS 0x1p14 /* no way of rounding explains such an error */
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
    bool optimised;
    size_t length_read;
};

static void log_read(struct log_reader *reader)
{
    reader->length_read = reader->log->length;
    oclgrind_log_read(buffer_text(reader->log), reader->unit, reader->plan, reader->found);
}

/* A faulty kernel slows Oclgrind a hundredfold, so it is stopped once the verdict cannot change, or
 * has to be confirmed. */
static bool verdict_is_settled(void *context)
{
    struct log_reader *reader = context;
    if (reader->log->length > reader->length_read)
        log_read(reader);
    return reader->found->verdict == VERDICT_MEMORY_ERROR ||
           (reader->found->verdict == VERDICT_RACE &&
            (reader->optimised || reader->length_read > LOG_NEARLY_FULL));
}

/* Oclgrind makes a group copy as late as it may, and sees no race if a barrier stands between an
 * early use and the wait. It then computes another C. */
static void late_wait_seek(struct simulator *simulator, struct inspected *inspected)
{
    struct finding finding = {.kind = FINDING_COPY_NOT_AWAITED};
    struct outcome outcome;
    struct mismatch worst;
    struct error error;
    finding_say(&finding, "C depends on when this copy, or another, is made: it is wrong if that "
                          "is only at the wait.");
    if (group_copy_locate(&simulator->build.unit, &finding) &&
        simulator_fetch(simulator, &outcome) &&
        verify_product(&simulator->inputs, &worst, &error) && worst.units > FAR_OFF_UNITS)
        inspected->late_wait = finding;
}

void inspection_blame_late_wait(struct inspected *inspected)
{
    if (inspected->late_wait.line > 0)
        inspected->found = (struct oclgrind_findings){
            VERDICT_RACE, .findings = {inspected->late_wait}, .count = 1};
}

static enum verdict inspection_try(struct simulator *simulator, const struct plan *plan,
                                   struct inspected *inspected)
{
    struct outcome outcome;
    struct worker_link *link = &simulator->session.link;
    const struct buffer *log = &link->worker.log;
    *inspected = (struct inspected){.found.verdict = VERDICT_PASSED};
    if (simulator_prepare(simulator, plan, &outcome)) {
        struct log_reader reader = {
            log, &simulator->build.unit, plan, &inspected->found, !simulator->build.unoptimised, 0};
        link->is_needless = verdict_is_settled;
        link->context = &reader;
        /* The first step with a fault is the last to run, so every finding is of that step. */
        size_t step = 0;
        bool clean = true, quick = shape_volume(plan->asked) > WHOLE_VOLUME;
        for (; clean && step < plan->step_count; step++) {
            clean = simulator_run(simulator, step, quick, &outcome);
            log_read(&reader);
            clean = clean && inspected->found.count == 0;
        }
        link->is_needless = NULL;
        link->context = NULL;
        if (clean && !quick && !inspected->found.gave_up)
            late_wait_seek(simulator, inspected);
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

static void optimising_set(struct simulator *simulator, bool optimises)
{
    simulator->build.unoptimised = !optimises;
    worker_kill(&simulator->session.link.worker);
}

/* The optimised build is several times as fast, and so comes first. But Oclgrind lacks some of what
 * its optimiser produces, and optimising loses lines. It also moves reads out of an `if`, where
 * they race, so a race counts only if the unoptimised build has one. */
void inspection_run(struct simulator *simulator, const struct plan *plan,
                    struct inspected *inspected)
{
    enum verdict verdict = inspection_try(simulator, plan, inspected);
    bool cannot_run =
        !inspected->finished && verdict != VERDICT_TIMEOUT && verdict != VERDICT_BUILD_ERROR;
    bool is_certain = inspected->found.verdict == VERDICT_MEMORY_ERROR;
    bool needs_second_look =
        inspected->found.count > 0 && (!is_certain || inspected->found.lacks_lines);
    if (simulator->build.unoptimised || !(cannot_run || needs_second_look))
        return;
    struct inspected again;
    optimising_set(simulator, false);
    inspection_try(simulator, plan, &again);
    if (!is_certain || again.found.verdict == VERDICT_MEMORY_ERROR)
        *inspected = again;
    if (!cannot_run)
        optimising_set(simulator, true);
}

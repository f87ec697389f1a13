#include "harness/supervisor/build.h"

#include "harness/source/device_macros.h"
#include "harness/supervisor/language_support.h"

void build_init(struct build *build, const struct source *source)
{
    *build = (struct build){source, .log = buffer_with_cap(PAYLOAD_LARGEST)};
}

void build_free(struct build *build)
{
    unit_free(&build->unit);
    buffer_free(&build->log);
}

void build_forget(struct build *build, struct session *session)
{
    worker_kill(&session->link.worker);
    outcome_init(&build->outcome);
}

static bool unit_serves(const struct build *build, struct shape shape, enum unit_purpose purpose)
{
    const struct unit *unit = &build->unit;
    return (!build->source->per_shape || shape_equal(shape, unit->shape)) &&
           (!unit->asks_to_unroll || unit->purpose == purpose);
}

static bool unit_compile(struct build *build, struct session *session, struct shape shape,
                         enum unit_purpose purpose, struct outcome *outcome)
{
    struct error error;
    unit_free(&build->unit);
    buffer_clear(&build->log);
    session->unit = &build->unit;
    if (!support_of(build->source)->assemble(build->source, shape, purpose, &build->unit, &error))
        return error.kind == ERROR_SUBMISSION
                   ? outcome_fail(outcome, VERDICT_BUILD_ERROR, FINDING_UNUSABLE_SOURCE, "%s",
                                  error.message)
                   : outcome_blame_machine(outcome, &error);
    struct worker_request request = {REQUEST_BUILD, shape,
                                     .attachment_length = build->unit.text.length,
                                     .unoptimised = build->unoptimised};
    bool ok = session_ask(session, &request, build->unit.text.data, outcome);
    if (session->link.worker.pid != 0)
        buffer_add(&build->log, buffer_text(&session->link.payload));
    return ok;
}

bool build_ensure(struct build *build, struct session *session, struct shape shape,
                  enum unit_purpose purpose, struct outcome *outcome)
{
    bool same_text = unit_serves(build, shape, purpose);
    bool was_refused = build->outcome.verdict == VERDICT_BUILD_ERROR ||
                       build->outcome.finding.kind == FINDING_NEEDS_GPU;
    if (same_text && was_refused) {
        *outcome = build->outcome;
        return false;
    }
    if (same_text && session_has(session, build->generation))
        return true;
    /* A second program would upset the numbers by which Oclgrind's log names the buffers. */
    if (!same_text && session->setup.role == SESSION_SIMULATOR)
        worker_kill(&session->link.worker);
    if (!session_start(session, outcome))
        return false;
    bool ok = unit_compile(build, session, shape, purpose, outcome);
    build->generation = ok ? session->generation : 0;
    build->outcome = *outcome;
    return ok;
}

bool build_learn_macros(struct source *source, struct session *session, struct result *result,
                        struct error *error)
{
    struct buffer question = buffer_with_cap(UNIT_LARGEST);
    bool ok = device_macros_ask(source, &question, error);
    if (ok && question.length > 0) {
        struct outcome refusal;
        struct worker_request request = {REQUEST_BUILD, .attachment_length = question.length};
        struct finding finding = {
            FINDING_NOT_INSPECTED,
            .summary = "The device's compiler did not tell its macros, so the side of an #if that "
                       "is inspected may not be the one that the device runs."};
        (void)session_ask(session, &request, question.data, &refusal);
        ok = device_macros_learn(source, buffer_text(&session->link.payload)) ||
             result_add_finding(result, &finding, error);
    }
    buffer_free(&question);
    return ok;
}

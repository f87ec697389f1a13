#include "harness/supervisor/supervisor.h"

#include "harness/base/version.h"
#include "harness/model/points.h"
#include "harness/supervisor/case_run.h"
#include "harness/supervisor/language_support.h"
#include "harness/supervisor/machine_check.h"
#include "harness/supervisor/profile_job.h"
#include "harness/supervisor/scaled_down.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TIMEOUTS_MOST 2
#define NO_TIME_LEFT "the profile had no time left to try the kernel"

struct supervision {
    const struct test_order *order;
    struct source source;
    struct device_access access;
    struct examination examination;
    struct profile_job profile;
    struct test_case cases[CASES_MOST];
    size_t case_count;
    int timed_timeouts, untimed_timeouts;
};

/* It keeps the inputs of a case of that shape, so that any failure can be repeated by its shape. */
static struct test_case case_of_shape(const struct assignment *assignment, struct shape shape)
{
    struct test_case made = {.group = GROUP_TIMED, .shape = shape};
    text_copy(made.name, sizeof made.name, shape_spelled(shape).text);
    made.inspect = inspection_is_practical(shape);
    for (size_t i = 0; i < assignment->case_count; i++)
        if (shape_equal(assignment->cases[i].shape, shape)) {
            made.inputs = assignment->cases[i].inputs;
            made.inspect |= assignment->cases[i].inspect;
        }
    return made;
}

static bool cases_choose(struct supervision *work, struct result *result, struct error *error)
{
    const struct test_order *order = work->order;
    bool by_group = memchr(order->groups, true, sizeof order->groups) != NULL;
    result->partial = by_group || order->shape_count > 0 || order->fail_fast;
    for (size_t i = 0; i < order->shape_count; i++)
        work->cases[work->case_count++] = case_of_shape(order->assignment, order->shapes[i]);
    for (size_t i = 0; order->shape_count == 0 && i < order->assignment->case_count; i++) {
        const struct test_case *next = &order->assignment->cases[i];
        if (case_runs_on(next, result->device.type) &&
            (!by_group || order->groups[next->group] ||
             profile_job_measures(&work->profile, next, &result->device)))
            work->cases[work->case_count++] = *next;
    }
    for (size_t i = 0; i < work->case_count; i++)
        result_add_case(result, &work->cases[i]);
    return work->case_count > 0 || error_input(error, "the assignment has no such case for a %s",
                                               device_type_names[result->device.type]);
}

static void cases_set_all(struct result *result, enum verdict verdict, const char *message)
{
    for (size_t i = 0; i < result->case_count; i++) {
        struct case_result *next = &result->cases[i];
        next->verdict = verdict;
        text_copy(next->message, sizeof next->message, message);
        text_make_safe_line(next->message);
    }
}

static bool confinement_settle(struct supervision *work, struct result *result, struct error *error)
{
    struct session *device = &work->examination.device.session;
    struct finding notice = {.kind = FINDING_UNCONFINED};
    struct outcome outcome;
    if (!session_start_confined(device, &outcome))
        return error_system(error, "%s", outcome.finding.summary);
    result->confined = device->opened.confined;
    if (!result->confined && work->order->require_confinement)
        return error_system(error, "this machine cannot confine a kernel: %s",
                            device->opened.confinement);
    text_format(notice.summary, sizeof notice.summary,
                "The kernel ran unconfined, so test only code that you trust here: %s.",
                device->opened.confinement);
    return result->confined || result_add_finding(result, &notice, error);
}

static bool has_background(const struct supervision *work)
{
    return work->examination.open_count > 0 || work->profile.has_thread;
}

static void background_finish(struct supervision *work)
{
    open_cases_close(&work->examination);
    profile_job_wait(&work->profile);
}

/* Undoes a try at a case: its verdict, its findings, and any cause that others could take from it.
 */
static void try_forget(struct supervision *work, struct case_result *judged,
                       const struct case_result *untried, size_t known_findings)
{
    *judged = *untried;
    result_keep_findings(work->examination.result, known_findings);
    work->examination.known_failures = (struct known_failures){0};
}

/* A fault of the machine gets one more try, on a new worker. So does a time limit that was passed
 * while other work shared the CPU, and then with the CPU to itself. */
static bool case_run_fairly(struct supervision *work, size_t index, struct result *result,
                            struct error *error)
{
    struct runner *device = &work->examination.device;
    struct case_result *judged = &result->cases[index];
    const struct case_result untried = *judged;
    size_t known = result->finding_count;
    int overruns = device->session.overruns;
    work->access.alone = false;
    /* Work in the background must not go on while another test has its turn. */
    if (!has_background(work) && !access_take_turn(&work->access, error))
        return false;
    case_run(&work->examination, &work->cases[index], judged);
    bool overran = judged->verdict != VERDICT_PASSED && device->session.overruns > overruns;
    work->access.alone =
        access_is_cpu(&work->access) &&
        (has_background(work) ? overran || judged->verdict == VERDICT_TIMEOUT
                              : overran && device_lock_is_wanted(&work->access.lock));
    if ((work->access.alone || judged->verdict == VERDICT_SYSTEM_ERROR) &&
        !profile_job_ends_trial(&work->profile)) {
        try_forget(work, judged, &untried, known);
        background_finish(work);
        known = result->finding_count;
        build_forget(&device->build, &device->session);
        if (!access_take_turn(&work->access, error))
            return false;
        case_run(&work->examination, &work->cases[index], judged);
    }
    if (judged->verdict != VERDICT_PASSED && profile_job_ends_trial(&work->profile)) {
        try_forget(work, judged, &untried, known);
        text_copy(judged->message, sizeof judged->message, NO_TIME_LEFT);
    }
    /* What a failing machine showed is not about the submission. */
    if (judged->verdict == VERDICT_SYSTEM_ERROR)
        result_keep_findings(result, known);
    if (judged->verdict == VERDICT_TIMEOUT ||
        (judged->verdict == VERDICT_BUILD_ERROR && device->session.overruns > overruns))
        ++*(judged->group == GROUP_TIMED ? &work->timed_timeouts : &work->untimed_timeouts);
    findings_assign(result, known, judged);
    return true;
}

static bool machine_has_failed(const struct result *result)
{
    for (size_t i = 0; i < result->case_count; i++)
        if (result->cases[i].verdict == VERDICT_SYSTEM_ERROR)
            return true;
    return false;
}

/* Returns why this case is to be skipped, or NULL. A kernel that is merely too slow for the timed
 * cases still gets the others. */
static const char *skip_reason(struct supervision *work, const struct test_case *next,
                               const struct result *result)
{
    if (machine_has_failed(result))
        return "the machine failed";
    if (profile_job_ends_trial(&work->profile))
        return NO_TIME_LEFT;
    for (size_t i = 0; i < result->case_count; i++) {
        enum verdict verdict = result->cases[i].verdict;
        if (work->order->fail_fast && verdict != VERDICT_PASSED && verdict != VERDICT_SKIPPED)
            return "an earlier case failed";
    }
    int timeouts = work->untimed_timeouts + (next->group == GROUP_TIMED ? work->timed_timeouts : 0);
    return timeouts >= TIMEOUTS_MOST ? "two had timed out" : NULL;
}

/* Runs either the visible cases or the hidden ones. `done` counts both. */
static bool cases_run(struct supervision *work, bool hidden, size_t *done, struct result *result,
                      struct error *error)
{
    const struct test_order *order = work->order;
    struct examination *examination = &work->examination;
    for (size_t i = 0; i < work->case_count; i++) {
        const struct test_case *next = &work->cases[i];
        if (next->hidden != hidden)
            continue;
        const char *skip = skip_reason(work, next, result);
        if (skip) {
            text_copy(result->cases[i].message, sizeof result->cases[i].message, skip);
            continue;
        }
        if (order->announce)
            order->announce(next, (*done)++, work->case_count, &result->device);
        if (next->group == GROUP_TIMED && !examination->times_roughly &&
            access_is_cpu(&work->access) && !access_emulates(&work->access))
            background_finish(work);
        if (!case_run_fairly(work, i, result, error))
            return false;
        if (examination->overlaps && !hidden && result->cases[i].verdict == VERDICT_PASSED)
            profile_job_begin(&work->profile, &examination->device);
    }
    return true;
}

/* While the device's compiler works, the inspectors build for their first cases. */
static void inspectors_prepare(struct supervision *work)
{
    bool deep_is_warm = false, shallow_is_warm = false;
    for (size_t i = 0; i < work->case_count; i++) {
        const struct test_case *next = &work->cases[i];
        bool *is_warm = shape_is_shallow(next->shape) ? &shallow_is_warm : &deep_is_warm;
        if (next->inspect && !next->hidden && !*is_warm) {
            inspectors_warm(&work->examination.inspectors, next->shape);
            *is_warm = true;
        }
    }
}

/* A visible case is closed before a hidden one runs, which could otherwise claim its finding. */
static bool cases_run_all(struct supervision *work, struct result *result, struct error *error)
{
    struct examination *examination = &work->examination;
    size_t done = 0;
    if (examination->overlaps && !examination->why_not_inspected)
        inspectors_prepare(work);
    bool ok = cases_run(work, false, &done, result, error);
    open_cases_close(examination);
    ok = ok && cases_run(work, true, &done, result, error);
    open_cases_close(examination);
    /* A rough time earns no points, so it has none to keep. */
    if (ok && !machine_has_failed(result) && !examination->times_roughly)
        timed_cases_scale_down(examination);
    return ok;
}

static bool source_examine(struct supervision *work, struct result *result, struct error *error)
{
    struct examination *examination = &work->examination;
    struct runner *device = &examination->device;
    const struct language_support *support = support_of(&work->source);
    const struct assignment *assignment = work->order->assignment;
    const char *build_cache = getenv(BUILD_CACHE_VARIABLE);
    runner_init(device,
                (struct session_setup){&work->access, &assignment->limits,
                                       .folder_name = build_cache ? build_cache : "device"},
                assignment, &work->source, work->order->seed);
    for (size_t i = 0; i < work->case_count; i++)
        session_make_room(&device->session, layout_of(work->cases[i].shape).size);
    examination->result = result;
    /* Work on the CPU cannot disturb a GPU's times. */
    examination->overlaps =
        (work->order->hurried || !access_is_cpu(&work->access)) && !work->order->fail_fast;
    examination->times_roughly =
        work->order->hurried && !result->partial &&
        speed_is_beside_the_point(assignment, &result->device,
                                  assignment_baseline(assignment, &result->device));
    examination->announce_fault = work->order->announce_fault;
    examination->explain = !work->order->fail_fast;
    examination->why_not_inspected =
        work->order->no_inspection ? "inspection was switched off" : support->inspection_lack();
    bool ok = access_take_turn(&work->access, error) && confinement_settle(work, result, error) &&
              (!support->review_source ||
               support->review_source(&work->source, &device->session, assignment, result, error));
    inspectors_init(&examination->inspectors, device);
    if (ok && work->order->profile.listing) {
        profile_job_watch_trial(&work->profile, device);
        examination->machine_trusted_until = INFINITY; /* a trial costs the student no points */
    }
    ok = ok && (work->order->profile.untried ||
                (cases_run_all(work, result, error) &&
                 support->review_outcome(&work->source, device->planner.declaration.kernel, result,
                                         error)));
    account_enter(&work->access.account, &work->access.account.spent.inspecting);
    if (ok && !machine_has_failed(result))
        profile_job_finish(&work->profile, device, result);
    account_enter(&work->access.account, &work->access.account.spent.starting);
    profile_job_free(&work->profile);
    inspectors_free(&examination->inspectors);
    runner_free(device);
    return ok;
}

static bool source_refuse(const struct source *source, const struct error *why,
                          struct result *result, struct error *error)
{
    struct finding finding = {.kind = FINDING_UNUSABLE_SOURCE};
    text_copy(finding.summary, sizeof finding.summary, why->message);
    cases_set_all(result, source->file_count == 0 ? VERDICT_MISSING : VERDICT_BUILD_ERROR,
                  why->message);
    result->confined = true; /* nothing ran */
    return result_add_finding(result, &finding, error);
}

static bool supervision_run(struct supervision *work, struct result *result, struct error *error)
{
    struct error unusable = {0};
    if (!source_load_for(work->order->assignment, work->order->path, &work->source, &unusable) &&
        unusable.kind != ERROR_SUBMISSION) {
        *error = unusable;
        return false;
    }
    result->language = work->source.language;
    if (!access_open(&work->access, work->source.language, work->order->device, error))
        return false;
    work->access.lock.on_wait = work->order->announce_wait;
    result->device = work->access.address.device;
    if (!cases_choose(work, result, error))
        return false;
    return unusable.kind == ERROR_SUBMISSION
               ? source_refuse(&work->source, &unusable, result, error)
               : source_examine(work, result, error);
}

bool supervisor_test(const struct test_order *order, struct result *result, struct error *error)
{
    struct supervision *work = calloc(1, sizeof *work);
    if (!work)
        return error_memory(error);
    work->order = order;
    profile_job_init(&work->profile, order);
    text_format(result->seed, sizeof result->seed, "%llx", (unsigned long long)order->seed);
    text_copy(result->harness_version, sizeof result->harness_version, GEMMGRADE_VERSION);
    bool ran = supervision_run(work, result, error);
    if (ran) {
        result_conclude(result);
        result_reword(result);
    } else {
        text_copy(result->message, sizeof result->message, error->message);
        text_make_safe_line(result->message);
    }
    if (result->verdict == VERDICT_SYSTEM_ERROR)
        memory_limit_mention(result->message, sizeof result->message);
    access_close(&work->access);
    result->seconds = work->access.account.spent;
    source_free(&work->source);
    free(work);
    return ran || error->kind == ERROR_SYSTEM;
}

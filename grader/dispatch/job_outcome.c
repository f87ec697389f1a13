#include "grader/dispatch/job_outcome.h"

#include "harness/report/report.h"

#include <math.h>

static cJSON *answer_write(struct job_outcome *outcome, const struct held_job *job,
                           const struct gradebook *book, const struct result *result)
{
    struct points points;
    points_award(&book->assignment, result, book->baseline, &points);
    struct buffer report = buffer_with_cap(REPORT_LONGEST);
    report_write(&(struct report){.assignment = &book->assignment,
                                  .result = result,
                                  .baseline = book->baseline,
                                  .subject = job->label,
                                  .colour = true},
                 &report);
    g_autofree char *text = g_utf8_make_valid(buffer_text(&report), -1); /* it may have been cut */
    buffer_free(&report);
    text_copy(outcome->edition, sizeof outcome->edition, book->edition.text);
    outcome->verdict = result->verdict;
    outcome->gflops = result->speed.gflops;
    outcome->points = round(100 * points.total.earned) / 100;
    outcome->maximum = points.total.possible;
    outcome->report = text;
    g_autoptr(cJSON) body = queue_body_write(job_outcome_fields, outcome);
    outcome->report = NULL;
    return body && cJSON_AddItemToObject(body, "result", result_to_json(result))
               ? g_steal_pointer(&body)
               : NULL;
}

cJSON *job_outcome_of(const struct held_job *job, const char *worker, const struct gradebook *book,
                      struct error *error)
{
    struct job_outcome outcome = {.job = job->key, .verdict = VERDICT_SYSTEM_ERROR};
    text_copy(outcome.worker, sizeof outcome.worker, worker);
    text_copy(outcome.problem, sizeof outcome.problem, job->problem);
    struct result result;
    result_init(&result);
    bool ok = job->problem[0] || gradebook_source_result(book, job->source, &result, error);
    cJSON *body = NULL;
    if (ok)
        body = job->problem[0] ? queue_body_write(job_outcome_fields, &outcome)
                               : answer_write(&outcome, job, book, &result);
    if (ok && !body)
        error_set(error, ERROR_SYSTEM, "out of memory");
    result_free(&result);
    return body;
}

#include "harness/submit/job_status.h"

#include "harness/base/text.h"

#include <math.h>
#include <string.h>
#include <time.h>

static const char *const state_names[] = {"waiting",   "running", "done", "replaced",
                                          "set-aside", "dropped", NULL};

#define OWN(member) #member, .offset = offsetof(struct job_status, member)
#define OWN_TEXT(member) #member, FIELD_TEXT, MEMBER(struct job_status, member)

static const struct field status_fields[] = {
    {OWN_TEXT(job), .required = true},
    {OWN(state), .type = FIELD_CHOICE, .choices = state_names, .required = true},
    {OWN_TEXT(name)},
    {OWN_TEXT(sha256)},
    {OWN_TEXT(submitted), .required = true},
    {OWN_TEXT(due)},
    {OWN(hands_in), .type = FIELD_BOOL},
    {OWN(late), .type = FIELD_BOOL},
    {OWN(charged), .type = FIELD_BOOL},
    {OWN(per_hour), .type = FIELD_INT},
    {OWN(left), .type = FIELD_INT},
    {OWN(place), .type = FIELD_INT},
    {OWN(workers), .type = FIELD_INT},
    {OWN(paused), .type = FIELD_BOOL},
    {OWN(wait_seconds), .type = FIELD_NUMBER, .high = 1e9},
    {OWN(poll_seconds), .type = FIELD_NUMBER, .low = 0.01, .high = 600},
    {OWN(verdict), .type = FIELD_CHOICE, .choices = verdict_names},
    {OWN_TEXT(entry)},
    {OWN(rank), .type = FIELD_INT},
    {OWN(ranked), .type = FIELD_INT},
    {OWN(frozen), .type = FIELD_BOOL},
    {0},
};

bool job_status_read(const cJSON *json, struct job_status *status, struct error *error)
{
    *status = (struct job_status){.verdict = VERDICT_SYSTEM_ERROR};
    bool ok = fields_read(json, status_fields, status, UNKNOWN_KEYS_IGNORED, error);
    for (const struct field *field = status_fields; field->key; field++)
        if (field->type == FIELD_TEXT)
            text_make_safe_line((char *)status + field->offset);
    /* The job's name becomes part of an address. */
    if (ok && status->job[strspn(status->job, "0123456789abcdef")] != '\0')
        ok = error_input(error, "job: must be hexadecimal");
    if (!ok)
        text_make_safe_line(error->message);
    return ok || error_system(error, "the server's answer is not understood: %s", error->message);
}

/* The server's times are in UTC; a student thinks in their own zone. */
static struct short_text time_shown(const char *stamp)
{
    struct short_text shown;
    struct tm parts = {0};
    const char *end = strptime(stamp, "%Y-%m-%dT%H:%M:%SZ", &parts);
    time_t moment = timegm(&parts);
    if (!end || !localtime_r(&moment, &parts) ||
        strftime(shown.text, sizeof shown.text, "%Y-%m-%d %H:%M:%S %Z", &parts) == 0)
        text_copy(shown.text, sizeof shown.text, stamp);
    return shown;
}

void job_receipt_write(const struct job_status *status, struct buffer *out)
{
    buffer_printf(out, "%s %s at %s%s.\n", status->hands_in ? "Handed in" : "Received",
                  status->name, time_shown(status->submitted).text,
                  status->hands_in ? "" : ", as practice: it is not handed in");
    if (status->hands_in)
        buffer_printf(out, "  Receipt: job %s, %s\n  SHA-256: %s\n", status->job, status->submitted,
                      status->sha256);
    if (status->late)
        buffer_printf(out, "  Warning: it is late. The last moment to be on time was %s.\n",
                      time_shown(status->due).text);
    buffer_printf(out, "  %sYou have %d of %d submissions left for this hour.\n",
                  status->charged ? "" : "It is unchanged, so it uses none of your allowance. ",
                  status->left, status->per_hour);
}

/* Rounded, so that the line changes seldom. */
static struct short_text wait_shown(double seconds)
{
    struct short_text shown;
    if (seconds <= 90)
        text_format(shown.text, sizeof shown.text, "%.0f seconds", 5 * fmax(round(seconds / 5), 1));
    else
        text_format(shown.text, sizeof shown.text, "%.0f minutes", round(seconds / 60));
    return shown;
}

void job_progress_spell(const struct job_status *status, char *out, size_t size)
{
    if (status->state == JOB_RUNNING)
        text_copy(out, size, "Running on the course's machine.");
    else if (status->paused || status->workers == 0)
        text_format(out, size, "Place %d in the queue. %s, so your job waits.", status->place,
                    status->paused ? "Staff have paused the queue"
                                   : "None of the course's machines is taking jobs");
    else
        text_format(out, size, "Place %d in the queue. The likely wait is about %s.", status->place,
                    wait_shown(status->wait_seconds).text);
}

void job_rank_write(const struct job_status *status, struct buffer *out)
{
    if (status->frozen)
        buffer_add(out, "The board is frozen, so your rank stays as it was.\n");
    else if (status->rank > 0)
        buffer_printf(out, "Rank: %d of %d on the board, as %s.\n", status->rank, status->ranked,
                      status->entry);
    else
        buffer_printf(out, "You have no rank on the board%s.\n",
                      status->verdict == VERDICT_PASSED ? ""
                                                        : ", which ranks only kernels that pass");
}

bool job_conclude(const struct job_status *status, struct error *error)
{
    const char *standing = status->hands_in ? " It is handed in all the same." : "";
    if (status->state == JOB_REPLACED)
        return error_input(error, "a newer submission of yours took this one's place in the queue");
    if (status->state == JOB_SET_ASIDE)
        return error_system(error,
                            "the course's machine failed three times on job %s, which is set "
                            "aside until staff retry it. That is no verdict on your kernel.%s",
                            status->job, standing);
    if (status->state == JOB_DROPPED)
        return error_system(
            error, "staff took job %s out of the queue; ask them why, or change the file.%s",
            status->job, standing);
    return status->state != JOB_DONE || status->verdict == VERDICT_PASSED ||
           error_submission(error, "%s", "");
}

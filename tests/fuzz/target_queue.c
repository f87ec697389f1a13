/* What the server, a worker and a student's harness read of the queue. */
#include "grader/api/worker_body.h"
#include "harness/submit/job_status.h"
#include "harness/submit/link.h"
#include "tests/fuzz/targets.h"

#include <stdlib.h>
#include <string.h>

/* No name leaves the folder, and the worker gets the very files that the server took. */
static void submission_examine(const struct submission *submission)
{
    struct error error;
    fuzz_require(text_is_safe(submission->label) && submission->files->len <= SOURCE_FILES_MOST);
    for (guint i = 0; i < submission->files->len; i++) {
        const struct stored_file *file = submission->files->pdata[i];
        g_autofree char *path = g_canonicalize_filename(file->name, "/source");
        fuzz_require(g_str_has_prefix(path, "/source/") && text_is_safe(path));
    }
    g_autoptr(cJSON) list = submission_to_list(submission);
    struct submission again;
    fuzz_require(submission_from_list(list, &again, &error) &&
                 hash_equal(stored_files_hash(again.files), stored_files_hash(submission->files)));
    submission_free(&again);
}

bool fuzz_submission(const struct buffer *input)
{
    struct submission submission;
    struct error error;
    bool ok = submission_parse(input->data, input->length, &submission, &error);
    fuzz_require(ok || error.kind != ERROR_SYSTEM);
    if (ok)
        submission_examine(&submission);
    submission_free(&submission);
    return ok;
}

static bool body_read(const struct buffer *input, const struct field *fields, void *target)
{
    struct error error;
    g_autoptr(cJSON) json = queue_body_parse(input->data, input->length, fields, target, &error);
    g_autoptr(cJSON) written = json ? queue_body_write(fields, target) : NULL;
    fuzz_require(json ? written != NULL : error.kind == ERROR_INPUT);
    return json != NULL;
}

static bool key_is_plain(struct job_key key)
{
    return key.text[strspn(key.text, "0123456789abcdef")] == '\0';
}

bool fuzz_worker_poll(const struct buffer *input)
{
    struct worker_poll poll = {0};
    bool ok = body_read(input, worker_poll_fields, &poll);
    fuzz_require(!ok || (poll.slots > 0 && poll.wanted >= 0 && poll.wanted <= JOBS_HELD_MOST &&
                         poll.holding_count <= JOBS_HELD_MOST));
    return ok;
}

bool fuzz_job_outcome(const struct buffer *input)
{
    struct job_outcome outcome = {0};
    bool ok = body_read(input, job_outcome_fields, &outcome);
    fuzz_require(!ok || (verdict_names[outcome.verdict] && key_is_plain(outcome.job)));
    free(outcome.report);
    return ok;
}

bool fuzz_job_order(const struct buffer *input)
{
    struct job_key job = {""};
    bool ok = body_read(input, job_key_fields, &job);
    fuzz_require(!ok || key_is_plain(job));
    return ok;
}

bool fuzz_jobs(const struct buffer *input)
{
    struct error error;
    g_autoptr(cJSON) json = json_parse(input->data, input->length, &error);
    g_autoptr(GPtrArray) jobs = jobs_from_json(json, &error);
    for (guint i = 0; jobs && i < jobs->len; i++) {
        const struct job *job = jobs->pdata[i];
        fuzz_require(job->key.text[0] && key_is_plain(job->key) && text_is_safe(job->id) &&
                     text_is_safe(job->label));
        submission_examine(&job->submission);
    }
    return jobs != NULL;
}

bool fuzz_job_status(const struct buffer *input)
{
    struct error error;
    struct job_status status;
    g_autoptr(cJSON) json = json_parse(input->data, input->length, &error);
    if (!job_status_read(json, &status, &error)) {
        fuzz_require(text_is_safe(error.message));
        return false;
    }
    struct buffer text = buffer_with_cap(4 * KIB);
    char line[160];
    job_receipt_write(&status, &text);
    job_rank_write(&status, &text);
    job_progress_spell(&status, line, sizeof line);
    fuzz_require(text_is_safe(buffer_text(&text)) && text_is_safe(line));
    buffer_free(&text);
    return true;
}

bool fuzz_link(const struct buffer *input)
{
    static const struct assignment assignment = {.name = "sgemm"};
    struct private_link link;
    struct error error;
    bool ok = link_parse(input->data, &assignment, &link, &error);
    fuzz_require(!ok || ((link.loopback || g_str_has_prefix(link.server, "https://")) &&
                         !strpbrk(link.server, "@\\?# \r\n") && !strpbrk(link.secret, "\r\n")));
    return ok;
}

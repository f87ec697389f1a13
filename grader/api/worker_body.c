#include "grader/api/worker_body.h"

#include <string.h>

bool job_key_parse(const char *text, void *key, struct error *error)
{
    size_t length = strlen(text);
    text_copy(((struct job_key *)key)->text, JOB_KEY_SIZE, text);
    return ((length == 0 || length == JOB_KEY_SIZE - 1) &&
            strspn(text, "0123456789abcdef") == length) ||
           error_input(error, "must be a job's %d hexadecimal digits", JOB_KEY_SIZE - 1);
}

static void job_key_spell(const void *key, char *text, size_t size)
{
    text_copy(text, size, ((const struct job_key *)key)->text);
}

#define JOB_FIELD \
    "job", FIELD_PARSED, .parse = job_key_parse, .spell = job_key_spell, .required = true

const struct field job_key_fields[] = {{JOB_FIELD}, {0}};

const struct field worker_poll_fields[] = {
    {"worker", FIELD_TEXT, MEMBER(struct worker_poll, worker), .required = true},
    {"device", FIELD_TEXT, MEMBER(struct worker_poll, device)},
    {"slots", FIELD_INT, MEMBER(struct worker_poll, slots), .low = 1, .high = JOBS_HELD_MOST,
     .required = true},
    {"wanted", FIELD_INT, MEMBER(struct worker_poll, wanted), .high = JOBS_HELD_MOST},
    {"leaving", FIELD_BOOL, MEMBER(struct worker_poll, leaving)},
    {"holding", FIELD_LIST, LIST_MEMBER(struct worker_poll, holding, holding_count),
     .fields = job_key_fields},
    {0},
};

const struct field job_outcome_fields[] = {
    {"worker", FIELD_TEXT, MEMBER(struct job_outcome, worker), .required = true},
    {JOB_FIELD, MEMBER(struct job_outcome, job)},
    {"verdict", FIELD_CHOICE, MEMBER(struct job_outcome, verdict), .choices = verdict_names,
     .required = true},
    {"problem", FIELD_TEXT, MEMBER(struct job_outcome, problem)},
    {"edition", FIELD_TEXT, MEMBER(struct job_outcome, edition)},
    {"gflops", FIELD_NUMBER, MEMBER(struct job_outcome, gflops)},
    {"points", FIELD_NUMBER, MEMBER(struct job_outcome, points)},
    {"maximum", FIELD_NUMBER, MEMBER(struct job_outcome, maximum)},
    {"report", FIELD_LONG_TEXT, MEMBER(struct job_outcome, report)},
    {0},
};

static const struct field job_fields[] = {
    {JOB_FIELD, MEMBER(struct job, key)},
    {"id", FIELD_TEXT, MEMBER(struct job, id), .required = true},
    {"name", FIELD_TEXT, MEMBER(struct job, label), .required = true},
    {"submitted", FIELD_PARSED, MEMBER(struct job, submitted), .parse = timestamp_parse,
     .spell = timestamp_spell, .required = true},
    {"hands_in", FIELD_BOOL, MEMBER(struct job, hands_in), .required = true},
    {"answered", FIELD_BOOL, MEMBER(struct job, answered)},
    {0},
};

cJSON *queue_body_parse(const char *text, size_t length, const struct field *fields, void *target,
                        struct error *error)
{
    g_autoptr(cJSON) json = json_parse(text, length, error);
    bool ok = json && json_check_format(json, QUEUE_FORMAT, QUEUE_VERSION, error) &&
              fields_read(json, fields, target, UNKNOWN_KEYS_IGNORED, error);
    return ok ? g_steal_pointer(&json) : NULL;
}

cJSON *queue_body_write(const struct field *fields, const void *source)
{
    g_autoptr(cJSON) json = fields_write(fields, source);
    return cJSON_AddStringToObject(json, "format", QUEUE_FORMAT "/" G_STRINGIFY(QUEUE_VERSION))
               ? g_steal_pointer(&json)
               : NULL;
}

static void job_free(void *job)
{
    submission_free(&((struct job *)job)->submission);
    g_free(job);
}

static bool job_from_json(const cJSON *json, struct job *job, struct error *error)
{
    bool ok = fields_read(json, job_fields, job, UNKNOWN_KEYS_IGNORED, error) &&
              submission_from_list(cJSON_GetObjectItemCaseSensitive(json, "files"),
                                   &job->submission, error);
    text_make_safe_line(job->id);
    text_make_safe_line(job->label);
    return ok && ((job->key.text[0] && job->id[0]) || error_input(error, "needs a job and an id"));
}

GPtrArray *jobs_from_json(const cJSON *answer, struct error *error)
{
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(answer, "jobs");
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func(job_free);
    bool ok = cJSON_IsArray(list) || error_input(error, "jobs: must be a list");
    for (const cJSON *item = ok ? list->child : NULL; ok && item; item = item->next) {
        struct job *job = g_new0(struct job, 1);
        g_ptr_array_add(jobs, job);
        ok = job_from_json(item, job, error) || error_context(error, "jobs[%u]", jobs->len - 1);
    }
    return ok ? g_steal_pointer(&jobs) : NULL;
}

#include "grader/dispatch/slurm_job.h"

#include "grader/store/files.h"

#define JOB_FORMAT "gemmgrade-slurm-job"
#define NOTE_FORMAT "gemmgrade-slurm-task"
#define JOB_LARGEST (64 * MIB)

static const struct field job_fields[] = {
    {"device", FIELD_TEXT, MEMBER(struct slurm_job, machine.device)},
    {"model", FIELD_TEXT, MEMBER(struct slurm_job, machine.model)},
    {"no_inspect", FIELD_BOOL, MEMBER(struct slurm_job, machine.no_inspect)},
    {"unconfined", FIELD_BOOL, MEMBER(struct slurm_job, machine.unconfined)},
    {"no_speed", FIELD_BOOL, MEMBER(struct slurm_job, machine.no_speed)},
    {"jobs", FIELD_INT, MEMBER(struct slurm_job, machine.jobs), .high = JOBS_MOST},
    {"tasks", FIELD_INT, MEMBER(struct slurm_job, tasks), .low = 1, .high = SLURM_TASKS_MOST,
     .required = true},
    {0},
};

static const struct field note_fields[] = {
    {"device", FIELD_OBJECT, MEMBER(struct slurm_note, device), .fields = device_fields},
    {"node", FIELD_TEXT, MEMBER(struct slurm_note, node)},
    {"doubt", FIELD_TEXT, MEMBER(struct slurm_note, doubt.cause)},
    {"drift", FIELD_CHOICE, MEMBER(struct slurm_note, doubt.lasting), .choices = drift_names},
    {"finished", FIELD_BOOL, MEMBER(struct slurm_note, finished)},
    {"message", FIELD_TEXT, MEMBER(struct slurm_note, message)},
    {0},
};

bool slurm_job_save(const struct slurm_job *job, const char *folder, struct error *error)
{
    g_autofree char *path = g_build_filename(folder, "job.json", NULL);
    cJSON *json = fields_object(JOB_FORMAT, job_fields, job);
    cJSON *sources = cJSON_AddObjectToObject(json, "sources");
    bool ok = sources != NULL;
    for (guint i = 0; ok && i < job->items->len; i++) {
        const struct batch_item *item = &g_array_index(job->items, struct batch_item, i);
        ok = cJSON_AddStringToObject(sources, item->source.text, item->label) != NULL;
    }
    ok = json_save(ok ? json : NULL, path, error);
    cJSON_Delete(json);
    return ok;
}

static bool job_take_items(struct slurm_job *job, struct error *error)
{
    const cJSON *sources = cJSON_GetObjectItemCaseSensitive(job->json, "sources");
    if (!cJSON_IsObject(sources))
        return error_input(error, "it lists no sources");
    for (const cJSON *source = sources->child; source; source = source->next) {
        struct batch_item item = {.label = cJSON_IsString(source) ? source->valuestring : ""};
        if (!hash_field_parse(source->string, &item.source, error))
            return false;
        g_array_append_val(job->items, item);
    }
    return true;
}

bool slurm_job_load(const char *folder, struct slurm_job *job, struct error *error)
{
    g_autofree char *path = g_build_filename(folder, "job.json", NULL);
    *job = (struct slurm_job){.items = g_array_new(FALSE, FALSE, sizeof(struct batch_item)),
                              .json = json_load(path, JOB_LARGEST, error)};
    return job->json && ((json_check_format(job->json, JOB_FORMAT, 1, error) &&
                          fields_read(job->json, job_fields, job, UNKNOWN_KEYS_IGNORED, error) &&
                          job_take_items(job, error)) ||
                         error_context(error, "%s", path));
}

void slurm_job_free(struct slurm_job *job)
{
    g_array_unref(job->items);
    cJSON_Delete(job->json);
}

static char *note_path(const char *folder, int task)
{
    return g_strdup_printf("%s/task-%d.json", folder, task);
}

bool slurm_note_save(const struct slurm_note *note, const char *folder, int task,
                     struct error *error)
{
    g_autofree char *path = note_path(folder, task);
    return fields_save(path, NOTE_FORMAT, note_fields, note, error);
}

void slurm_note_load(const char *folder, int task, struct slurm_note *note)
{
    g_autofree char *path = note_path(folder, task);
    struct error lost;
    *note = (struct slurm_note){0};
    if (!fields_load(path, NOTE_FORMAT, note_fields, note, &lost))
        *note = (struct slurm_note){0};
}

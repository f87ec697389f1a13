#include "grader/dispatch/slurm_task.h"

#include "grader/dispatch/slurm_job.h"

#include <string.h>

struct shard {
    struct store store;
    struct slurm_job job;
    struct grading_machine machine;
    struct assignment assignment;
    const char *folder;
    int task;
};

/* A requeued task starts from the top, and skips what its first life finished. */
static bool shard_gather(const struct shard *shard, GArray *items, struct error *error)
{
    struct hash setup = setup_of(&shard->assignment, &shard->machine.devices.devices[0]);
    for (guint i = (guint)shard->task; i < shard->job.items->len; i += (guint)shard->job.tasks) {
        const struct batch_item *item = &g_array_index(shard->job.items, struct batch_item, i);
        struct result result;
        struct record record;
        bool ok = results_latest(&shard->store, (struct result_key){setup, item->source},
                                 STANDING_COUNTS, &result, &record, error);
        result_free(&result);
        if (!ok)
            return false;
        if (!record_suffices(&record, shard->job.machine.no_inspect))
            g_array_append_vals(items, item, 1);
    }
    return true;
}

static bool shard_measure(struct shard *shard, struct slurm_note *note, struct error *error)
{
    g_autofree char *assignment = g_build_filename(shard->folder, "assignment.json", NULL);
    if (!assignment_load(assignment, &shard->assignment, error) ||
        !machine_find(&shard->job.machine, &shard->machine, error))
        return false;
    note->device = shard->machine.devices.devices[0];
    const char *model = shard->job.machine.model;
    if (*model && strcmp(model, note->device.name) != 0)
        return error_system(error, "it measured nothing, since the run is measured on %s", model);
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(struct batch_item));
    struct batch batch = {.store = &shard->store,
                          .machine = &shard->machine,
                          .assignment_path = assignment,
                          .standing = STANDING_COUNTS,
                          .baseline_standing = STANDING_COUNTS,
                          .items = items};
    return slurm_note_save(note, shard->folder, shard->task, error) &&
           shard_gather(shard, items, error) && batch_measure(&batch, error);
}

bool slurm_task_run(const char *run_folder, const char *job_folder, int task, struct error *error)
{
    struct shard shard = {.folder = job_folder, .task = task};
    if (!store_open(&shard.store, run_folder, STORE_READ, error))
        return false;
    struct slurm_note note = {0};
    note.finished =
        slurm_job_load(job_folder, &shard.job, error) && shard_measure(&shard, &note, error);
    if (!note.finished)
        text_copy(note.message, sizeof note.message, error->message);
    slurm_job_free(&shard.job);
    store_close(&shard.store);
    return slurm_note_save(&note, job_folder, task, error) && note.finished;
}

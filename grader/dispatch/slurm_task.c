#include "grader/dispatch/slurm_task.h"

#include "grader/dispatch/slurm_job.h"

#include <string.h>

struct task_share {
    struct store store;
    struct slurm_job job;
    struct grading_machine machine;
    struct assignment assignment;
    const char *folder;
    int task;
};

/* A requeued task starts from the top, and skips what its first life finished. */
static bool share_gather(const struct task_share *share, GArray *items, struct error *error)
{
    struct hash setup = setup_of(&share->assignment, &share->machine.devices.devices[0]);
    for (guint i = (guint)share->task; i < share->job.items->len; i += (guint)share->job.tasks) {
        const struct batch_item *item = &g_array_index(share->job.items, struct batch_item, i);
        struct result result;
        struct record record;
        bool ok = results_latest(&share->store, (struct result_key){setup, item->source},
                                 STANDING_COUNTS, &result, &record, error);
        result_free(&result);
        if (!ok)
            return false;
        if (!record_suffices(&record, share->job.machine.no_inspect))
            g_array_append_vals(items, item, 1);
    }
    return true;
}

static bool share_measure(struct task_share *share, struct slurm_note *note, struct error *error)
{
    g_autofree char *assignment = g_build_filename(share->folder, "assignment.json", NULL);
    if (!assignment_load(assignment, &share->assignment, error) ||
        !machine_find(&share->job.machine, &share->machine, error))
        return false;
    note->device = share->machine.devices.devices[0];
    const char *model = share->job.machine.model;
    if (*model && strcmp(model, note->device.name) != 0)
        return error_system(error, "it measured nothing, since the run is measured on %s", model);
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(struct batch_item));
    struct batch batch = {.store = &share->store,
                          .machine = &share->machine,
                          .assignment_path = assignment,
                          .standing = STANDING_COUNTS,
                          .baseline_standing = STANDING_COUNTS,
                          .items = items};
    return slurm_note_save(note, share->folder, share->task, error) &&
           share_gather(share, items, error) && batch_measure(&batch, error);
}

bool slurm_task_run(const char *run_folder, const char *job_folder, int task, struct error *error)
{
    struct task_share share = {.folder = job_folder, .task = task};
    if (!store_open(&share.store, run_folder, STORE_READ, error))
        return false;
    struct slurm_note note = {0};
    note.finished =
        slurm_job_load(job_folder, &share.job, error) && share_measure(&share, &note, error);
    if (!note.finished)
        text_copy(note.message, sizeof note.message, error->message);
    slurm_job_free(&share.job);
    store_close(&share.store);
    return slurm_note_save(&note, job_folder, task, error) && note.finished;
}

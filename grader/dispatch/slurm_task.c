#include "grader/dispatch/slurm_task.h"

#include "grader/dispatch/slurm_job.h"

#include <string.h>

/* A requeued task starts from the top, and the batch skips what its first life finished. */
static bool share_measure(const struct store *store, const struct slurm_job *job,
                          const char *folder, int task, struct slurm_note *note,
                          struct error *error)
{
    g_autofree char *assignment_path = g_build_filename(folder, "assignment.json", NULL);
    struct assignment assignment;
    struct grading_machine machine;
    if (!assignment_load(assignment_path, &assignment, error) ||
        !machine_find(&job->machine, &machine, error) ||
        !machine_check_fit(&machine, &assignment, error))
        return false;
    note->device = machine.devices.devices[0];
    const char *model = job->machine.model;
    if (*model && strcmp(model, note->device.name) != 0)
        return error_system(error, "it measured nothing, since the run is measured on %s", model);
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(struct batch_item));
    for (guint i = (guint)task; i < job->items->len; i += (guint)job->tasks)
        g_array_append_val(items, g_array_index(job->items, struct batch_item, i));
    struct batch batch = {.store = store,
                          .machine = &machine,
                          .assignment_path = assignment_path,
                          .standing = STANDING_COUNTS,
                          .baseline_standing = STANDING_COUNTS,
                          .items = items,
                          .doubt = &note->doubt,
                          .yields_to_drift = true};
    return slurm_note_save(note, folder, task, error) && batch_measure(&batch, error);
}

bool slurm_task_run(const char *run_folder, const char *job_folder, int task, struct error *error)
{
    struct store store;
    if (!store_open(&store, run_folder, STORE_READ, error))
        return false;
    struct slurm_job job;
    struct slurm_note note = {0};
    const char *node = g_getenv("SLURMD_NODENAME");
    text_copy(note.node, sizeof note.node, node ? node : g_get_host_name());
    note.finished = slurm_job_load(job_folder, &job, error) &&
                    share_measure(&store, &job, job_folder, task, &note, error);
    if (!note.finished)
        text_copy(note.message, sizeof note.message, error->message);
    slurm_job_free(&job);
    store_close(&store);
    return slurm_note_save(&note, job_folder, task, error) && note.finished;
}

/* The side of `grade --slurm` that submits and waits. */
#include "grader/dispatch/slurm.h"

#include "grader/base/child.h"
#include "grader/base/text_table.h"
#include "grader/dispatch/missing.h"
#include "grader/dispatch/slurm_job.h"
#include "harness/base/process.h"

#include <stdio.h>
#include <string.h>

/* A task pays for a start and two timings of the reference kernel, so it should not be tiny. */
#define KERNELS_PER_TASK 20
#define TASKS_USUAL_MOST 64

/* A copy, so that an edit while the job waits in Slurm's queue cannot split its tasks. */
static bool job_write_assignment(const struct store *store, const char *folder, struct error *error)
{
    g_autofree char *path = g_build_filename(folder, "assignment.json", NULL);
    cJSON *json =
        json_load(store_copy_path(store, COPY_ASSIGNMENT).text, ASSIGNMENT_LARGEST, error);
    bool ok = json && json_save(json, path, error);
    cJSON_Delete(json);
    return ok;
}

static bool job_write_script(const struct store *store, const char *folder, const char *path,
                             struct error *error)
{
    char program[PATH_SIZE];
    if (!process_program(program, error))
        return false;
    g_autofree char *quoted_program = g_shell_quote(program);
    g_autofree char *quoted_run = g_shell_quote(store->folder);
    g_autofree char *quoted_job = g_shell_quote(folder);
    g_autofree char *script =
        g_strdup_printf("#!/bin/sh\nexec %s slurm-task %s %s --task \"$SLURM_ARRAY_TASK_ID\"\n",
                        quoted_program, quoted_run, quoted_job);
    return file_replace(path, script, strlen(script), error);
}

/* The site's options come after our defaults, which they may replace, and before what we need. */
static bool job_submit(const struct slurm_job *job, const struct slurm_request *request,
                       const char *script, int *status, struct error *error)
{
    g_autofree char *folder = g_path_get_dirname(script);
    g_autoptr(GPtrArray) words = words_new();
    words_add(words, "sbatch");
    words_add(words, "--job-name=gemmgrade");
    words_add(words, "--chdir=%s", folder);
    words_add(words, "--output=task-%%a.log");
    words_add(words, "--open-mode=append");
    for (char *const *option = request->options; *option; option++)
        words_add(words, "%s", *option);
    words_add(words, "--array=0-%d", job->tasks - 1);
    words_add(words, "--wait");
    words_add(words, "%s", script);
    if (job->items->len > 0)
        fprintf(stderr, "Kernels to measure: %u. Slurm tasks: %d, with their logs in %s\n",
                job->items->len, job->tasks, folder);
    else
        fprintf(stderr, "One Slurm task times the reference kernel first, with its log in %s\n",
                folder);
    return child_run(words, NULL, status, error) ||
           error_context(error, "--slurm needs Slurm's sbatch");
}

static void note_report(const struct slurm_note *note, int task, const char *model)
{
    struct buffer out = buffer_with_cap(8 * KIB);
    if (note->device.name[0] && strcmp(note->device.name, model) != 0)
        safe_printf(&out,
                    "warning: task %d had %s, not %s, so its share is still to do. Keep the "
                    "job to one model with --sbatch\n",
                    task, note->device.name, model);
    else if (!note->finished)
        safe_printf(&out, "warning: task %d did not finish: %s\n", task,
                    note->message[0] ? note->message : "it was lost, cancelled or out of time");
    if (note->doubt.cause[0])
        safe_printf(&out, "warning: task %d, on the node %s: %s\n", task, note->node,
                    note->doubt.cause);
    if (note->doubt.marked > 0)
        safe_printf(&out,
                    "warning: results of the node %s that are marked as disturbed: %d. On a sound "
                    "node, \"gemm-grader regrade RUN --disturbed\" measures them again\n",
                    note->node, note->doubt.marked);
    fputs(buffer_text(&out), stderr);
    buffer_free(&out);
}

/* A run with no device takes that of its first task, whose warning of a missing GPU would otherwise
 * stand only in its log. */
static bool device_adopt(struct store *store, const struct slurm_job *job,
                         const struct device *device, struct error *error)
{
    const struct grading_machine node = {.request = job->machine, .devices = {{*device}, 1}};
    struct assignment assignment;
    return assignment_load(store_copy_path(store, COPY_ASSIGNMENT).text, &assignment, error) &&
           machine_check_fit(&node, &assignment, error) &&
           measure_adopt_device(store, device, error);
}

static bool job_review(struct store *store, const struct slurm_job *job, const char *folder,
                       int status, struct error *error)
{
    g_autofree struct slurm_note *notes = g_new0(struct slurm_note, (size_t)job->tasks);
    bool heard = false;
    for (int task = 0; task < job->tasks; task++) {
        slurm_note_load(folder, task, &notes[task]);
        heard = heard || notes[task].node[0];
    }
    if (!heard)
        return error_system(error,
                            "sbatch ended with status %d, and no task reported back. The nodes "
                            "must see this program and %s; any logs are there",
                            status, folder);
    if (!store->device.name[0] && notes[0].device.name[0] &&
        !device_adopt(store, job, &notes[0].device, error))
        return false;
    for (int task = 0; task < job->tasks; task++)
        note_report(&notes[task], task, store->device.name);
    return job->items->len > 0 || notes[0].finished ||
           error_system(error, "the reference kernel was not timed, so nobody was measured");
}

static bool job_run(struct store *store, const struct slurm_request *request, GArray *items,
                    const char *folder, struct error *error)
{
    int count = (int)items->len;
    int usual = MIN_OF((count + KERNELS_PER_TASK - 1) / KERNELS_PER_TASK, TASKS_USUAL_MOST);
    int tasks = request->tasks > 0 ? MIN_OF(request->tasks, count) : usual;
    struct slurm_job job = {.machine = request->machine, .tasks = MAX_OF(tasks, 1), .items = items};
    text_copy(job.machine.model, sizeof job.machine.model, store->device.name);
    g_autofree char *script = g_build_filename(folder, "job.sh", NULL);
    int status;
    return folder_create(folder, error) && job_write_assignment(store, folder, error) &&
           slurm_job_save(&job, folder, error) && job_write_script(store, folder, script, error) &&
           job_submit(&job, request, script, &status, error) &&
           job_review(store, &job, folder, status, error);
}

/* Tasks that start together would each set a mark of their own, and none would be held to
 * another's. So one task sets it beforehand. */
static bool jobs_run(struct store *store, const struct slurm_request *request, GArray *items,
                     bool has_mark, struct error *error)
{
    struct store_path folder;
    if (!store_job_folder(store, &folder, error))
        return false;
    g_autofree char *first = g_build_filename(folder.text, "reference", NULL);
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(struct batch_item));
    return (has_mark || job_run(store, request, none, first, error)) &&
           (items->len == 0 || job_run(store, request, items, folder.text, error));
}

bool slurm_measure_missing(struct store *store, const struct slurm_request *request,
                           struct error *error)
{
    struct gradebook *book = gradebook_load(store->folder, error);
    if (!book)
        return false;
    g_autoptr(GArray) items = measure_missing_items(book, &request->machine);
    bool has_mark = book->device.name[0] && (book->timed_count == 0 || book->reference_is_timed);
    bool ok = !measure_is_needed(book, items) || jobs_run(store, request, items, has_mark, error);
    gradebook_free(book);
    return ok;
}

/* The side of `grade --slurm` that submits and waits. */
#include "grader/dispatch/slurm.h"

#include "grader/base/child.h"
#include "grader/course/course.h"
#include "grader/dispatch/missing.h"
#include "grader/dispatch/slurm_job.h"
#include "harness/base/process.h"

#include <stdio.h>
#include <string.h>

/* A task pays for a start and two timings of the reference kernel, so it should not be tiny. */
#define KERNELS_PER_TASK 20
#define TASKS_USUAL_MOST 64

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
    fprintf(stderr, "Kernels to measure: %u. Slurm tasks: %d, with their logs in %s\n",
            job->items->len, job->tasks, folder);
    return child_run(words, NULL, status, error) ||
           error_context(error, "--slurm needs Slurm's sbatch");
}

static const struct device *commonest_device(const struct slurm_note *notes, int count)
{
    const struct device *commonest = NULL;
    int most = 0;
    for (int i = 0; i < count; i++) {
        int alike = 0;
        for (int j = i; j < count && notes[i].device.name[0]; j++)
            alike += strcmp(notes[i].device.name, notes[j].device.name) == 0;
        if (alike > most) {
            most = alike;
            commonest = &notes[i].device;
        }
    }
    return commonest;
}

static void note_report(struct slurm_note *note, int task, const char *model)
{
    text_make_safe_line(note->message);
    text_make_safe_line(note->device.name);
    if (note->device.name[0] && strcmp(note->device.name, model) != 0)
        fprintf(stderr,
                "warning: task %d had %s, not %s, so its share is still to do. Keep the "
                "job to one model with --sbatch\n",
                task, note->device.name, model);
    else if (!note->finished)
        fprintf(stderr, "warning: task %d did not finish: %s\n", task,
                note->message[0] ? note->message : "it was lost, cancelled or out of time");
}

static bool job_review(struct store *store, const struct slurm_job *job, const char *folder,
                       int status, struct error *error)
{
    struct slurm_note *notes = g_new0(struct slurm_note, (size_t)job->tasks);
    bool heard = false;
    for (int task = 0; task < job->tasks; task++) {
        slurm_note_load(folder, task, &notes[task]);
        heard = heard || notes[task].device.name[0] || notes[task].message[0];
    }
    const struct device *commonest = commonest_device(notes, job->tasks);
    bool ok = heard || error_system(error,
                                    "sbatch ended with status %d, and no task reported back. The "
                                    "nodes must see this program and %s; any logs are there",
                                    status, folder);
    if (ok && commonest && !store->device.name[0])
        ok = measure_adopt_device(store, commonest, error);
    for (int task = 0; ok && task < job->tasks; task++)
        note_report(&notes[task], task, store->device.name);
    g_free(notes);
    return ok;
}

static bool job_run(struct store *store, const struct slurm_request *request, GArray *items,
                    struct error *error)
{
    int count = (int)items->len;
    int usual = MIN_OF((count + KERNELS_PER_TASK - 1) / KERNELS_PER_TASK, TASKS_USUAL_MOST);
    int tasks = request->tasks > 0 ? MIN_OF(request->tasks, count) : usual;
    struct slurm_job job = {.machine = request->machine, .tasks = MAX_OF(tasks, 1), .items = items};
    text_copy(job.machine.model, sizeof job.machine.model, store->device.name);
    struct store_path folder;
    if (!store_job_folder(store, &folder, error))
        return false;
    g_autofree char *script = g_build_filename(folder.text, "job.sh", NULL);
    g_autofree char *assignment = g_build_filename(folder.text, "assignment.json", NULL);
    int status;
    return assignment_copy(store_copy_path(store, COPY_ASSIGNMENT).text, assignment, error) &&
           slurm_job_save(&job, folder.text, error) &&
           job_write_script(store, folder.text, script, error) &&
           job_submit(&job, request, script, &status, error) &&
           job_review(store, &job, folder.text, status, error);
}

bool slurm_measure_missing(struct store *store, const struct slurm_request *request,
                           struct error *error)
{
    struct gradebook *book = gradebook_load(store->folder, error);
    if (!book)
        return false;
    g_autoptr(GArray) items = measure_missing_items(book, &request->machine);
    bool ok = !measure_is_needed(book, items) || job_run(store, request, items, error);
    gradebook_free(book);
    return ok;
}

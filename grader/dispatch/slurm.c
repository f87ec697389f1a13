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
#define ROUNDS_MOST 3

/* One `grade --slurm`, which submits again what slow nodes have given up. */
struct dispatch {
    struct store *store;
    const struct slurm_request *request;
    GString *slow_nodes; /* each followed by a comma */
};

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

/* The nodes that the site's options exclude, or "". sbatch heeds only the last such option. */
static const char *nodes_excluded(char *const *options)
{
    const char *nodes = "";
    for (char *const *option = options; *option; option++)
        if (option[1] && (strcmp(*option, "--exclude") == 0 || strcmp(*option, "-x") == 0))
            nodes = option[1];
        else if (g_str_has_prefix(*option, "--exclude="))
            nodes = *option + strlen("--exclude=");
        else if (g_str_has_prefix(*option, "-x"))
            nodes = *option + strlen("-x");
    return nodes;
}

/* The site's options come after our defaults, which they may replace, and before what we need. */
static bool job_submit(const struct slurm_job *job, const struct dispatch *dispatch,
                       const char *script, int *status, struct error *error)
{
    g_autofree char *folder = g_path_get_dirname(script);
    g_autoptr(GPtrArray) words = words_new();
    words_add(words, "sbatch");
    words_add(words, "--job-name=gemmgrade");
    words_add(words, "--chdir=%s", folder);
    words_add(words, "--output=task-%%a.log");
    words_add(words, "--open-mode=append");
    for (char *const *option = dispatch->request->options; *option; option++)
        words_add(words, "%s", *option);
    const GString *slow = dispatch->slow_nodes;
    const char *excluded = nodes_excluded(dispatch->request->options);
    if (slow->len > 0)
        words_add(words, "--exclude=%.*s%s", (int)slow->len - !*excluded, slow->str, excluded);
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

/* A disturbance only ever slows, so a faster node shows that the run's first time was too slow. */
static bool node_judge(struct dispatch *dispatch, const struct slurm_note *note,
                       struct error *error)
{
    if (note->doubt.lasting == DRIFT_SLOWER)
        g_string_append_printf(dispatch->slow_nodes, "%s,", note->node);
    return note->doubt.lasting != DRIFT_FASTER ||
           error_system(error,
                        "the node %s is faster than the machine that first timed this run's "
                        "reference kernel, so the run's times are too slow. Measure everybody "
                        "again on a sound node: srun gemm-grader regrade %s --apply",
                        note->node, dispatch->store->folder);
}

static bool notes_review(struct dispatch *dispatch, const struct slurm_job *job, const char *folder,
                         int status, struct slurm_note *notes, struct error *error)
{
    struct store *store = dispatch->store;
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
    for (int task = 0; task < job->tasks; task++)
        if (!node_judge(dispatch, &notes[task], error))
            return false;
    return job->items->len > 0 || notes[0].finished ||
           error_system(error, "the reference kernel was not timed, so nobody was measured");
}

static bool job_review(struct dispatch *dispatch, const struct slurm_job *job, const char *folder,
                       int status, struct error *error)
{
    struct slurm_note *notes = g_new0(struct slurm_note, (size_t)job->tasks);
    bool ok = notes_review(dispatch, job, folder, status, notes, error);
    g_free(notes);
    return ok;
}

static bool job_run(struct dispatch *dispatch, GArray *items, const char *folder,
                    struct error *error)
{
    const struct store *store = dispatch->store;
    const struct slurm_request *request = dispatch->request;
    int count = (int)items->len;
    int usual = MIN_OF((count + KERNELS_PER_TASK - 1) / KERNELS_PER_TASK, TASKS_USUAL_MOST);
    int tasks = request->tasks > 0 ? MIN_OF(request->tasks, count) : usual;
    struct slurm_job job = {.machine = request->machine, .tasks = MAX_OF(tasks, 1), .items = items};
    text_copy(job.machine.model, sizeof job.machine.model, store->device.name);
    g_autofree char *script = g_build_filename(folder, "job.sh", NULL);
    int status;
    return folder_create(folder, error) && job_write_assignment(store, folder, error) &&
           slurm_job_save(&job, folder, error) && job_write_script(store, folder, script, error) &&
           job_submit(&job, dispatch, script, &status, error) &&
           job_review(dispatch, &job, folder, status, error);
}

/* Tasks that start together would each set a mark of their own, and none would be held to
 * another's. So one task sets it beforehand. */
static bool jobs_run(struct dispatch *dispatch, GArray *items, bool has_mark, struct error *error)
{
    struct store_path folder;
    if (!store_job_folder(dispatch->store, &folder, error))
        return false;
    g_autofree char *first = g_build_filename(folder.text, "reference", NULL);
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(struct batch_item));
    return (has_mark || job_run(dispatch, none, first, error)) &&
           (items->len == 0 || job_run(dispatch, items, folder.text, error));
}

static bool round_run(struct dispatch *dispatch, struct error *error)
{
    struct gradebook *book = gradebook_load(dispatch->store->folder, error);
    if (!book)
        return false;
    g_autoptr(GArray) items = measure_missing_items(book, &dispatch->request->machine);
    bool has_mark = book->device.name[0] && (book->timed_count == 0 || book->reference_is_timed);
    bool ok = !measure_is_needed(book, items) || jobs_run(dispatch, items, has_mark, error);
    gradebook_free(book);
    return ok;
}

bool slurm_measure_missing(struct store *store, const struct slurm_request *request,
                           struct error *error)
{
    g_autoptr(GString) slow = g_string_new("");
    struct dispatch dispatch = {store, request, slow};
    for (int round = 0; round < ROUNDS_MOST; round++) {
        size_t known = slow->len;
        if (round > 0)
            fputs("Submitting what the slow nodes left, to other nodes.\n", stderr);
        if (!round_run(&dispatch, error))
            return round > 0 ? error_context(error, "with the slow nodes left out") : false;
        if (slow->len == known)
            return true;
    }
    return error_system(error,
                        "node after node was slower than the machine that first timed this run's "
                        "reference kernel. Grade again when the cluster is quiet; or if it has "
                        "changed for good: srun gemm-grader regrade %s --apply",
                        store->folder);
}

#include "grader/api/worker_body.h"
#include "grader/base/text_table.h"
#include "grader/client/client.h"
#include "grader/commands/commands.h"
#include "grader/commands/grading.h"

static const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static void summary_write(const cJSON *queue, struct buffer *out)
{
    bool hands_in = cJSON_IsTrue(member(queue, "hands_in"));
    if (!cJSON_IsTrue(member(queue, "open")))
        buffer_add(out, "The queue is not open: the last upload's assignment has no \"submit\".\n");
    else
        buffer_printf(out, "The queue is %s, and submissions are %s.\n",
                      cJSON_IsTrue(member(queue, "paused")) ? "paused" : "open",
                      hands_in ? "handed in" : "practice");
    char counts[256] = "";
    const cJSON *row;
    cJSON_ArrayForEach (row, member(queue, "counts")) {
        g_autofree char *count = g_strdup_printf(
            "%.0f %s", cJSON_GetNumberValue(member(row, "count")), json_member_text(row, "state"));
        text_join(counts, sizeof counts, ", ", count);
    }
    safe_printf(out, "Jobs: %s.\n", counts[0] ? counts : "none yet");
}

/* `keys` names the member for each column, and ends with NULL. */
static void table_write(const cJSON *rows, const char *headings, const char *const *keys,
                        struct buffer *out)
{
    g_autofree char *alignment = g_strnfill(g_strv_length((char **)keys), 'l');
    struct text_table table = text_table_new(alignment);
    text_table_add_headings(&table, headings);
    for (const cJSON *row = rows->child; row; row = row->next)
        for (const char *const *key = keys; *key; key++) {
            const cJSON *cell = member(row, *key);
            if (cJSON_IsBool(cell))
                text_table_add(&table, "%s", cJSON_IsTrue(cell) ? "yes" : "no");
            else if (cJSON_IsNumber(cell) && cell->valueint != 0)
                text_table_add(&table, "%d", cell->valueint);
            else
                text_table_add(&table, "%s", json_member_text(row, *key));
        }
    buffer_add(out, "\n");
    text_table_finish(&table, out);
}

static void queue_write(const cJSON *queue, struct buffer *out)
{
    const cJSON *workers = member(queue, "workers"), *jobs = member(queue, "jobs");
    summary_write(queue, out);
    /* The living come first. */
    if (!cJSON_IsTrue(member(cJSON_GetArrayItem(workers, 0), "alive")))
        buffer_add(out, "No worker is alive: start \"gemm-grader work\" on the GPU's machine.\n");
    if (cJSON_GetArraySize(workers) > 0)
        table_write(
            workers, "Worker|Token|Device|Slots|Alive|Last seen",
            (const char *const[]){"worker", "token", "device", "slots", "alive", "seen", NULL},
            out);
    if (cJSON_GetArraySize(jobs) > 0)
        table_write(jobs, "Job|Student|State|Submitted|Worker|Failed tries|Last problem",
                    (const char *const[]){"job", "id", "state", "submitted", "worker", "tries",
                                          "problem", NULL},
                    out);
}

static bool show_run(const struct arguments *arguments, struct error *error)
{
    struct client client;
    if (!client_configure(&client, arguments, error))
        return false;
    g_autoptr(cJSON) queue =
        client_call(&client, &(struct call){arguments->operands[0], .action = "queue"}, error);
    struct buffer out = buffer_with_cap(LISTING_LONGEST);
    bool as_json = argument_value(arguments, "--json") != NULL;
    if (!as_json)
        queue_write(queue, &out);
    return listing_finish(queue && (!as_json || json_print(queue, &out, error)), &out, error);
}

/* The operands are the board, then the job if the order takes one. */
static bool order_run(const struct arguments *arguments, const char *route, const char *done,
                      struct error *error)
{
    struct client client;
    struct job_key job = {""};
    if (arguments->operand_count > 1 && !job_key_parse(arguments->operands[1], &job, error))
        return error_context(error, "JOB");
    if (!client_configure(&client, arguments, error))
        return false;
    g_autoptr(cJSON) body = queue_body_write(job_key_fields, &job);
    g_autoptr(cJSON) answer =
        client_post(&client, (struct call){arguments->operands[0], .action = route}, body, error);
    struct buffer out = buffer_with_cap(KIB);
    buffer_printf(&out, "%s\n", done);
    return listing_finish(answer != NULL, &out, error);
}

static bool pause_run(const struct arguments *arguments, struct error *error)
{
    return order_run(arguments, "queue/pause", "The queue is paused.", error);
}

static bool resume_run(const struct arguments *arguments, struct error *error)
{
    return order_run(arguments, "queue/resume", "The queue is moving.", error);
}

static bool retry_run(const struct arguments *arguments, struct error *error)
{
    return order_run(arguments, "queue/retry", "The job is in the queue.", error);
}

static bool drop_run(const struct arguments *arguments, struct error *error)
{
    return order_run(arguments, "queue/drop", "The job is dropped.", error);
}

static const struct flag flags[] = {CLIENT_FLAGS(true), {0}};

const struct command queue_show_command = {
    .name = "queue show",
    .operands = "BOARD",
    .summary = "List the workers, and the jobs that are running, waiting or set aside",
    .flags = (const struct flag[]){CLIENT_FLAGS(true),
                                   {"--json", .help = "print JSON instead of text"},
                                   {0}},
    .examples = "gemm-grader queue show sgemm --server https://example.edu/gemm\n",
    .run = show_run,
};

const struct command queue_pause_command = {
    .name = "queue pause",
    .operands = "BOARD",
    .summary = "Give the workers no more jobs for now",
    .details = "Submissions are still taken, with their times, and running jobs finish.\n",
    .flags = flags,
    .examples = "gemm-grader queue pause sgemm --server https://example.edu/gemm\n",
    .run = pause_run,
};

const struct command queue_resume_command = {
    .name = "queue resume",
    .operands = "BOARD",
    .summary = "Let a paused queue move again",
    .flags = flags,
    .examples = "gemm-grader queue resume sgemm --server https://example.edu/gemm\n",
    .run = resume_run,
};

const struct command queue_retry_command = {
    .name = "queue retry",
    .operands = "BOARD JOB",
    .summary = "Put a job back in the queue, with three new tries",
    .flags = flags,
    .examples =
        "gemm-grader queue retry sgemm 5d1c0b7e9a3f4c68 --server https://example.edu/gemm\n",
    .run = retry_run,
};

const struct command queue_drop_command = {
    .name = "queue drop",
    .operands = "BOARD JOB",
    .summary = "Take a job out of the queue",
    .details = "If it was handed in, it is still an attempt, and \"grade\" may measure it.\n",
    .flags = flags,
    .examples = "gemm-grader queue drop sgemm 5d1c0b7e9a3f4c68 --server https://example.edu/gemm\n",
    .run = drop_run,
};

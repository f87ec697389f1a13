/* gemm-harness submit. The server knows a file that it has had, so nothing is kept here but the
 * link, and the command may be stopped at any moment. */
#include "harness/base/text.h"
#include "harness/command_common.h"
#include "harness/commands.h"
#include "harness/report/ink.h"
#include "harness/submit/connection.h"
#include "harness/submit/job_status.h"
#include "harness/submit/request_body.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define SENDING_PATIENCE_SECONDS 5
#define WAITING_PATIENCE_SECONDS 60
#define OUTPUT_LONGEST (8 * MIB)
#define UNKNOWN_LINK_STATUS 404

struct submitter {
    bool json_only;
    struct private_link link;
    char link_file[PATH_SIZE]; /* "" if the link is from the environment */
    bool link_is_new;
    struct connection connection;
    cJSON *answer; /* the latest */
    struct job_status status;
};

static bool link_ask(const struct assignment *assignment, struct submitter *submitter,
                     struct error *error)
{
    char text[LINK_SIZE];
    fprintf(stderr, "Paste the private link that the course sent you%s%s: ",
            assignment->submit.server[0] ? ", which begins " : "", assignment->submit.server);
    bool answered = fgets(text, sizeof text, stdin) != NULL;
    if (!answered || !isatty(STDIN_FILENO))
        fputs("\n", stderr);
    submitter->link_is_new = true;
    return answered ? link_parse(text, assignment, &submitter->link, error)
                    : error_input(error, "there is no link: paste it, or set GEMMGRADE_LINK to it");
}

static bool link_find(const struct assignment *assignment, struct submitter *submitter,
                      struct error *error)
{
    const char *variable = getenv("GEMMGRADE_LINK");
    if (variable && *variable)
        return link_parse(variable, assignment, &submitter->link, error) ||
               error_context(error, "GEMMGRADE_LINK");
    if (!link_path(assignment, submitter->link_file, error))
        return false;
    if (!path_is_file(submitter->link_file))
        return link_ask(assignment, submitter, error);
    struct buffer kept = buffer_with_cap(LINK_SIZE);
    bool ok = file_read(submitter->link_file, &kept, error) &&
              (link_parse(buffer_text(&kept), assignment, &submitter->link, error) ||
               error_context(error, "%s", submitter->link_file));
    buffer_free(&kept);
    return ok;
}

/* A link is kept once the server has known it, and for as long as it does. */
static void link_settle(const struct submitter *submitter)
{
    long status = submitter->connection.status;
    struct error error;
    if (submitter->link_is_new && status && status != UNKNOWN_LINK_STATUS) {
        if (link_save(&submitter->link, submitter->link_file, &error))
            fprintf(stderr, "Your link is kept in %s.\n", submitter->link_file);
        else
            fprintf(stderr, "warning: your link is not kept: %s\n", error.message);
    } else if (status == UNKNOWN_LINK_STATUS && unlink(submitter->link_file) == 0) {
        fputs("The link that was kept no longer works. Next time you will be asked for one.\n",
              stderr);
    }
}

static bool status_fetch(struct submitter *submitter, const char *route, const char *body,
                         struct error *error)
{
    cJSON_Delete(submitter->answer);
    submitter->answer = connection_call(&submitter->connection, route, body, error);
    return submitter->answer && job_status_read(submitter->answer, &submitter->status, error);
}

static bool job_send(struct submitter *submitter, const char *body, struct error *error)
{
    submitter->connection.patience_seconds = SENDING_PATIENCE_SECONDS;
    bool sent = status_fetch(submitter, "jobs", body, error);
    link_settle(submitter);
    if (!sent)
        return error->kind == ERROR_SYSTEM &&
               error_system(error, "%s\nThere is no receipt, so run the same command again.",
                            error->message);
    struct buffer receipt = buffer_with_cap(4 * KIB);
    job_receipt_write(&submitter->status, &receipt);
    if (submitter->json_only)
        fputs(buffer_text(&receipt), stderr);
    bool ok = submitter->json_only || command_print(&receipt, error);
    buffer_free(&receipt);
    return ok;
}

static bool job_await(struct submitter *submitter, bool only_look, struct error *error)
{
    const struct job_status *status = &submitter->status;
    char route[64], shown[160] = "", line[sizeof shown];
    text_format(route, sizeof route, "jobs/%s", status->job);
    submitter->connection.patience_seconds = WAITING_PATIENCE_SECONDS;
    while (status->state == JOB_WAITING || status->state == JOB_RUNNING) {
        job_progress_spell(status, line, sizeof line);
        if (!shown[0])
            fprintf(stderr, "%s: the same command picks the job up again.\n",
                    only_look ? "Not waiting" : "Ctrl-C loses nothing");
        if (strcmp(line, shown) != 0)
            fprintf(stderr, "%s\n", line);
        text_copy(shown, sizeof shown, line);
        if (only_look)
            return true;
        long milliseconds = status->poll_seconds > 0 ? lround(1e3 * status->poll_seconds) : 1000;
        /* Waking early does no harm. */
        nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
        if (!status_fetch(submitter, route, NULL, error))
            return error->kind == ERROR_SYSTEM &&
                   error_system(error, "%s\nThe server has your job: the same command picks it up.",
                                error->message);
    }
    return true;
}

/* The result as `test` writes it, with the rest of the answer under "job". NULL if memory ran out.
 */
static cJSON *json_take(struct submitter *submitter)
{
    cJSON *json = cJSON_DetachItemFromObjectCaseSensitive(submitter->answer, "result");
    if (!cJSON_IsObject(json)) {
        cJSON_Delete(json);
        json = cJSON_CreateObject();
    }
    if (cJSON_AddItemReferenceToObject(json, "job", submitter->answer))
        return json;
    cJSON_Delete(json);
    return NULL;
}

static bool job_deliver(const struct arguments *arguments, struct submitter *submitter,
                        struct error *error)
{
    struct buffer text = buffer_with_cap(OUTPUT_LONGEST);
    if (submitter->status.state == JOB_DONE) {
        buffer_add(&text, "\n");
        inked_text_append(&text, json_member_text(submitter->answer, "coloured_report"),
                          colour_is_wanted());
        job_rank_write(&submitter->status, &text);
    }
    bool ok = outputs_deliver(arguments, &text, json_take(submitter), error);
    buffer_free(&text);
    return ok && job_conclude(&submitter->status, error);
}

static bool submit_run(const struct arguments *arguments, struct error *error)
{
    struct submitter submitter = {.json_only = prints_json(arguments)};
    struct assignment assignment;
    if (!assignment_load(argument_value(arguments, "--assignment"), &assignment, error))
        return false;
    char *body = request_body_of(&assignment, arguments->operands[0], error);
    bool ok = body && link_find(&assignment, &submitter, error) &&
              connection_open(&submitter.connection, &submitter.link,
                              argument_value(arguments, "--cacert"), error) &&
              job_send(&submitter, body, error) &&
              job_await(&submitter, argument_value(arguments, "--no-wait") != NULL, error) &&
              job_deliver(arguments, &submitter, error);
    connection_close(&submitter.connection);
    cJSON_Delete(submitter.answer);
    cJSON_free(body);
    return ok;
}

const struct command submit_command = {
    .name = "submit",
    .operands = "PATH",
    .summary = "Check and time a kernel on the course's machine",
    .details = "Sends the kernel to the course's queue, waits, and prints the report. Stopping it\n"
               "loses nothing: the same command picks the job up again. Your private link comes\n"
               "from GEMMGRADE_LINK, or is asked for once and kept in ~/.config/gemmgrade.\n",
    .flags =
        (const struct flag[]){
            {"--json", "F",
             .help = "also write the result as JSON; with -, print it instead of the report"},
            {"--no-wait", .help = "stop once the server has the file"},
            {"--assignment", "F", .help = "use this assignment instead of the built-in one"},
            {"--cacert", "FILE", .help = "trust the certificate authority in FILE"},
            {0},
        },
    .examples = "gemm-harness submit submissions/mine\n",
    .run = submit_run,
};

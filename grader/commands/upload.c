#include "grader/client/client.h"
#include "grader/client/publish.h"
#include "grader/commands/commands.h"

#include <stdio.h>

static void unmeasured_warn(const struct gradebook *book)
{
    size_t count = 0;
    for (size_t i = 0; i < book->count; i++)
        count += book->grades[i].verdict == VERDICT_SYSTEM_ERROR;
    if (count > 0)
        fprintf(stderr,
                "Not measured yet: %zu of %zu students. They are not ranked until they are.\n",
                count, book->count);
}

static bool outcome_print(const struct client *client, const char *board, const cJSON *answer,
                          struct error *error)
{
    struct receipt receipt = {0};
    if (!fields_read(answer, receipt_fields, &receipt, UNKNOWN_KEYS_IGNORED, error))
        return error_system(error, "%s did not confirm the upload; is it a gemmgrade server?",
                            client->url);
    struct buffer out = buffer_with_cap(4 * KIB);
    buffer_printf(&out, "%s %d student%s: %s/boards/%s\n",
                  receipt.repeated ? "Already up to date, with" : "Uploaded", receipt.stored,
                  receipt.stored == 1 ? "" : "s", client->url, board);
    if (receipt.forgotten > 0)
        buffer_printf(&out, "Passed over %d whose data was deleted with \"board forget\".\n",
                      receipt.forgotten);
    if (receipt.dropped > 0)
        buffer_printf(&out, "Took %d off the board whose id is no longer in this run.\n",
                      receipt.dropped);
    if (receipt.dropped_hidden > 0)
        buffer_printf(
            &out, "%d of those were hidden. If they have new ids, hide those: \"board hide\".\n",
            receipt.dropped_hidden);
    bool ok = command_print(&out, error);
    buffer_free(&out);
    return ok;
}

static bool body_send(const struct client *client, const struct call *call, struct error *error)
{
    g_autoptr(cJSON) answer = client_call(client, call, error);
    return answer && outcome_print(client, call->board, answer, error);
}

static bool upload_run(const struct arguments *arguments, struct error *error)
{
    bool dry = argument_value(arguments, "--dry-run") != NULL;
    struct client client;
    if (!dry && !client_configure(&client, arguments, error))
        return false;
    struct publication publication;
    if (!publication_for_staff(arguments->operands[0], &publication, error)) {
        publication_free(&publication);
        return false;
    }
    const struct gradebook *book = publication.book;
    unmeasured_warn(book);
    const char *board = argument_value(arguments, "--board");
    struct buffer body = buffer_with_cap(UPLOAD_LARGEST);
    struct call call = {board ? board : book->assignment.name,
                        argument_value(arguments, "--force") ? "results?force=true" : "results",
                        .body = &body};
    bool ok = upload_print(&publication.upload, &body, error) &&
              (dry ? command_print(&body, error) : body_send(&client, &call, error));
    buffer_free(&body);
    publication_free(&publication);
    return ok;
}

const struct command upload_command = {
    .name = "upload",
    .operands = "RUN",
    .summary = "Send a run's results to the server",
    .details = "Needs --server, and a token in GEMMGRADE_TOKEN or --token-file. The server stores\n"
               "all of an upload or none of it, and repeating one is safe.\n",
    .flags =
        (const struct flag[]){
            CLIENT_FLAGS(false),
            {"--board", "NAME", .help = "the board to send to (the assignment's name)"},
            {"--force", .help = "send it though the server refuses it as a conflict"},
            {"--dry-run", .help = "print the JSON that would be sent, and send nothing"},
            {0},
        },
    .examples = "gemm-grader upload run --server https://example.edu/gemm --token-file ta.token\n"
                "gemm-grader upload run --dry-run\n",
    .run = upload_run,
};

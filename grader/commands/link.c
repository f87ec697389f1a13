#include "grader/client/client.h"
#include "grader/commands/commands.h"
#include "grader/sheet/writer.h"

#include <string.h>

static void link_row_write(struct buffer *out, const char *id, const char *name, const char *link)
{
    const char *const cells[] = {id, name, link};
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        g_autofree char *safe = g_strdup(cells[i]);
        text_make_safe_line(safe);
        cell_write(out, safe, ',');
        buffer_add(out, i + 1 < COUNT_OF(cells) ? "," : "\n");
    }
}

/* Prints every student's row, or only that of `id` in any letter case, as the server takes it. */
static bool links_print(const struct client *client, const char *board, const char *id,
                        struct error *error)
{
    g_autoptr(cJSON) answer = client_call(client, &(struct call){board, .action = "links"}, error);
    if (!answer)
        return false;
    struct buffer out = buffer_with_cap(64 * MIB);
    link_row_write(&out, "id", "name", "link");
    g_autofree char *wanted = id ? g_utf8_casefold(id, -1) : NULL;
    const cJSON *row;
    cJSON_ArrayForEach (row, cJSON_GetObjectItemCaseSensitive(answer, "links")) {
        g_autofree char *link = g_strconcat(client->url, "/", json_member_text(row, "path"), NULL);
        g_autofree char *folded = g_utf8_casefold(json_member_text(row, "id"), -1);
        if (!wanted || strcmp(wanted, folded) == 0)
            link_row_write(&out, json_member_text(row, "id"), json_member_text(row, "name"), link);
    }
    bool ok = command_print(&out, error);
    buffer_free(&out);
    return ok;
}

static bool list_run(const struct arguments *arguments, struct error *error)
{
    struct client client;
    return client_configure(&client, arguments, error) &&
           links_print(&client, arguments->operands[0], NULL, error);
}

static bool revoke_run(const struct arguments *arguments, struct error *error)
{
    const char *board = arguments->operands[0];
    const char *id = arguments->operands[1];
    struct client client;
    return client_configure(&client, arguments, error) &&
           client_act(&client, board, "revoke-link", id, error) &&
           links_print(&client, board, id, error);
}

static const struct flag flags[] = {CLIENT_FLAGS(true), {0}};

const struct command link_list_command = {
    .name = "link list",
    .operands = "BOARD",
    .summary = "Print each student's public name and private link, as CSV",
    .details = "A link opens a student's score and feedback: send it to nobody else. Links stay\n"
               "the same from upload to upload.\n",
    .flags = flags,
    .examples = "gemm-grader link list sgemm --server https://example.edu/gemm > links.csv\n",
    .run = list_run,
};

const struct command link_revoke_command = {
    .name = "link revoke",
    .operands = "BOARD ID",
    .summary = "Revoke a student's private link, and print a new one",
    .flags = flags,
    .examples = "gemm-grader link revoke sgemm s1042 --server https://example.edu/gemm\n",
    .run = revoke_run,
};

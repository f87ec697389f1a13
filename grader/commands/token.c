#include "grader/commands/commands.h"
#include "grader/server/db/tokens.h"

#include <string.h>

typedef bool token_task(struct database *database, const struct arguments *arguments,
                        struct buffer *out, struct error *error);

static bool task_run(token_task *task, enum database_access access,
                     const struct arguments *arguments, struct error *error)
{
    struct database *database = database_open(argument_value(arguments, "--db"), access, error);
    struct buffer out = buffer_with_cap(16 * MIB);
    bool ok = database && task(database, arguments, &out, error) && command_print(&out, error);
    buffer_free(&out);
    database_close(database);
    return ok;
}

static bool add_task(struct database *database, const struct arguments *arguments,
                     struct buffer *out, struct error *error)
{
    struct short_text token;
    const char *wanted = argument_value(arguments, "--role");
    enum token_role role = TOKEN_STAFF;
    while (wanted && token_role_names[role] && strcmp(wanted, token_role_names[role]) != 0)
        role++;
    if (!token_role_names[role])
        return error_input(error, "--role is staff or worker, not \"%s\"", wanted);
    if (!token_add(database, arguments->operands[0], role, &token, error))
        return false;
    buffer_printf(out, "%s\n", token.text);
    return true;
}

static bool list_task(struct database *database, const struct arguments *arguments,
                      struct buffer *out, struct error *error)
{
    (void)arguments;
    g_autoptr(cJSON) rows = token_list(database, error);
    if (!rows)
        return false;
    for (const cJSON *row = rows->child; row; row = row->next)
        buffer_printf(out, "%s  %s%s\n", json_member_text(row, "created"),
                      json_member_text(row, "name"),
                      strcmp(json_member_text(row, "role"), "worker") == 0 ? "  (worker)" : "");
    return true;
}

static bool revoke_task(struct database *database, const struct arguments *arguments,
                        struct buffer *out, struct error *error)
{
    const char *name = arguments->operands[0];
    buffer_printf(out, "Revoked the token %s.\n", name);
    return token_revoke(database, name, error);
}

static bool add_run(const struct arguments *arguments, struct error *error)
{
    return task_run(add_task, DATABASE_CREATE, arguments, error);
}

static bool list_run(const struct arguments *arguments, struct error *error)
{
    return task_run(list_task, DATABASE_EXISTING, arguments, error);
}

static bool revoke_run(const struct arguments *arguments, struct error *error)
{
    return task_run(revoke_task, DATABASE_EXISTING, arguments, error);
}

#define DB_FLAG "--db", "FILE", "the server's database", .required = true

static const struct flag flags[] = {{DB_FLAG}, {0}};

const struct command token_add_command = {
    .name = "token add",
    .operands = "NAME",
    .summary = "Make a token for a member of staff, or for a worker",
    .details = "Prints the token once: the database keeps only its hash. A running server accepts\n"
               "it at once. NAME appears in the server's log.\n",
    .flags =
        (const struct flag[]){
            {DB_FLAG},
            {"--role", "ROLE",
             .help = "staff (the default), or worker, which can only take jobs and upload results"},
            {0},
        },
    .examples = "gemm-grader token add ta --db board.db > ta.token\n"
                "gemm-grader token add gpu-1 --db board.db --role worker > worker.token\n",
    .run = add_run,
};

const struct command token_list_command = {
    .name = "token list",
    .summary = "List the tokens' names, and when each was made",
    .flags = flags,
    .examples = "gemm-grader token list --db board.db\n",
    .run = list_run,
};

const struct command token_revoke_command = {
    .name = "token revoke",
    .operands = "NAME",
    .summary = "Revoke a token, at once",
    .flags = flags,
    .examples = "gemm-grader token revoke ta --db board.db\n",
    .run = revoke_run,
};

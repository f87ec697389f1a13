#include "grader/client/client.h"
#include "grader/commands/commands.h"

/* The operands are the board, then the student if the action takes one. */
static bool action_run(const struct arguments *arguments, const char *action, const char *done,
                       struct error *error)
{
    struct client client;
    struct buffer out = buffer_with_cap(KIB);
    buffer_printf(&out, "%s\n", done);
    bool ok = client_configure(&client, arguments, error) &&
              client_act(&client, arguments->operands[0], action, arguments->operands[1], error) &&
              command_print(&out, error);
    buffer_free(&out);
    return ok;
}

static bool freeze_run(const struct arguments *arguments, struct error *error)
{
    return action_run(arguments, "freeze", "The public board is frozen.", error);
}

static bool unfreeze_run(const struct arguments *arguments, struct error *error)
{
    return action_run(arguments, "unfreeze", "The public board is live.", error);
}

static bool hide_run(const struct arguments *arguments, struct error *error)
{
    return action_run(arguments, "hide", "The entry is hidden.", error);
}

static bool unhide_run(const struct arguments *arguments, struct error *error)
{
    return action_run(arguments, "unhide", "The entry is no longer hidden.", error);
}

static bool forget_run(const struct arguments *arguments, struct error *error)
{
    return action_run(arguments, "forget", "The student's data is deleted from this board.", error);
}

static bool readmit_run(const struct arguments *arguments, struct error *error)
{
    return action_run(arguments, "readmit", "The next upload will include the student.", error);
}

static bool delete_run(const struct arguments *arguments, struct error *error)
{
    return argument_value(arguments, "--yes")
               ? action_run(arguments, "delete", "The board is deleted.", error)
               : error_input(error, "this deletes the board's history and private links for good; "
                                    "add --yes if you mean it");
}

static const struct flag flags[] = {CLIENT_FLAGS(true), {0}};

const struct command board_freeze_command = {
    .name = "board freeze",
    .operands = "BOARD",
    .summary = "Keep the public board as it is now",
    .details = "Uploads go on, and each student sees their own on their private page.\n",
    .flags = flags,
    .examples = "gemm-grader board freeze sgemm --server https://example.edu/gemm\n",
    .run = freeze_run,
};

const struct command board_unfreeze_command = {
    .name = "board unfreeze",
    .operands = "BOARD",
    .summary = "Show everything uploaded since the freeze",
    .flags = flags,
    .examples = "gemm-grader board unfreeze sgemm --server https://example.edu/gemm\n",
    .run = unfreeze_run,
};

const struct command board_hide_command = {
    .name = "board hide",
    .operands = "BOARD ID",
    .summary = "Take a student's entry off the public board",
    .details = "It stays off through later uploads. Their private page still works.\n",
    .flags = flags,
    .examples = "gemm-grader board hide sgemm s1042 --server https://example.edu/gemm\n",
    .run = hide_run,
};

const struct command board_unhide_command = {
    .name = "board unhide",
    .operands = "BOARD ID",
    .summary = "Put a hidden entry back",
    .flags = flags,
    .examples = "gemm-grader board unhide sgemm s1042 --server https://example.edu/gemm\n",
    .run = unhide_run,
};

const struct command board_forget_command = {
    .name = "board forget",
    .operands = "BOARD ID",
    .summary = "Delete a student's data from the server",
    .details = "Their entry, score, feedback, history and private link go for good, and later\n"
               "uploads pass them over. Backups and other boards are not touched.\n",
    .flags = flags,
    .examples = "gemm-grader board forget sgemm s1042 --server https://example.edu/gemm\n",
    .run = forget_run,
};

const struct command board_readmit_command = {
    .name = "board readmit",
    .operands = "BOARD ID",
    .summary = "Let uploads include a forgotten student again",
    .flags = flags,
    .examples = "gemm-grader board readmit sgemm s1042 --server https://example.edu/gemm\n",
    .run = readmit_run,
};

const struct command board_delete_command = {
    .name = "board delete",
    .operands = "BOARD",
    .summary = "Delete a board and all its students' data",
    .flags = (const struct flag[]){CLIENT_FLAGS(true), {"--yes", .help = "really do it"}, {0}},
    .examples = "gemm-grader board delete sgemm --yes --server https://example.edu/gemm\n",
    .run = delete_run,
};

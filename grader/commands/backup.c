#include "grader/commands/commands.h"
#include "grader/server/db/database.h"

static bool backup_run(const struct arguments *arguments, struct error *error)
{
    struct database *database =
        database_open(argument_value(arguments, "--db"), DATABASE_EXISTING, error);
    bool ok = database && database_backup(database, arguments->operands[0], error);
    database_close(database);
    return ok;
}

const struct command backup_command = {
    .name = "backup",
    .operands = "COPY",
    .summary = "Copy the server's database, even while it runs",
    .details = "COPY must be a new file. To restore it, give it to \"serve\" as --db.\n",
    .flags =
        (const struct flag[]){
            {"--db", "FILE", "the server's database", .required = true},
            {0},
        },
    .examples = "gemm-grader backup board-monday.db --db board.db\n",
    .run = backup_run,
};

#include "grader/commands/commands.h"
#include "grader/commands/grading.h"
#include "grader/dispatch/queue_work.h"

static bool work_run(const struct arguments *arguments, struct error *error)
{
    struct client client;
    struct work_order order = {arguments->operands[0], &client,
                               .board = argument_value(arguments, "--board")};
    if (!client_configure(&client, arguments, error) ||
        !machine_flags_read(arguments, &order.machine, error))
        return false;
    client.retries = 0; /* the worker tries again by itself, and measures meanwhile */
    bool ok = client_keep_connections(&client, error) && queue_work(&order, error);
    client_close(&client);
    return ok;
}

const struct command work_command = {
    .name = "work",
    .operands = "RUN",
    .summary = "Measure the queue's jobs on this machine, until stopped",
    .details = "Takes each job into the run folder, measures its public cases, updates the board\n"
               "and sends the student the report. It only calls out, and waits for a server that\n"
               "is away. Several workers may share a run folder, and other commands may use it.\n",
    .flags =
        (const struct flag[]){
            CLIENT_ADDRESS_FLAGS(true),
            {"--board", "NAME", .help = "the board whose queue to serve (the assignment's name)"},
            MACHINE_FLAGS,
            {0},
        },
    .examples =
        "gemm-grader work run --server https://example.edu/gemm --token-file worker.token\n",
    .run = work_run,
};

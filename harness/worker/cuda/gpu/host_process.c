#include "harness/worker/cuda/gpu/host_process.h"

#include "harness/base/file.h"
#include "harness/base/text.h"
#include "harness/worker/confine.h"
#include "harness/worker/cuda/toolchain.h"
#include "harness/worker/protocol.h"

#include <stdlib.h>
#include <unistd.h>

/* An answer is a struct error, which is small enough for a pipe to pass whole. */
static bool answer_read(const struct host_process *process, struct error *error)
{
    if (read(process->answers, error, sizeof *error) != sizeof *error)
        return error_system(error, "the process for host code has ended");
    return error->kind == ERROR_NONE;
}

/* Confinement that is lacking here is lacking in the worker too, which says so. */
static bool self_confine(bool confine, struct error *error)
{
    char description[200];
    for (int descriptor = DESCRIPTOR_REQUESTS; descriptor < DESCRIPTOR_FIRST_FREE; descriptor++)
        close(descriptor);
    if (!folder_create(HOST_FOLDER, error) || !confine_resources(error))
        return false;
    if (chdir(HOST_FOLDER) != 0)
        return error_errno(error, HOST_FOLDER);
    if (confine)
        confine_access(false, description, sizeof description);
    return chdir("..") == 0 || error_errno(error, "cannot leave " HOST_FOLDER);
}

static _Noreturn void orders_serve(int orders, int answers, struct host_job *job, bool confine)
{
    struct error error = {0};
    bool ready = self_confine(confine, &error);
    for (char order; descriptor_write(answers, &error, sizeof error) && ready &&
                     read(orders, &order, sizeof order) == sizeof order;)
        if (host_code_run(job, &error))
            error.kind = ERROR_NONE;
    _exit(EXIT_SUCCESS);
}

bool host_process_start(struct host_process *process, struct host_job *job, bool confine,
                        struct error *error)
{
    int orders[2], answers[2];
    if (pipe(orders) != 0 || pipe(answers) != 0)
        return error_errno(error, "pipe");
    pid_t child = fork();
    if (child < 0)
        return error_errno(error, "cannot start a process for host code");
    close(child == 0 ? orders[1] : orders[0]);
    close(child == 0 ? answers[0] : answers[1]);
    if (child == 0)
        orders_serve(orders[0], answers[1], job, confine);
    *process = (struct host_process){orders[1], answers[0]};
    return answer_read(process, error);
}

bool host_process_run(const struct host_process *process, struct error *error)
{
    return (descriptor_write(process->orders, "", 1) ||
            error_errno(error, "cannot reach the process for host code")) &&
           answer_read(process, error);
}

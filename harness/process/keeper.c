#include "harness/process/keeper.h"

#include "harness/process/descriptors.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define GROUPS_MOST 8

/* An order is a group to watch or, negated, one to forget. */
static void orders_follow(pid_t groups[GROUPS_MOST])
{
    pid_t order;
    ssize_t got;
    while ((got = read(STDIN_FILENO, &order, sizeof order)) == sizeof order ||
           (got < 0 && errno == EINTR))
        for (int i = 0; got > 0 && i < GROUPS_MOST; i++)
            if (groups[i] == (order > 0 ? 0 : -order)) {
                groups[i] = order > 0 ? order : 0;
                break;
            }
}

static _Noreturn void keeper_run(const struct keeper *keeper, int orders)
{
    /* A session of its own, so that Ctrl-C and a kill of our group pass it by. */
    if (setsid() < 0 || signal(SIGTERM, SIG_IGN) == SIG_ERR || dup2(orders, STDIN_FILENO) < 0)
        _exit(ERROR_SYSTEM);
    descriptors_close_range(STDOUT_FILENO, descriptors_last());
    pid_t groups[GROUPS_MOST] = {0};
    orders_follow(groups);
    for (int i = 0; i < GROUPS_MOST; i++)
        if (groups[i] > 0)
            kill(-groups[i], SIGKILL);
    /* A dying worker may still add a file. */
    struct error error;
    for (int tries = 0; tries < 50 && !folder_remove(keeper->folder, &error); tries++)
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    _exit(0);
}

bool keeper_start(struct keeper *keeper, struct error *error)
{
    int ends[2];
    keeper->pid = 0;
    if (signal(SIGPIPE, SIG_IGN) == SIG_ERR || signal(SIGCHLD, SIG_DFL) == SIG_ERR)
        return error_errno(error, "signal");
    if (!folder_create_temporary(keeper->folder, "gemmgrade", error))
        return false;
    bool piped = pipe_open(ends, error);
    pid_t pid = piped ? fork() : -1;
    if (pid == 0)
        keeper_run(keeper, ends[0]);
    if (pid < 0) {
        error_set_errno(error, "cannot start a process");
        rmdir(keeper->folder);
        descriptor_close(&ends[1]);
    }
    descriptor_close(&ends[0]);
    keeper->pid = MAX_OF(pid, 0);
    keeper->orders = ends[1];
    return pid > 0;
}

void keeper_stop(struct keeper *keeper)
{
    if (keeper->pid == 0)
        return;
    descriptor_close(&keeper->orders);
    while (waitpid(keeper->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    keeper->pid = 0;
}

bool keeper_watch(const struct keeper *keeper, pid_t group, struct error *error)
{
    return descriptor_write(keeper->orders, &group, sizeof group) ||
           error_system(error, "the process that cleans up after the workers has gone");
}

bool keeper_forget(const struct keeper *keeper, pid_t group, struct error *error)
{
    return keeper_watch(keeper, -group, error);
}

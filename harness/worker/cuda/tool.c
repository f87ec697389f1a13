#include "harness/worker/cuda/tool.h"

#include "harness/base/file.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* Returns 0 or an errno. */
static int tool_start(const char *const *words, const int ends[2], pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    int status = posix_spawn_file_actions_init(&actions);
    if (status != 0)
        return status;
    if ((status = posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO)) == 0 &&
        (status = posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO)) == 0 &&
        (status = posix_spawn_file_actions_addclose(&actions, ends[0])) == 0)
        status = posix_spawnp(pid, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return status;
}

static void output_drain(int descriptor, struct buffer *output)
{
    char chunk[16 * KIB];
    for (ssize_t got; (got = read(descriptor, chunk, sizeof chunk)) != 0;)
        if (got > 0)
            buffer_append(output, chunk, (size_t)got);
        else if (errno != EINTR)
            return;
}

bool tool_run(const char *const *words, struct buffer *output, struct error *error)
{
    int ends[2], ending;
    pid_t pid;
    if (pipe(ends) != 0)
        return error_errno(error, "pipe");
    int status = tool_start(words, ends, &pid);
    close(ends[1]);
    if (status == 0)
        output_drain(ends[0], output);
    close(ends[0]);
    if (status != 0)
        return error_system(error, "cannot run %s: %s", words[0], strerror(status));
    if (waitpid(pid, &ending, 0) != pid)
        return error_errno(error, "waitpid");
    if (WIFSIGNALED(ending) && WTERMSIG(ending) == SIGKILL)
        return error_system(error, "%s was killed; the machine may be out of memory", words[0]);
    return ending == 0 || error_submission(error, "%s failed", path_name(words[0]));
}

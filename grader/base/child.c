#include "grader/base/child.h"

#include <signal.h>
#include <stdarg.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

GPtrArray *words_new(void)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, NULL);
    return words;
}

void words_add(GPtrArray *words, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_ptr_array_insert(words, (gint)words->len - 1, g_strdup_vprintf(format, values));
    va_end(values);
}

struct birth {
    pid_t parent;
    bool own_session;
    bool output_to_error;
};

/* Runs in the child, before the program. */
static void child_prepare(void *data)
{
    const struct birth *birth = data;
    sigset_t none;
    sigemptyset(&none);
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != birth->parent ||
        (birth->own_session && setsid() < 0) ||
        (birth->output_to_error && dup2(STDERR_FILENO, STDOUT_FILENO) < 0) ||
        sigprocmask(SIG_SETMASK, &none, NULL) != 0 || signal(SIGXFSZ, SIG_DFL) == SIG_ERR)
        _exit(ERROR_SYSTEM);
}

/* Whoever started us may have ignored SIGCHLD, which would throw children's exit codes away. */
static struct birth birth_now(void)
{
    (void)signal(SIGCHLD, SIG_DFL);
    return (struct birth){.parent = getpid()};
}

bool child_start(GPtrArray *words, const struct child_setup *setup, GPid *pid, struct error *error)
{
    struct birth birth = birth_now();
    birth.own_session = true;
    g_autoptr(GError) failure = NULL;
    return g_spawn_async_with_fds(NULL, (char **)words->pdata, setup->environment,
                                  G_SPAWN_DO_NOT_REAP_CHILD, child_prepare, &birth, pid, -1,
                                  setup->output, setup->output, &failure) ||
           error_system(error, "%s", failure->message);
}

int child_status(int wait_status)
{
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

bool child_run(GPtrArray *words, char **out, int *status, struct error *error)
{
    struct birth birth = birth_now();
    birth.output_to_error = !out;
    g_autoptr(GError) failure = NULL;
    int wait_status;
    if (!g_spawn_sync(NULL, (char **)words->pdata, NULL, G_SPAWN_SEARCH_PATH, child_prepare, &birth,
                      out, NULL, &wait_status, &failure))
        return error_system(error, "%s", failure->message);
    *status = child_status(wait_status);
    return true;
}

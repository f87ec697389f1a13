#include "harness/process/worker_process.h"

#include "harness/base/process.h"
#include "harness/process/census.h"
#include "harness/process/descriptors.h"
#include "harness/process/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PRINTED_KEPT (2 * KIB)
#define LOG_KEPT (1 * MIB)
#define PROCESSES_MOST 12 /* nvcc has six at once */
#define SPARE_THREADS 128 /* beyond a few for each core */
#define FOLDER_LARGEST (256 * MIB)
#define STOPPING_SECONDS 10

void worker_init(struct worker *worker, struct worker_setup setup)
{
    *worker = (struct worker){.setup = setup,
                              .requests = -1,
                              .replies = -1,
                              .output = -1,
                              .messages = -1,
                              .printed = buffer_with_cap(PRINTED_KEPT),
                              .log = buffer_with_cap(LOG_KEPT)};
}

void worker_free(struct worker *worker)
{
    worker_kill(worker);
    buffer_free(&worker->printed);
    buffer_free(&worker->log);
}

double worker_processor_seconds(const struct worker *worker)
{
#if defined(_POSIX_CPUTIME) && _POSIX_CPUTIME >= 0
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(worker->pid, &clock) == 0 && clock_gettime(clock, &used) == 0)
        return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
#endif
    (void)worker;
    return NAN;
}

/* Reads on past the cap, so that a printing kernel is never held up, but not for ever. */
static void stream_drain(int *descriptor, struct buffer *kept)
{
    char chunk[64 * KIB];
    for (int reads = 0; *descriptor >= 0 && reads < 4; reads++) {
        ssize_t got = read(*descriptor, chunk, sizeof chunk);
        if (got < 0 && (errno == EAGAIN || errno == EINTR))
            return;
        if (got <= 0)
            descriptor_close(descriptor);
        else
            buffer_append(kept, chunk, (size_t)got);
    }
}

void worker_drain(struct worker *worker)
{
    stream_drain(&worker->output, &worker->printed);
    stream_drain(&worker->messages, &worker->log);
}

/* Waits for one of the changes in `options`, without reaping. `si_pid` is 0 if there was none. */
static siginfo_t change_await(const struct worker *worker, int options, double seconds)
{
    siginfo_t change;
    double start = clock_seconds();
    for (;;) {
        change.si_pid = 0;
        if (waitid(P_PID, (id_t)worker->pid, &change, options | WNOHANG | WNOWAIT) != 0)
            change.si_pid = 0;
        double waited = clock_seconds() - start;
        if (change.si_pid != 0 || waited >= seconds)
            return change;
        /* A timed launch ends here, so the first moments are not slept through. */
        if (waited < 0.002)
            sched_yield();
        else
            nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    }
}

void worker_kill(struct worker *worker)
{
    if (worker->pid > 0) {
        struct error ignored; /* a keeper that has gone has nothing to forget */
        kill(worker->pid, SIGKILL);
        kill(-worker->pid, SIGKILL);
        keeper_forget(worker->setup.keeper, worker->pid, &ignored);
        /* One that a driver holds for ever is left unreaped. */
        if (change_await(worker, WEXITED, STOPPING_SECONDS).si_pid != 0)
            waitpid(worker->pid, NULL, WNOHANG);
        worker_drain(worker);
    }
    worker->pid = 0;
    worker->paused = false;
    int *ours[] = {&worker->requests, &worker->replies, &worker->output, &worker->messages};
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        descriptor_close(ours[i]);
}

void worker_finish(struct worker *worker)
{
    descriptor_close(&worker->requests);
    if (worker->pid > 0)
        change_await(worker, WEXITED, STOPPING_SECONDS);
    worker_kill(worker);
}

enum worker_status worker_end(struct worker *worker, enum worker_status status, const char *why)
{
    if (why)
        error_set(&worker->why, status == WORKER_FAILED ? ERROR_SYSTEM : ERROR_SUBMISSION, "%s",
                  why);
    worker_kill(worker);
    return status;
}

enum worker_status worker_call_failed(struct worker *worker, const char *call)
{
    error_set(&worker->why, ERROR_SYSTEM, "%s: %s", call, strerror(errno));
    return worker_end(worker, WORKER_FAILED, NULL);
}

enum worker_status worker_start(struct worker *worker)
{
    struct error *why = &worker->why;
    int theirs[DESCRIPTOR_FIRST_FREE] = {-1, -1, -1, -1, -1, worker->setup.arena};
    int *ours[] = {NULL, &worker->output, &worker->messages, &worker->requests, &worker->replies};
    const char *name = worker->setup.folder_name;
    bool ok =
        (name[0] == '/' ? path_join(worker->folder, name, ".", why)
                        : path_join(worker->folder, worker->setup.keeper->folder, name, why)) &&
        folder_create(worker->folder, why);
    for (int i = STDOUT_FILENO; ok && i <= DESCRIPTOR_REPLIES; i++) {
        int ends[2];
        ok = pipe_open(ends, why);
        *ours[i] = ends[i == DESCRIPTOR_REQUESTS];
        theirs[i] = ends[i != DESCRIPTOR_REQUESTS];
        ok = ok && (fcntl(*ours[i], F_SETFL, O_NONBLOCK) == 0 || error_errno(why, "fcntl"));
    }
    pid_t pid = ok ? worker_spawn(worker->folder, worker->setup.wrapper, theirs, why) : -1;
    for (int i = STDOUT_FILENO; i <= DESCRIPTOR_REPLIES; i++)
        descriptor_close(&theirs[i]);
    worker->pid = MAX_OF(pid, 0);
    buffer_clear(&worker->log);
    if (pid > 0 && keeper_watch(worker->setup.keeper, pid, why))
        return WORKER_OK;
    return worker_end(worker, WORKER_FAILED, NULL);
}

static enum worker_status death_explain(struct worker *worker, siginfo_t death)
{
    if (death.si_pid == 0)
        return worker_end(worker, WORKER_CRASHED, "it stopped answering");
    /* A confined worker cannot send itself these. */
    if (death.si_code == CLD_KILLED && (death.si_status == SIGKILL || death.si_status == SIGTERM))
        return worker_end(worker, WORKER_FAILED,
                          "the worker was killed from outside; the machine may be out of memory");
    if (death.si_code == CLD_EXITED)
        error_set(&worker->why, ERROR_SUBMISSION, "its process ended with code %d",
                  death.si_status);
    else
        error_set(&worker->why, ERROR_SUBMISSION, "%s", strsignal(death.si_status));
    return worker_end(worker, WORKER_CRASHED, NULL);
}

static enum worker_status caps_check(struct worker *worker, long processes_most)
{
    siginfo_t death = change_await(worker, WEXITED, 0);
    if (death.si_pid != 0)
        return death_explain(worker, death);
    struct census census = census_of_group(worker->pid);
    struct footprint footprint = footprint_of_folder(worker->folder);
    worker->next_census = clock_seconds() + CENSUS_SECONDS;
    if (census.processes > processes_most ||
        census.threads > SPARE_THREADS + 4 * sysconf(_SC_NPROCESSORS_CONF))
        return worker_end(worker, WORKER_CRASHED, "it started processes or threads of its own");
    if (census.resident_bytes > worker->setup.memory_bytes)
        return worker_end(worker, WORKER_CRASHED, "it used more memory than the assignment allows");
    if (footprint.files > FOOTPRINT_FILES_MOST || footprint.bytes > FOLDER_LARGEST)
        return worker_end(worker, WORKER_CRASHED, "it wrote too much to disk");
    return WORKER_OK;
}

enum worker_status worker_take_census(struct worker *worker)
{
    return caps_check(worker, PROCESSES_MOST);
}

enum worker_status worker_hung_up(struct worker *worker)
{
    return death_explain(worker, change_await(worker, WEXITED, STOPPING_SECONDS));
}

enum worker_status worker_pause(struct worker *worker)
{
    if (worker->paused)
        return WORKER_OK;
    if (kill(-worker->pid, SIGSTOP) != 0)
        return worker_call_failed(worker, "cannot stop the worker");
    siginfo_t change = change_await(worker, WSTOPPED | WEXITED, STOPPING_SECONDS);
    if (change.si_pid == 0)
        return worker_end(worker, WORKER_FAILED,
                          "the worker would not stop; the machine may be overloaded");
    if (change.si_code != CLD_STOPPED)
        return death_explain(worker, change);
    /* Taking this report away makes any later one proof that the worker has run again. */
    if (waitid(P_PID, (id_t)worker->pid, &change, WSTOPPED | WNOHANG) != 0)
        return worker_call_failed(worker, "waitid");
    worker->paused = true;
    return WORKER_OK;
}

enum worker_status worker_confirm_still(struct worker *worker)
{
    enum worker_status status = caps_check(worker, 1);
    if (status == WORKER_OK && change_await(worker, WSTOPPED | WCONTINUED, 0).si_pid != 0)
        return worker_end(worker, WORKER_FAILED, "something woke the worker while it was stopped");
    return status;
}

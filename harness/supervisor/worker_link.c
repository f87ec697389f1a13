#include "harness/supervisor/worker_link.h"

#include "harness/base/process.h"
#include "harness/launch/unit.h"
#include "harness/supervisor/census.h"
#include "harness/supervisor/descriptors.h"
#include "harness/supervisor/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PRINTED_KEPT (2 * KIB)
#define SAID_KEPT (1 * MIB)
#define CENSUS_SECONDS 0.1
#define PROCESSES_MOST 8
#define SPARE_THREADS 128 /* beyond a few for each core */
#define SCRATCH_LARGEST (256 * MIB)
#define STOPPING_SECONDS 10

void worker_init(struct worker *worker, struct worker_setup setup)
{
    *worker = (struct worker){.setup = setup,
                              .requests = -1,
                              .replies = -1,
                              .output = -1,
                              .messages = -1,
                              .unsent = buffer_with_cap(UNIT_LARGEST + sizeof(struct request)),
                              .payload = buffer_with_cap(PAYLOAD_LARGEST),
                              .printed = buffer_with_cap(PRINTED_KEPT),
                              .said = buffer_with_cap(SAID_KEPT)};
}

void worker_free(struct worker *worker)
{
    worker_kill(worker);
    buffer_free(&worker->unsent);
    buffer_free(&worker->payload);
    buffer_free(&worker->printed);
    buffer_free(&worker->said);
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

static void streams_drain(struct worker *worker)
{
    stream_drain(&worker->output, &worker->printed);
    stream_drain(&worker->messages, &worker->said);
}

void worker_kill(struct worker *worker)
{
    if (worker->pid > 0) {
        struct error ignored; /* a keeper that has gone has nothing to forget */
        kill(worker->pid, SIGKILL);
        kill(-worker->pid, SIGKILL);
        keeper_forget(worker->setup.keeper, worker->pid, &ignored);
        while (waitpid(worker->pid, NULL, 0) < 0 && errno == EINTR)
            continue;
        streams_drain(worker);
    }
    worker->pid = 0;
    worker->paused = false;
    int *ours[] = {&worker->requests, &worker->replies, &worker->output, &worker->messages};
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        descriptor_close(ours[i]);
}

static enum link_status link_end(struct worker *worker, enum link_status status, const char *why)
{
    if (why)
        error_set(&worker->why, status == LINK_FAILED ? ERROR_SYSTEM : ERROR_SUBMISSION, "%s", why);
    worker_kill(worker);
    return status;
}

static enum link_status call_failed(struct worker *worker, const char *call)
{
    error_set(&worker->why, ERROR_SYSTEM, "%s: %s", call, strerror(errno));
    return link_end(worker, LINK_FAILED, NULL);
}

enum link_status worker_start(struct worker *worker)
{
    struct error *why = &worker->why;
    int theirs[DESCRIPTOR_FIRST_FREE] = {-1, -1, -1, -1, -1, worker->setup.arena};
    int *ours[] = {NULL, &worker->output, &worker->messages, &worker->requests, &worker->replies};
    bool ok =
        path_join(worker->folder, worker->setup.keeper->scratch, worker->setup.folder_name, why) &&
        folder_create(worker->folder, why);
    for (int i = STDOUT_FILENO; ok && i <= DESCRIPTOR_REPLIES; i++) {
        int ends[2];
        ok = pipe_open(ends, why);
        *ours[i] = ends[i == DESCRIPTOR_REQUESTS];
        theirs[i] = ends[i != DESCRIPTOR_REQUESTS];
        ok = ok && (fcntl(*ours[i], F_SETFL, O_NONBLOCK) == 0 || error_errno(why, "fcntl"));
    }
    pid_t pid = ok ? worker_spawn(worker->folder, worker->setup.oclgrind, theirs, why) : -1;
    for (int i = STDOUT_FILENO; i <= DESCRIPTOR_REPLIES; i++)
        descriptor_close(&theirs[i]);
    worker->pid = MAX_OF(pid, 0);
    buffer_clear(&worker->said);
    if (pid > 0 && keeper_watch(worker->setup.keeper, pid, why))
        return LINK_OK;
    return link_end(worker, LINK_FAILED, NULL);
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

static enum link_status death_explain(struct worker *worker, siginfo_t death)
{
    if (death.si_pid == 0)
        return link_end(worker, LINK_CRASHED, "it stopped answering");
    /* A confined worker cannot send itself these. */
    if (death.si_code == CLD_KILLED && (death.si_status == SIGKILL || death.si_status == SIGTERM))
        return link_end(worker, LINK_FAILED,
                        "the worker was killed from outside; the machine may be out of memory");
    if (death.si_code == CLD_EXITED)
        error_set(&worker->why, ERROR_SUBMISSION, "its process ended with code %d",
                  death.si_status);
    else
        error_set(&worker->why, ERROR_SUBMISSION, "%s", strsignal(death.si_status));
    return link_end(worker, LINK_CRASHED, NULL);
}

static enum link_status caps_check(struct worker *worker, long processes_most)
{
    siginfo_t death = change_await(worker, WEXITED, 0);
    if (death.si_pid != 0)
        return death_explain(worker, death);
    struct census census = census_of_group(worker->pid);
    struct footprint footprint = footprint_of_folder(worker->folder);
    worker->next_census = clock_seconds() + CENSUS_SECONDS;
    if (census.processes > processes_most ||
        census.threads > SPARE_THREADS + 4 * sysconf(_SC_NPROCESSORS_CONF))
        return link_end(worker, LINK_CRASHED, "it started processes or threads of its own");
    if (census.resident_bytes > worker->setup.memory_bytes)
        return link_end(worker, LINK_CRASHED, "it used more memory than the assignment allows");
    if (footprint.files > FOOTPRINT_FILES_MOST || footprint.bytes > SCRATCH_LARGEST)
        return link_end(worker, LINK_CRASHED, "it wrote too much to disk");
    return LINK_OK;
}

/* How far the messages in each direction have got. */
struct progress {
    size_t sent, header_received;
    bool hung_up;
};

static void request_send_some(struct worker *worker, struct progress *progress)
{
    if (progress->sent == worker->unsent.length)
        return;
    ssize_t written = write(worker->requests, worker->unsent.data + progress->sent,
                            worker->unsent.length - progress->sent);
    if (written > 0)
        progress->sent += (size_t)written;
    progress->hung_up |= written < 0 && errno != EAGAIN && errno != EINTR;
}

/* Returns whether the reply is whole, or already known to be malformed. */
static bool reply_receive_some(struct worker *worker, struct progress *progress)
{
    for (;;) {
        char chunk[16 * KIB];
        bool in_header = progress->header_received < sizeof worker->reply;
        size_t wanted = in_header ? sizeof worker->reply - progress->header_received
                                  : worker->reply.payload_length - worker->payload.length;
        if (!in_header &&
            (wanted == 0 || !reply_is_well_formed(&worker->reply) || worker->payload.out_of_memory))
            return true;
        ssize_t got = read(worker->replies, chunk, MIN_OF(wanted, sizeof chunk));
        if (got <= 0) {
            progress->hung_up |= got == 0 || (errno != EAGAIN && errno != EINTR);
            return false;
        }
        if (in_header) {
            memcpy((char *)&worker->reply + progress->header_received, chunk, (size_t)got);
            progress->header_received += (size_t)got;
        } else {
            buffer_append(&worker->payload, chunk, (size_t)got);
        }
    }
}

static enum link_status reply_accept(struct worker *worker)
{
    buffer_clear(&worker->unsent);
    if (!reply_is_well_formed(&worker->reply))
        return link_end(worker, LINK_CRASHED, "it damaged the harness's messages");
    return buffer_check(&worker->payload, &worker->why) ? LINK_OK
                                                        : link_end(worker, LINK_FAILED, NULL);
}

enum link_status worker_await(struct worker *worker, double seconds)
{
    struct progress progress = {0};
    double deadline = clock_seconds() + seconds;
    buffer_clear(&worker->payload);
    for (;;) {
        request_send_some(worker, &progress);
        bool whole = reply_receive_some(worker, &progress);
        streams_drain(worker);
        if (whole)
            return reply_accept(worker);
        if (progress.hung_up)
            return death_explain(worker, change_await(worker, WEXITED, STOPPING_SECONDS));
        double now = clock_seconds();
        if (now > deadline)
            return link_end(worker, LINK_TIMED_OUT, "it ran out of time");
        bool due = now > worker->next_census;
        if (due && worker->said_enough && worker->said_enough(worker->context))
            return link_end(worker, LINK_TIMED_OUT, "it had said enough");
        enum link_status status = due ? caps_check(worker, PROCESSES_MOST) : LINK_OK;
        if (status != LINK_OK)
            return status;
        struct pollfd watched[] = {
            {progress.sent < worker->unsent.length ? worker->requests : -1, POLLOUT, 0},
            {worker->replies, POLLIN, 0},
            {worker->output, POLLIN, 0},
            {worker->messages, POLLIN, 0},
        };
        if (poll(watched, COUNT_OF(watched), (int)(CENSUS_SECONDS * 1000)) < 0 && errno != EINTR)
            return call_failed(worker, "poll");
    }
}

enum link_status worker_ask(struct worker *worker, const struct request *request,
                            const struct buffer *text, double seconds)
{
    struct request sized = *request;
    sized.text_length = text ? text->length : 0;
    buffer_clear(&worker->unsent);
    buffer_append(&worker->unsent, &sized, sizeof sized);
    if (text)
        buffer_append(&worker->unsent, buffer_text(text), text->length);
    if (!buffer_check(&worker->unsent, &worker->why))
        return link_end(worker, LINK_FAILED, NULL);
    if (worker->paused && kill(-worker->pid, SIGCONT) != 0)
        return call_failed(worker, "cannot wake the worker");
    worker->paused = false;
    return worker_await(worker, seconds);
}

enum link_status worker_pause(struct worker *worker)
{
    if (worker->paused)
        return LINK_OK;
    if (kill(-worker->pid, SIGSTOP) != 0)
        return call_failed(worker, "cannot stop the worker");
    siginfo_t change = change_await(worker, WSTOPPED | WEXITED, STOPPING_SECONDS);
    if (change.si_pid == 0 || change.si_code != CLD_STOPPED)
        return death_explain(worker, change);
    /* Taking this report away makes any later one proof that the worker has run again. */
    if (waitid(P_PID, (id_t)worker->pid, &change, WSTOPPED | WNOHANG) != 0)
        return call_failed(worker, "waitid");
    worker->paused = true;
    return LINK_OK;
}

enum link_status worker_confirm_still(struct worker *worker)
{
    enum link_status status = caps_check(worker, 1);
    if (status == LINK_OK && change_await(worker, WSTOPPED | WCONTINUED, 0).si_pid != 0)
        return link_end(worker, LINK_FAILED, "something woke the worker while it was stopped");
    return status;
}

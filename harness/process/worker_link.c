/* Messages to and from a worker. */
#include "harness/base/process.h"
#include "harness/process/worker_process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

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
        return worker_end(worker, LINK_CRASHED, "it damaged the harness's messages");
    return buffer_check(&worker->payload, &worker->why) ? LINK_OK
                                                        : worker_end(worker, LINK_FAILED, NULL);
}

enum link_status worker_await(struct worker *worker, double seconds)
{
    struct progress progress = {0};
    double deadline = clock_seconds() + seconds;
    buffer_clear(&worker->payload);
    for (;;) {
        request_send_some(worker, &progress);
        bool whole = reply_receive_some(worker, &progress);
        worker_drain(worker);
        if (whole)
            return reply_accept(worker);
        if (progress.hung_up)
            return worker_hung_up(worker);
        double now = clock_seconds();
        if (now > deadline)
            return worker_end(worker, LINK_TIMED_OUT, "it ran out of time");
        bool due = now > worker->next_census;
        if (due && worker->said_enough && worker->said_enough(worker->context))
            return worker_end(worker, LINK_TIMED_OUT, "it had said enough");
        enum link_status status = due ? worker_take_census(worker) : LINK_OK;
        if (status != LINK_OK)
            return status;
        struct pollfd watched[] = {
            {progress.sent < worker->unsent.length ? worker->requests : -1, POLLOUT, 0},
            {worker->replies, POLLIN, 0},
            {worker->output, POLLIN, 0},
            {worker->messages, POLLIN, 0},
        };
        if (poll(watched, COUNT_OF(watched), (int)(CENSUS_SECONDS * 1000)) < 0 && errno != EINTR)
            return worker_call_failed(worker, "poll");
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
        return worker_end(worker, LINK_FAILED, NULL);
    if (worker->paused && kill(-worker->pid, SIGCONT) != 0)
        return worker_call_failed(worker, "cannot wake the worker");
    worker->paused = false;
    return worker_await(worker, seconds);
}

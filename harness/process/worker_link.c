#include "harness/process/worker_link.h"

#include "harness/base/process.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

/* At least this share of the time that passes counts, so that a sleeping worker is stopped too. */
#define LEAST_SHARE_CHARGED 0.2

/* How far the messages in each direction have got. */
struct message_progress {
    size_t sent, header_received;
    bool hung_up;
};

void link_init(struct worker_link *link, struct worker_setup setup)
{
    *link = (struct worker_link){
        .unsent = buffer_with_cap(sizeof(struct worker_request) + ATTACHMENT_LARGEST),
        .payload = buffer_with_cap(PAYLOAD_LARGEST)};
    worker_init(&link->worker, setup);
}

void link_free(struct worker_link *link)
{
    worker_free(&link->worker);
    buffer_free(&link->unsent);
    buffer_free(&link->payload);
}

static void request_send_some(struct worker_link *link, struct message_progress *progress)
{
    if (progress->sent == link->unsent.length)
        return;
    ssize_t written = write(link->worker.requests, link->unsent.data + progress->sent,
                            link->unsent.length - progress->sent);
    if (written > 0)
        progress->sent += (size_t)written;
    progress->hung_up |= written < 0 && errno != EAGAIN && errno != EINTR;
}

/* Returns whether the reply is whole, or already known to be malformed. */
static bool reply_receive_some(struct worker_link *link, struct message_progress *progress)
{
    for (;;) {
        char chunk[16 * KIB];
        bool in_header = progress->header_received < sizeof link->reply;
        size_t wanted = in_header ? sizeof link->reply - progress->header_received
                                  : link->reply.payload_length - link->payload.length;
        if (!in_header &&
            (wanted == 0 || !reply_is_well_formed(&link->reply) || link->payload.out_of_memory))
            return true;
        ssize_t got = read(link->worker.replies, chunk, MIN_OF(wanted, sizeof chunk));
        if (got <= 0) {
            progress->hung_up |= got == 0 || (errno != EAGAIN && errno != EINTR);
            return false;
        }
        if (in_header) {
            memcpy((char *)&link->reply + progress->header_received, chunk, (size_t)got);
            progress->header_received += (size_t)got;
        } else {
            buffer_append(&link->payload, chunk, (size_t)got);
        }
    }
}

static enum worker_status reply_accept(struct worker_link *link)
{
    struct worker *worker = &link->worker;
    buffer_clear(&link->unsent);
    if (!reply_is_well_formed(&link->reply))
        return worker_end(worker, WORKER_CRASHED, "it damaged the harness's messages");
    return buffer_check(&link->payload, &worker->why) ? WORKER_OK
                                                      : worker_end(worker, WORKER_FAILED, NULL);
}

double seconds_less_waiting(double passed, double processor_seconds)
{
    return fmax(fmin(passed, processor_seconds), passed * LEAST_SHARE_CHARGED);
}

static double seconds_charged(const struct worker_link *link, double start, double processor_start)
{
    double passed = clock_seconds() - start;
    if (!link->excuses_waiting)
        return passed;
    return seconds_less_waiting(passed, worker_processor_seconds(&link->worker) - processor_start);
}

enum worker_status link_await(struct worker_link *link, double seconds)
{
    struct worker *worker = &link->worker;
    struct message_progress progress = {0};
    double start = clock_seconds();
    double processor_start = link->excuses_waiting ? worker_processor_seconds(worker) : NAN;
    buffer_clear(&link->payload);
    for (;;) {
        request_send_some(link, &progress);
        bool whole = reply_receive_some(link, &progress);
        worker_drain(worker);
        link->seconds = seconds_charged(link, start, processor_start);
        if (whole)
            return reply_accept(link);
        if (progress.hung_up)
            return worker_hung_up(worker);
        if (link->seconds > seconds)
            return worker_end(worker, WORKER_TIMED_OUT, "it ran out of time");
        bool due = clock_seconds() > worker->next_census;
        if (due && link->is_needless && link->is_needless(link->context))
            return worker_end(worker, WORKER_TIMED_OUT, "it was no longer needed");
        enum worker_status status = due ? worker_take_census(worker) : WORKER_OK;
        if (status != WORKER_OK)
            return status;
        struct pollfd watched[] = {
            {progress.sent < link->unsent.length ? worker->requests : -1, POLLOUT, 0},
            {worker->replies, POLLIN, 0},
            {worker->output, POLLIN, 0},
            {worker->messages, POLLIN, 0},
        };
        if (poll(watched, COUNT_OF(watched), (int)(CENSUS_SECONDS * 1000)) < 0 && errno != EINTR)
            return worker_call_failed(worker, "poll");
    }
}

enum worker_status link_ask(struct worker_link *link, const struct worker_request *request,
                            const void *attachment, double seconds)
{
    struct worker *worker = &link->worker;
    buffer_clear(&link->unsent);
    buffer_append(&link->unsent, request, sizeof *request);
    if (attachment)
        buffer_append(&link->unsent, attachment, request->attachment_length);
    if (!buffer_check(&link->unsent, &worker->why))
        return worker_end(worker, WORKER_FAILED, NULL);
    if (worker->paused && kill(-worker->pid, SIGCONT) != 0)
        return worker_call_failed(worker, "cannot wake the worker");
    worker->paused = false;
    return link_await(link, seconds);
}

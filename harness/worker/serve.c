#include "harness/worker/serve.h"

#include "harness/base/file.h"
#include "harness/worker/back_end.h"
#include "harness/worker/confine.h"
#include "harness/worker/priority.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Unmapped space on each side of the arena, so that a far stray access faults rather than
 * damaging the driver. */
#define MARGIN_BYTES (256 * MIB)

struct worker_exchange {
    const struct back_end *back_end; /* NULL until the worker is confined */
    void *state;
    char *arena;
    struct opened opened;
    struct plan plan;
    struct worker_request request;
    struct buffer attachment;
    struct worker_reply reply;
    struct buffer payload;
};

static bool bytes_receive(void *bytes, size_t count)
{
    for (size_t done = 0; done < count;) {
        ssize_t got = read(DESCRIPTOR_REQUESTS, (char *)bytes + done, count - done);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

static bool request_receive(struct worker_exchange *exchange)
{
    buffer_clear(&exchange->attachment);
    if (!bytes_receive(&exchange->request, sizeof exchange->request))
        return false;
    for (size_t left = exchange->request.attachment_length; left > 0;) {
        char chunk[16 * KIB];
        size_t count = MIN_OF(left, sizeof chunk);
        if (!bytes_receive(chunk, count))
            return false;
        buffer_append(&exchange->attachment, chunk, count);
        left -= count;
    }
    return true;
}

static bool reply_send(const struct worker_reply *reply, const char *payload, struct error *error)
{
    return (descriptor_write(DESCRIPTOR_REPLIES, reply, sizeof *reply) &&
            descriptor_write(DESCRIPTOR_REPLIES, payload, reply->payload_length)) ||
           error_errno(error, "the worker cannot reply");
}

static bool start_announce(struct error *error)
{
    return reply_send(&(struct worker_reply){.status = REPLY_STARTED}, "", error);
}

static start_notice *notice_of(const struct worker_exchange *exchange)
{
    return exchange->request.announce ? start_announce : NULL;
}

static bool payload_add(struct worker_exchange *exchange, const void *bytes, size_t count,
                        struct error *error)
{
    buffer_append(&exchange->payload, bytes, count);
    return buffer_check(&exchange->payload, error);
}

static bool list_answer(struct worker_exchange *exchange, struct error *error)
{
    struct device_addresses found = {0};
    for (size_t i = 0, listed = 0; back_ends[i]; i++) {
        /* OpenCL's always come first, so that a device has one index and one name. */
        if (i == BACK_END_OPENCL || back_ends[i]->language == exchange->request.language)
            back_ends[i]->list(&found);
        for (; listed < found.count; listed++)
            found.addresses[listed].back_end = i;
    }
    return payload_add(exchange, &found, sizeof found, error);
}

/* The descriptor is closed at once, so that no kernel can resize what the supervisor has mapped. */
static bool arena_map(size_t size, char **arena, struct error *error)
{
    char *margin =
        mmap(NULL, size + 2 * MARGIN_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *arena = margin == MAP_FAILED ? margin
                                  : mmap(margin + MARGIN_BYTES, size, PROT_READ | PROT_WRITE,
                                         MAP_SHARED | MAP_FIXED, DESCRIPTOR_ARENA, 0);
    return (*arena != MAP_FAILED && close(DESCRIPTOR_ARENA) == 0) ||
           error_errno(error, "cannot map the matrices");
}

static bool confine_answer(struct worker_exchange *exchange, struct error *error)
{
    const struct open_request *request = &exchange->request.open;
    bool uses_gpu = !request->simulated && request->address.device.type == DEVICE_GPU;
    struct opened *opened = &exchange->opened;
    const char *folder = getenv("HOME");
    if (!folder || chdir(folder) != 0)
        return error_system(error, "the worker has no folder");
    const struct back_end *back_end = back_ends[request->address.back_end];
    if (!(exchange->state = calloc(1, back_end->state_size)))
        return error_memory(error);
    exchange->back_end = back_end;
    if ((back_end->prepare && !back_end->prepare(exchange->state, request, error)) ||
        !arena_map(request->arena_size, &exchange->arena, error) || !confine_resources(error))
        return false;
    /* A GPU stands idle whenever its holder waits for a core, so inspections give way. */
    if (request->simulated && !request->records && request->address.device.type == DEVICE_GPU)
        priority_lower();
    if (request->confine)
        opened->confined =
            confine_access(uses_gpu, opened->confinement, sizeof opened->confinement);
    /* This is half of the time that opening takes, and needs no turn on the GPU. */
    if (uses_gpu)
        back_end->list(&(struct device_addresses){0});
    return true;
}

static bool open_answer(struct worker_exchange *exchange, struct error *error)
{
    struct opened *opened = &exchange->opened;
    return exchange->back_end->open(exchange->state, &exchange->request.open, exchange->arena,
                                    &opened->limits, error) &&
           payload_add(exchange, opened, sizeof *opened, error);
}

static bool build_answer(struct worker_exchange *exchange, struct error *error)
{
    return buffer_check(&exchange->attachment, error) &&
           exchange->back_end->build(exchange->state, &exchange->attachment,
                                     exchange->request.unoptimised, &exchange->payload, error);
}

static bool record_answer(struct worker_exchange *exchange, struct error *error)
{
    return exchange->back_end->record(exchange->state, exchange->request.shape, notice_of(exchange),
                                      &exchange->payload, error);
}

static bool describe_answer(struct worker_exchange *exchange, struct error *error)
{
    struct signature signature = {0};
    return exchange->back_end->describe(exchange->state, exchange->request.kernel, &signature,
                                        error) &&
           payload_add(exchange, &signature, sizeof signature, error);
}

static bool bind_answer(struct worker_exchange *exchange, struct error *error)
{
    const struct buffer *sent = &exchange->attachment;
    memcpy(&exchange->plan, buffer_text(sent), MIN_OF(sent->length, sizeof exchange->plan));
    return buffer_check(sent, error) &&
           exchange->back_end->bind(exchange->state, &exchange->plan, error);
}

static bool transfer_answer(struct worker_exchange *exchange, struct error *error)
{
    return exchange->back_end->transfer(exchange->state, exchange->request.direction, error);
}

static bool run_answer(struct worker_exchange *exchange, struct error *error)
{
    return exchange->back_end->run(exchange->state, &exchange->request.run, notice_of(exchange),
                                   &exchange->reply, error);
}

static bool (*const answers[REQUEST_KIND_COUNT])(struct worker_exchange *, struct error *) = {
    [REQUEST_LIST] = list_answer,     [REQUEST_CONFINE] = confine_answer,
    [REQUEST_OPEN] = open_answer,     [REQUEST_BUILD] = build_answer,
    [REQUEST_RECORD] = record_answer, [REQUEST_DESCRIBE] = describe_answer,
    [REQUEST_BIND] = bind_answer,     [REQUEST_TRANSFER] = transfer_answer,
    [REQUEST_RUN] = run_answer,
};

static void failure_tell(struct worker_exchange *exchange, const struct error *failure)
{
    const struct back_end *back_end = exchange->back_end;
    struct worker_report report;
    if (back_end && back_end->report && back_end->report(exchange->state, &report)) {
        exchange->reply.status = REPLY_REPORTED;
        buffer_clear(&exchange->payload);
        buffer_append(&exchange->payload, &report, sizeof report);
        return;
    }
    if (exchange->reply.status == REPLY_DONE)
        exchange->reply.status = failure->kind == ERROR_SUBMISSION ? REPLY_REFUSED : REPLY_BROKEN;
    if (exchange->payload.length == 0 || exchange->reply.status == REPLY_BROKEN) {
        buffer_clear(&exchange->payload);
        buffer_add(&exchange->payload, failure->message);
    }
}

static bool request_answer(struct worker_exchange *exchange, struct error *error)
{
    struct error failure = {0};
    exchange->reply = (struct worker_reply){.status = REPLY_DONE};
    buffer_clear(&exchange->payload);
    if ((unsigned)exchange->request.kind >= REQUEST_KIND_COUNT)
        return error_input(error, "the worker is started by the harness, not by hand");
    if (!answers[exchange->request.kind](exchange, &failure))
        failure_tell(exchange, &failure);
    exchange->reply.payload_length = (uint32_t)exchange->payload.length;
    return (fflush(stdout) == 0 || error_errno(error, "the worker cannot print")) &&
           reply_send(&exchange->reply, buffer_text(&exchange->payload), error);
}

bool worker_serve(struct error *error)
{
    struct worker_exchange exchange = {.attachment = buffer_with_cap(ATTACHMENT_LARGEST),
                                       .payload = buffer_with_cap(PAYLOAD_LARGEST)};
    bool ok = true;
    while (ok && request_receive(&exchange))
        ok = request_answer(&exchange, error);
    free(exchange.state);
    buffer_free(&exchange.attachment);
    buffer_free(&exchange.payload);
    return ok;
}

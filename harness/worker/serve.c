#include "harness/worker/serve.h"

#include "harness/base/file.h"
#include "harness/source/unit.h"
#include "harness/worker/confine.h"
#include "harness/worker/opencl/platforms.h"
#include "harness/worker/opencl/state.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Unmapped space on each side of the arena, so that a far stray access faults rather than
 * damaging the driver. */
#define MOAT_BYTES (256 * MIB)

struct exchange {
    struct session session;
    struct request request;
    struct buffer text;
    struct reply reply;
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

static bool request_receive(struct exchange *exchange)
{
    buffer_clear(&exchange->text);
    if (!bytes_receive(&exchange->request, sizeof exchange->request))
        return false;
    for (size_t left = exchange->request.text_length; left > 0;) {
        char chunk[16 * KIB];
        size_t count = MIN_OF(left, sizeof chunk);
        if (!bytes_receive(chunk, count))
            return false;
        buffer_append(&exchange->text, chunk, count);
        left -= count;
    }
    return true;
}

static bool reply_send(const struct reply *reply, const char *payload, struct error *error)
{
    return (descriptor_write(DESCRIPTOR_REPLIES, reply, sizeof *reply) &&
            descriptor_write(DESCRIPTOR_REPLIES, payload, reply->payload_length)) ||
           error_errno(error, "the worker cannot reply");
}

static bool list_answer(struct exchange *exchange, struct error *error)
{
    struct device_survey survey;
    cl_device_id ids[DEVICES_MOST];
    platforms_survey(&survey, ids);
    buffer_append(&exchange->payload, &survey, sizeof survey);
    return buffer_check(&exchange->payload, error);
}

/* The descriptor is closed at once, so that no kernel can resize what the supervisor has mapped. */
static bool arena_map(struct session *session, size_t size, struct error *error)
{
    char *moat = mmap(NULL, size + 2 * MOAT_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    session->arena = moat == MAP_FAILED ? moat
                                        : mmap(moat + MOAT_BYTES, size, PROT_READ | PROT_WRITE,
                                               MAP_SHARED | MAP_FIXED, DESCRIPTOR_ARENA, 0);
    return (session->arena != MAP_FAILED && close(DESCRIPTOR_ARENA) == 0) ||
           error_errno(error, "cannot map the matrices");
}

static bool open_answer(struct exchange *exchange, struct error *error)
{
    const struct open_request *request = &exchange->request.open;
    bool uses_gpu = !request->simulated && request->address.device.type == DEVICE_GPU;
    struct opened opened;
    memset(&opened, 0, sizeof opened);
    const char *folder = getenv("HOME");
    if (!folder || chdir(folder) != 0)
        return error_system(error, "the worker has no folder");
    if (!arena_map(&exchange->session, request->arena_size, error) || !confine_resources(error))
        return false;
    if (request->confine)
        opened.confined = confine_access(uses_gpu, opened.confinement, sizeof opened.confinement);
    if (!session_open(&exchange->session, request, &opened, error))
        return false;
    buffer_append(&exchange->payload, &opened, sizeof opened);
    return true;
}

static bool build_answer(struct exchange *exchange, struct error *error)
{
    return buffer_check(&exchange->text, error) &&
           session_build(&exchange->session, &exchange->text, exchange->request.unoptimised,
                         &exchange->payload, error);
}

static bool plan_answer(struct exchange *exchange, struct error *error)
{
    struct plan_answer answer;
    if (!session_plan(&exchange->session, exchange->request.shape, &answer, error))
        return false;
    buffer_append(&exchange->payload, &answer, sizeof answer);
    return true;
}

static bool describe_answer(struct exchange *exchange, struct error *error)
{
    struct signature signature;
    if (!session_describe(&exchange->session, exchange->request.kernel, &signature, error))
        return false;
    buffer_append(&exchange->payload, &signature, sizeof signature);
    return true;
}

static bool bind_answer(struct exchange *exchange, struct error *error)
{
    return session_bind(&exchange->session, exchange->request.shape, &exchange->request.binding,
                        error);
}

static bool load_answer(struct exchange *exchange, struct error *error)
{
    return session_load(&exchange->session, error) && session_finish(&exchange->session, error);
}

static bool fetch_answer(struct exchange *exchange, struct error *error)
{
    return session_fetch(&exchange->session, error) && session_finish(&exchange->session, error);
}

static bool run_answer(struct exchange *exchange, struct error *error)
{
    struct session *session = &exchange->session;
    const struct run_request *run = &exchange->request.run;
    cl_event event;
    if (session->style == BUFFERS_EXACT && setenv("OCLGRIND_QUICK", run->quick ? "1" : "0", 1) != 0)
        return error_memory(error);
    if ((run->with_transfers && !session_load(session, error)) ||
        (run->with_run_up && !session_run_up(session, error)) ||
        !session_launch(session, &run->geometry, &event, error))
        return false;
    bool ok =
        (!run->announce || (launch_await_start(session, event, error) &&
                            reply_send(&(struct reply){.status = REPLY_STARTED}, "", error))) &&
        (!run->with_transfers || session_fetch(session, error)) && session_finish(session, error) &&
        launch_conclude(event, &exchange->reply.nanoseconds, error);
    if (!ok && error->kind == ERROR_SUBMISSION)
        exchange->reply.status = REPLY_FAULTED;
    return ok;
}

static bool (*const answers[REQUEST_KIND_COUNT])(struct exchange *, struct error *) = {
    [REQUEST_LIST] = list_answer,         [REQUEST_OPEN] = open_answer,
    [REQUEST_BUILD] = build_answer,       [REQUEST_PLAN] = plan_answer,
    [REQUEST_DESCRIBE] = describe_answer, [REQUEST_BIND] = bind_answer,
    [REQUEST_LOAD] = load_answer,         [REQUEST_RUN] = run_answer,
    [REQUEST_FETCH] = fetch_answer,
};

static bool request_answer(struct exchange *exchange, struct error *error)
{
    struct error failure = {0};
    exchange->reply = (struct reply){.status = REPLY_DONE};
    buffer_clear(&exchange->payload);
    if ((unsigned)exchange->request.kind >= REQUEST_KIND_COUNT)
        return error_input(error, "the worker is started by the harness, not by hand");
    if (!answers[exchange->request.kind](exchange, &failure)) {
        if (exchange->reply.status == REPLY_DONE)
            exchange->reply.status =
                failure.kind == ERROR_SUBMISSION ? REPLY_REFUSED : REPLY_BROKEN;
        if (exchange->payload.length == 0 || exchange->reply.status == REPLY_BROKEN) {
            buffer_clear(&exchange->payload);
            buffer_add(&exchange->payload, failure.message);
        }
    }
    exchange->reply.payload_length = (uint32_t)exchange->payload.length;
    return (fflush(stdout) == 0 || error_errno(error, "the worker cannot print")) &&
           reply_send(&exchange->reply, buffer_text(&exchange->payload), error);
}

bool worker_serve(struct error *error)
{
    struct exchange exchange = {.text = buffer_with_cap(UNIT_LARGEST),
                                .payload = buffer_with_cap(PAYLOAD_LARGEST)};
    bool ok = true;
    while (ok && request_receive(&exchange))
        ok = request_answer(&exchange, error);
    buffer_free(&exchange.text);
    buffer_free(&exchange.payload);
    return ok;
}

#include "grader/server/http/http.h"

#include "grader/server/http/crowd.h"
#include "grader/server/http/routes.h"
#include "harness/base/process.h"

#include <microhttpd.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#define HEADERS_LARGEST (32 * KIB)
#define THREAD_STACK (512 * KIB)
#define STOP_SECONDS 10
/* For staff at work, and for connections that have lost their place but are not closed yet. */
#define SPARE_CONNECTIONS 256
#define SPARE_DESCRIPTORS 32

struct http {
    struct MHD_Daemon *daemon;
    struct service *service;
    struct crowd crowd;
    int requests_in_hand; /* atomic */
};

struct exchange {
    struct request request;
    double started;
    unsigned status; /* 0 until it is answered */
};

static const char *const constant_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "no-referrer"},
    {"X-Robots-Tag", "noindex"},
};

static const char *header_value(struct MHD_Connection *connection, const char *name)
{
    const char *value = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
    return value ? value : "";
}

static struct guest *connection_guest(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static void bytes_release(void *bytes)
{
    g_bytes_unref(bytes);
}

static bool headers_add(struct MHD_Response *response, const struct reply *reply)
{
    const char *tag = reply->document.tag.text;
    char quoted[sizeof(struct secret) + 2];
    text_format(quoted, sizeof quoted, "\"%s\"", tag);
    bool ok =
        MHD_add_response_header(response, "Content-Type", reply->type) &&
        MHD_add_response_header(response, "Cache-Control", *tag ? "no-cache" : "no-store") &&
        (!*tag || MHD_add_response_header(response, "ETag", quoted)) &&
        (!reply->header || MHD_add_response_header(response, reply->header, reply->header_value));
    for (size_t i = 0; ok && i < COUNT_OF(constant_headers); i++)
        ok = MHD_add_response_header(response, constant_headers[i][0], constant_headers[i][1]);
    return ok;
}

static enum MHD_Result reply_send(struct MHD_Connection *connection, struct exchange *exchange,
                                  const struct reply *reply)
{
    GBytes *bytes = reply->document.bytes;
    if (!bytes)
        return MHD_NO;
    size_t size;
    void *data = (void *)g_bytes_get_data(bytes, &size);
    struct MHD_Response *response =
        MHD_create_response_from_buffer_with_free_callback_cls(size, data, bytes_release, bytes);
    if (!response) {
        g_bytes_unref(bytes);
        return MHD_NO;
    }
    const char *tag = reply->document.tag.text;
    bool cached = *tag && strstr(header_value(connection, "If-None-Match"), tag);
    exchange->status = cached ? 304 : reply->status;
    bool ok =
        headers_add(response, reply) && MHD_queue_response(connection, exchange->status, response);
    MHD_destroy_response(response);
    return ok ? MHD_YES : MHD_NO;
}

static struct request request_describe(struct MHD_Connection *connection, const char *method,
                                       const char *path)
{
    static const char scheme[] = "Bearer ";
    const char *authorization = header_value(connection, "Authorization");
    const char *force = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "force");
    bool bearer = g_ascii_strncasecmp(authorization, scheme, strlen(scheme)) == 0;
    bool chunked = *header_value(connection, "Transfer-Encoding") != '\0';
    guint64 length = g_ascii_strtoull(header_value(connection, "Content-Length"), NULL, 10);
    return (struct request){
        .method = method,
        .path = path,
        .bearer = bearer ? authorization + strlen(scheme) : "",
        .declared_length = chunked ? 1 : (size_t)MIN(length, G_MAXSIZE),
        .force = g_strcmp0(force, "true") == 0,
    };
}

/* Called when the headers are in, for each piece of the body, and at its end. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *piece, size_t *piece_size, void **state)
{
    (void)version;
    struct http *http = context;
    struct exchange *exchange = *state;
    struct reply reply;
    if (!exchange) {
        *state = exchange = g_new(struct exchange, 1);
        *exchange = (struct exchange){request_describe(connection, method, path),
                                      .started = clock_seconds()};
        g_atomic_int_inc(&http->requests_in_hand);
        if (!request_admit(http->service, &exchange->request, &reply))
            return reply_send(connection, exchange, &reply);
        if (exchange->request.staff[0])
            crowd_protect(&http->crowd, connection_guest(connection));
        return MHD_YES;
    }
    if (*piece_size > 0) {
        buffer_append(&exchange->request.body, piece, *piece_size);
        *piece_size = 0;
        return MHD_YES;
    }
    reply = request_answer(http->service, &exchange->request);
    return reply_send(connection, exchange, &reply);
}

static void peer_spell(struct MHD_Connection *connection, char *out, socklen_t size)
{
    const struct sockaddr *peer =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    socklen_t length =
        peer->sa_family == AF_INET6 ? sizeof(struct sockaddr_in6) : sizeof(struct sockaddr_in);
    if (getnameinfo(peer, length, out, size, NULL, 0, NI_NUMERICHOST) != 0)
        text_copy(out, size, "-");
}

/* A path that is none of ours is left out: it may be a private link that a mailer has mangled. */
static void exchange_log(struct MHD_Connection *connection, const struct exchange *exchange,
                         bool whole)
{
    const struct request *request = &exchange->request;
    char peer[64];
    peer_spell(connection, peer, sizeof peer);
    char method[16];
    text_copy(method, sizeof method, request->method);
    text_make_safe_line(method);
    fprintf(stderr, "%s %s %s %s %u %.0fms %s%s\n", timestamp_now().text, peer, method,
            request->route ? request->path : "-", exchange->status,
            (clock_seconds() - exchange->started) * 1e3, request->staff[0] ? request->staff : "-",
            whole ? "" : " cut");
}

/* glibc keeps a heap for each of many threads, and would let each grow to the size of an upload. */
static void memory_give_back(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

static void on_request_end(void *context, struct MHD_Connection *connection, void **state,
                           enum MHD_RequestTerminationCode why)
{
    struct http *http = context;
    struct exchange *exchange = g_steal_pointer(state);
    if (!exchange)
        return;
    bool whole = why == MHD_REQUEST_TERMINATED_COMPLETED_OK;
    exchange_log(connection, exchange, whole);
    if (whole)
        crowd_requeue(&http->crowd, connection_guest(connection));
    buffer_free(&exchange->request.body);
    if (exchange->request.staff[0])
        memory_give_back();
    g_free(exchange);
    g_atomic_int_add(&http->requests_in_hand, -1);
}

static void on_connection(void *context, struct MHD_Connection *connection, void **guest,
                          enum MHD_ConnectionNotificationCode event)
{
    struct http *http = context;
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        *guest = crowd_join(
            &http->crowd,
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
    else
        crowd_leave(&http->crowd, *guest);
}

static bool descriptors_reserve(unsigned connections, struct error *error)
{
    rlim_t wanted = connections + SPARE_CONNECTIONS + SPARE_DESCRIPTORS;
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return error_errno(error, "cannot read the limit on open files");
    limit.rlim_cur = MAX(limit.rlim_cur, wanted);
    return setrlimit(RLIMIT_NOFILE, &limit) == 0 ||
           error_system(error,
                        "%u connections need %lu open files; raise ulimit -n, or lower "
                        "--connections",
                        connections, (unsigned long)wanted);
}

struct http *http_start(struct service *service, int socket, struct http_limits limits,
                        struct error *error)
{
    if (!descriptors_reserve(limits.connections, error)) {
        close(socket);
        return NULL;
    }
#ifdef __GLIBC__
    /* Stated, it stays put; left alone, it rises to the largest body, which is then never returned.
     */
    mallopt(M_MMAP_THRESHOLD, 128 * KIB);
#endif
    struct http *http = g_new0(struct http, 1);
    http->service = service;
    crowd_init(&http->crowd, limits.connections);
    /* clang-format off */
    http->daemon = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC,
        0, NULL, NULL, on_request, http,
        MHD_OPTION_LISTEN_SOCKET, socket,
        MHD_OPTION_NOTIFY_COMPLETED, on_request_end, http,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, http,
        MHD_OPTION_CONNECTION_LIMIT, limits.connections + SPARE_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, limits.idle_seconds,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, HEADERS_LARGEST,
        MHD_OPTION_THREAD_STACK_SIZE, THREAD_STACK,
        MHD_OPTION_END);
    /* clang-format on */
    if (http->daemon)
        return http;
    error_set_errno(error, "cannot start the server");
    crowd_clear(&http->crowd);
    g_free(http);
    return NULL;
}

void http_stop(struct http *http)
{
    int socket = MHD_quiesce_daemon(http->daemon);
    double deadline = clock_seconds() + STOP_SECONDS;
    while (g_atomic_int_get(&http->requests_in_hand) > 0 && clock_seconds() < deadline)
        g_usleep(10 * G_TIME_SPAN_MILLISECOND);
    MHD_stop_daemon(http->daemon);
    if (socket >= 0)
        close(socket);
    crowd_clear(&http->crowd);
    g_free(http);
}

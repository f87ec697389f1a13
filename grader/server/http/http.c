#include "grader/server/http/http.h"

#include "grader/server/http/routes.h"
#include "harness/base/process.h"

#include <errno.h>
#include <malloc.h>
#include <microhttpd.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define HEADERS_LARGEST (32 * KIB)
#define THREAD_STACK (512 * KIB)
#define STOP_SECONDS 10
/* For staff at work, and for connections that have lost their place but are not closed yet. */
#define SPARE_CONNECTIONS 256
#define SPARE_DESCRIPTORS 32

struct http {
    struct MHD_Daemon *daemon;
    struct service *service;
    struct lease_rule lease;
    char host[64];
    GMutex lock;
    GQueue sockets; /* in the order that they last finished a request; guarded by `lock` */
    unsigned sockets_most;
    int requests_in_hand; /* atomic */
};

struct exchange {
    struct request request;
    double started;
    unsigned status; /* 0 until it is answered */
    bool routine;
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

/* An idle time-out does not stop a client that sends a byte now and then. So when the server is
 * full, it shuts down the connection that has gone longest without finishing a request. This puts a
 * connection last in that order, or leaves it out unless it is `expendable`. */
static void connection_reorder(struct http *http, struct MHD_Connection *connection,
                               bool expendable)
{
    void *socket = GINT_TO_POINTER(
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
    g_mutex_lock(&http->lock);
    g_queue_remove(&http->sockets, socket);
    if (expendable)
        g_queue_push_tail(&http->sockets, socket);
    /* This fails only if the peer has gone already. */
    if (http->sockets.length > http->sockets_most)
        shutdown(GPOINTER_TO_INT(g_queue_pop_head(&http->sockets)), SHUT_RDWR);
    g_mutex_unlock(&http->lock);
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
    exchange->routine = reply->routine;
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
        exchange->request.lease = http->lease;
        g_atomic_int_inc(&http->requests_in_hand);
        if (!request_admit(http->service, &exchange->request, &reply))
            return reply_send(connection, exchange, &reply);
        if (exchange->request.token.name[0])
            connection_reorder(http, connection, false); /* an upload takes time */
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

/* As a URL has it. */
static void host_spell(const struct sockaddr *address, char *out, size_t size)
{
    bool six = address->sa_family == AF_INET6;
    socklen_t length = six ? sizeof(struct sockaddr_in6) : sizeof(struct sockaddr_in);
    char host[64];
    if (getnameinfo(address, length, host, sizeof host, NULL, 0, NI_NUMERICHOST) != 0)
        text_copy(host, sizeof host, "-");
    text_format(out, size, six ? "[%s]" : "%s", host);
}

/* A path that is none of ours is left out: it may be a private link that a mailer has mangled. */
static void exchange_log(struct MHD_Connection *connection, const struct exchange *exchange,
                         bool whole)
{
    const struct request *request = &exchange->request;
    char peer[64];
    host_spell(MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr,
               peer, sizeof peer);
    char method[16];
    text_copy(method, sizeof method, request->method);
    text_make_safe_line(method);
    fprintf(stderr, "%s %s %s %s %u %.0fms %s%s\n", timestamp_now().text, peer, method,
            request->route ? request->path : "-", exchange->status,
            (clock_seconds() - exchange->started) * 1e3,
            request->token.name[0] ? request->token.name : "-", whole ? "" : " cut");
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
    if (!exchange->routine)
        exchange_log(connection, exchange, whole);
    if (whole)
        connection_reorder(http, connection, true);
    buffer_free(&exchange->request.body);
    if (exchange->request.token.name[0] && !exchange->routine)
        memory_give_back();
    g_free(exchange);
    g_atomic_int_add(&http->requests_in_hand, -1);
}

static void on_connection(void *http, struct MHD_Connection *connection, void **state,
                          enum MHD_ConnectionNotificationCode event)
{
    (void)state;
    connection_reorder(http, connection, event == MHD_CONNECTION_NOTIFY_STARTED);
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

static struct addrinfo *address_resolve(const char *address, struct error *error)
{
    const char *colon = strrchr(address, ':');
    long port;
    if (!colon || colon == address || !text_to_long(colon + 1, 0, 65535, &port)) {
        error_set(error, ERROR_INPUT,
                  "--listen needs HOST:PORT, such as 127.0.0.1:8080, not \"%s\"", address);
        return NULL;
    }
    int bracket = address[0] == '[' && colon[-1] == ']';
    g_autofree char *host = g_strndup(address + bracket, (size_t)(colon - address - 2L * bracket));
    struct addrinfo *places = NULL;
    int code =
        getaddrinfo(host, colon + 1, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &places);
    if (code != 0)
        error_set(error, ERROR_INPUT, "cannot listen on %s: %s", address, gai_strerror(code));
    return places;
}

static bool daemon_start(struct http *http, const struct addrinfo *place,
                         const struct http_settings *settings, struct error *error)
{
    host_spell(place->ai_addr, http->host, sizeof http->host);
    /* clang-format off */
    http->daemon = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC |
            (place->ai_family == AF_INET6 ? MHD_USE_DUAL_STACK : 0),
        0, NULL, NULL, on_request, http,
        MHD_OPTION_SOCK_ADDR, place->ai_addr,
        MHD_OPTION_NOTIFY_COMPLETED, on_request_end, http,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, http,
        MHD_OPTION_CONNECTION_LIMIT, http->sockets_most + SPARE_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)settings->idle_seconds,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, HEADERS_LARGEST,
        MHD_OPTION_THREAD_STACK_SIZE, THREAD_STACK,
        MHD_OPTION_END);
    /* clang-format on */
    if (!http->daemon && errno == EADDRINUSE)
        return error_system(error, "%s is in use; give --listen another port", settings->address);
    return http->daemon || error_errno(error, "cannot listen on %s", settings->address);
}

struct http *http_start(struct service *service, const struct http_settings *settings,
                        struct error *error)
{
    struct addrinfo *places = NULL;
    if (!descriptors_reserve((unsigned)settings->connections, error) ||
        !(places = address_resolve(settings->address, error)))
        return NULL;
#ifdef __GLIBC__
    /* Left alone, this rises to the size of the largest body, whose memory is then never returned.
     */
    mallopt(M_MMAP_THRESHOLD, 128 * KIB);
#endif
    g_autofree struct http *http = g_new(struct http, 1);
    *http = (struct http){.service = service,
                          .lease = {(double)settings->lease_seconds, queue_clock()},
                          .sockets_most = (unsigned)settings->connections};
    g_mutex_init(&http->lock);
    bool ok = false;
    for (const struct addrinfo *place = places; !ok && place; place = place->ai_next)
        ok = daemon_start(http, place, settings, error);
    freeaddrinfo(places);
    return ok ? g_steal_pointer(&http) : NULL;
}

const char *http_host(const struct http *http)
{
    return http->host;
}

int http_port(const struct http *http)
{
    return MHD_get_daemon_info(http->daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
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
    g_mutex_clear(&http->lock);
    g_free(http);
}

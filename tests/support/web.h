/* The real server on loopback, and ways to talk to it. Check ends whatever a test leaves running.
 */
#pragma once

#include "tests/support/support.h"

#define BOARD_API "/api/v1/boards/sgemm"

/* Starts a program, found on PATH, with both its outputs in the file `log`. */
GPid background_start(const char *const *words, const char *log);

/* Waits for `part` to appear in a log, and returns the rest of its line. */
const char *log_await(const char *log, const char *part);

/* Sends the signal, and returns the exit code, or 128 + the signal that ended it. */
int background_stop(GPid pid, int signal_number);

struct server {
    GPid pid;
    const char *database, *log;
    const char *url;
    int port;
    const char *token; /* named "ta"; also in GEMMGRADE_TOKEN */
};

/* Starts a server on a new database. `flags` are more words for `serve`, or NULL. */
struct server server_start(const char *const *flags);

/* Starts a server on server->database again; it gets another port. */
void server_resume(struct server *server, const char *const *flags);

struct answer {
    long status; /* 0 if there was no answer */
    const char *headers, *body;
};

/* `header` is a whole line, or NULL. With no `body` there is none. */
struct answer http_send(const char *method, const char *url, const char *header, const char *body);

struct answer server_get(const struct server *server, const char *path);

/* Posts, with the token, to BOARD_API "/" `action`. */
struct answer server_post(const struct server *server, const char *action, const char *body);

/* These must succeed. */
void server_act(const struct server *server, const char *action, const char *id);
const cJSON *server_board(const struct server *server);

/* The board's entries as "1 NAME 30, 2 NAME 20". */
const char *server_standings(const struct server *server);

/* A student's row in the list of links, and what their link opens. */
const cJSON *server_link(const struct server *server, const char *id);
struct answer server_private(const struct server *server, const cJSON *link);

/* An upload's body. Whatever is left out has a default. */
struct sample_upload {
    const char *run, *setup, *device, *measured, *keep, *names;
    const char *cases; /* the board's, as JSON */
    int sequence;
    bool complete, excerpt;
};
const char *sample_upload(struct sample_upload upload, const char *students);

/* One student for it, whose kernel passed if `gflops` is not 0. `more` is JSON members, or "". */
const char *sample_student(const char *id, const char *source, double gflops, const char *more);

/* Students s0, s1 and so on, who all have this source. Their speeds rise by `step`. */
struct sample_class {
    int size;
    const char *source;
    double gflops, step;
    const char *more; /* or NULL */
};
const char *sample_class(struct sample_class students);

/* Uploads a list of students, and must succeed. */
#define server_upload(server, upload, ...) \
    server_upload_body(server, sample_upload(upload, test_keep(g_strjoin(",", __VA_ARGS__, NULL))))
void server_upload_body(const struct server *server, const char *body);

/* A socket that is bound to a free port of loopback, and not listening yet. */
int socket_reserve(int *port);

/* Connects to a port of loopback and sends `text`. */
int socket_open(int port, const char *text);

/* Reads up to and including `end`, or until the peer closes if `end` is NULL. */
const char *socket_read(int socket, const char *end);

#define assert_status(call, code)                                                            \
    do {                                                                                     \
        struct answer got = (call);                                                          \
        ck_assert_msg(got.status == (code), "HTTP %ld, not %d: %.1500s", got.status, (code), \
                      got.body);                                                             \
    } while (0)

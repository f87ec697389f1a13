/* A queue on the real server, as a student and a worker reach it over HTTP. */
#pragma once

#include "tests/support/web.h"

/* Starts a server whose port is kept for it, so that server_revive can bring it back there. */
struct server server_start_lasting(const char *lease_seconds);
void server_revive(struct server *server, const char *lease_seconds);

/* Opens a queue as staff do, in the scratch folder's run/. `ids` are the roster's lines. */
void queue_open_run(const struct server *server, const char *assignment, const char *ids);

/* Starts `program` as a worker of that run, with `jobs` slots. */
GPid work_command_start(const struct server *server, const char *program, const char *jobs,
                        const char *log);

/* A student's whole private link, and the header that sends its secret. */
const char *student_link(const struct server *server, const char *id);
const char *student_header(const struct server *server, const char *id);

/* Makes a worker's token, and returns it. */
const char *worker_token(const struct server *server, const char *name);

/* Calls BOARD_API "/" `route` as that student: a POST if there is a body. */
struct answer student_call(const struct server *server, const char *id, const char *route,
                           const char *body);

/* The body for one file, named my.cl, whose text needs no escaping. */
const char *submission_body(const char *text);

/* These must succeed. Each gives the server's view of the job. */
const cJSON *student_submit(const struct server *server, const char *id, const char *text);
const cJSON *student_job(const struct server *server, const char *id, const cJSON *job);

/* Waits until the job is in this state. */
const cJSON *student_await(const struct server *server, const char *id, const cJSON *job,
                           const char *state);

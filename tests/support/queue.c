#include "tests/support/queue.h"

#include "harness/base/file.h"

#include <signal.h>
#include <string.h>

#define AWAIT_SECONDS 60

void server_revive(struct server *server, const char *lease_seconds)
{
    const char *address = test_format("127.0.0.1:%d", server->port);
    server->pid =
        background_start((const char *const[]){GRADER, "serve", "--db", server->database,
                                               "--listen", address, "--lease", lease_seconds, NULL},
                         server->log);
    server->url = log_await(server->log, "Listening on ");
}

struct server server_start_lasting(const char *lease_seconds)
{
    struct server server = server_start(NULL);
    background_stop(server.pid, SIGTERM);
    socket_reserve(&server.port);
    server_revive(&server, lease_seconds);
    return server;
}

void queue_open_run(const struct server *server, const char *assignment, const char *ids)
{
    const char *run = scratch_path("run");
    struct finished opened =
        test_run(GRADER, "grade", "--out", run, "--assignment", scratch_write("a.json", assignment),
                 "--roster", scratch_write("roster.csv", test_format("id\n%s\n", ids)));
    assert_exit(opened, 0);
    struct finished uploaded = test_run(GRADER, "upload", run, "--server", server->url);
    assert_exit(uploaded, 0);
}

GPid work_command_start(const struct server *server, const char *program, const char *jobs,
                        const char *log)
{
    const char *token = scratch_path("worker.token");
    if (!path_is_file(token))
        scratch_write("worker.token", worker_token(server, "gpu"));
    return background_start((const char *const[]){program, "work", scratch_path("run"), "--server",
                                                  server->url, "--token-file", token, "--jobs",
                                                  jobs, "--device", "cpu", "--unconfined", NULL},
                            log);
}

const char *student_link(const struct server *server, const char *id)
{
    return test_format("%s/%s", server->url, json_text_at(server_link(server, id), "path"));
}

const char *student_header(const struct server *server, const char *id)
{
    return test_format("Authorization: Bearer %s", strchr(student_link(server, id), '#') + 1);
}

const char *worker_token(const struct server *server, const char *name)
{
    struct finished added =
        test_run(GRADER, "token", "add", name, "--db", server->database, "--role", "worker");
    assert_exit(added, 0);
    return g_strchomp(test_keep(g_strdup(added.out)));
}

struct answer student_call(const struct server *server, const char *id, const char *route,
                           const char *body)
{
    return http_send(body ? "POST" : "GET", test_format("%s" BOARD_API "/%s", server->url, route),
                     student_header(server, id), body);
}

const char *submission_body(const char *text)
{
    return test_format("{\"format\": \"gemmgrade-submission/1\","
                       " \"files\": [{\"name\": \"my.cl\", \"text\": \"%s\"}]}",
                       text);
}

static const cJSON *answer_json(struct answer answer)
{
    assert_status(answer, 200);
    return test_json(answer.body);
}

const cJSON *student_submit(const struct server *server, const char *id, const char *text)
{
    return answer_json(student_call(server, id, "jobs", submission_body(text)));
}

const cJSON *student_job(const struct server *server, const char *id, const cJSON *job)
{
    const char *route = test_format("jobs/%s", json_text_at(job, "job"));
    return answer_json(student_call(server, id, route, NULL));
}

const cJSON *student_await(const struct server *server, const char *id, const cJSON *job,
                           const char *state)
{
    gint64 end = g_get_monotonic_time() + AWAIT_SECONDS * G_TIME_SPAN_SECOND;
    while (strcmp(json_text_at(job = student_job(server, id, job), "state"), state) != 0) {
        ck_assert_msg(g_get_monotonic_time() < end, "the job of %s is still %s, not %s", id,
                      json_text_at(job, "state"), state);
        g_usleep(50 * G_TIME_SPAN_MILLISECOND);
    }
    return job;
}

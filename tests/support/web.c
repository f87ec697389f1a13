#include "tests/support/web.h"

#include "harness/base/file.h"
#include "harness/base/process.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define PATIENCE_SECONDS 120

GPid background_start(const char *const *words, const char *log)
{
    GPid pid = 0;
    int output = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    ck_assert_int_ge(output, 0);
    ck_assert_msg(g_spawn_async_with_fds(NULL, (char **)words, NULL,
                                         G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                                         NULL, &pid, -1, output, output, NULL),
                  "cannot run %s; \"make deps check\" installs what the tests need", words[0]);
    close(output);
    return pid;
}

const char *log_await(const char *log, const char *part)
{
    for (double deadline = clock_seconds() + PATIENCE_SECONDS;; g_usleep(10000)) {
        const char *text = test_read(log);
        const char *found = strstr(text, part);
        if (found && strchr(found, '\n'))
            return test_keep(g_strndup(found + strlen(part), strcspn(found + strlen(part), "\n")));
        ck_assert_msg(clock_seconds() < deadline, "no \"%s\" in:\n%.3000s", part, text);
    }
}

int background_stop(GPid pid, int signal_number)
{
    int status = 0;
    ck_assert(kill(pid, signal_number) == 0 && waitpid(pid, &status, 0) == pid);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void server_resume(struct server *server, const char *const *flags)
{
    const char *words[16] = {(GRADER),         "serve",    "--db",
                             server->database, "--listen", "127.0.0.1:0"};
    for (size_t i = 0; flags && flags[i]; i++)
        words[6 + i] = flags[i];
    server->log = scratch_path("server.log");
    server->pid = background_start(words, server->log);
    server->url = log_await(server->log, "Listening on ");
    server->port = (int)strtol(strrchr(server->url, ':') + 1, NULL, 10);
}

struct server server_start(const char *const *flags)
{
    struct server server = {.database = scratch_path("board.db")};
    struct finished added = test_run((GRADER), "token", "add", "ta", "--db", server.database);
    assert_exit(added, 0);
    server.token = test_keep(g_strchomp(g_strdup(added.out)));
    g_setenv("GEMMGRADE_TOKEN", server.token, TRUE);
    server_resume(&server, flags);
    return server;
}

static size_t text_collect(char *bytes, size_t size, size_t count, void *text)
{
    g_string_append_len(text, bytes, (gssize)(size * count));
    return size * count;
}

struct answer http_send(const char *method, const char *url, const char *header, const char *body)
{
    GString *headers = g_string_new("");
    GString *text = g_string_new("");
    struct curl_slist *lines = header ? curl_slist_append(NULL, header) : NULL;
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, lines);
    if (body)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, text_collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, text);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, headers);
    long status = 0;
    if (curl_easy_perform(curl) == CURLE_OK)
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_cleanup(curl);
    curl_slist_free_all(lines);
    return (struct answer){status, test_keep(g_string_free(headers, FALSE)),
                           test_keep(g_string_free(text, FALSE))};
}

static struct answer server_send(const struct server *server, const char *action,
                                 const char *bearer, const char *body)
{
    return http_send(body ? "POST" : "GET", test_format("%s" BOARD_API "/%s", server->url, action),
                     test_format("Authorization: Bearer %s", bearer), body);
}

struct answer server_get(const struct server *server, const char *path)
{
    return http_send("GET", test_format("%s%s", server->url, path), NULL, NULL);
}

struct answer server_post(const struct server *server, const char *action, const char *body)
{
    return server_send(server, action, server->token, body);
}

void server_act(const struct server *server, const char *action, const char *id)
{
    assert_status(server_post(server, action, id ? test_format("{\"id\": \"%s\"}", id) : ""), 200);
}

void server_upload_body(const struct server *server, const char *body)
{
    assert_status(server_post(server, "results", body), 200);
}

const cJSON *server_board(const struct server *server)
{
    struct answer answer = server_get(server, BOARD_API);
    assert_status(answer, 200);
    return test_json(answer.body);
}

const char *server_standings(const struct server *server)
{
    GString *text = g_string_new("");
    for (const cJSON *entry = json_at(server_board(server), "entries")->child; entry;
         entry = entry->next)
        g_string_append_printf(text, "%s%g %s %g", text->len ? ", " : "",
                               json_number_at(entry, "rank"), json_text_at(entry, "name"),
                               json_number_at(entry, "gflops"));
    return test_keep(g_string_free(text, FALSE));
}

const cJSON *server_link(const struct server *server, const char *id)
{
    const cJSON *answer = test_json(server_send(server, "links", server->token, NULL).body);
    const cJSON *link = json_at(answer, "links")->child;
    while (link && strcmp(json_text_at(link, "id"), id) != 0)
        link = link->next;
    ck_assert_msg(link, "%s has no link", id);
    return link;
}

struct answer server_private(const struct server *server, const cJSON *link)
{
    return server_send(server, "me", strchr(json_text_at(link, "path"), '#') + 1, NULL);
}

static const char *text_or(const char *text, const char *otherwise)
{
    return text ? text : otherwise;
}

const char *sample_upload(struct sample_upload upload, const char *students)
{
    return test_format(
        "{\"format\": \"gemmgrade-upload/1\", \"run\": \"%s\", \"sequence\": %d,"
        " \"setup\": \"%s\", \"names\": \"%s\", \"board\": {\"title\": \"Fast products\","
        " \"device\": \"%s\", \"measured\": \"%s\", \"keep\": \"%s\", \"baseline_gflops\": 200,"
        " \"cases\": %s, \"rungs\": ["
        "  {\"name\": \"01\", \"title\": \"Naive\", \"idea\": \"Be right.\", \"gflops\": 5},"
        "  {\"name\": \"02\", \"title\": \"Tiles\", \"idea\": \"Share loads.\", \"gflops\": 25}]},"
        " \"complete\": %s, \"excerpt\": %s, \"students\": [%s]}",
        text_or(upload.run, "first"), MAX(upload.sequence, 1), text_or(upload.setup, "usual"),
        text_or(upload.names, "id"), text_or(upload.device, "Test GPU"),
        text_or(upload.measured, "2030-03-01T12:00:00Z"), text_or(upload.keep, "latest"),
        text_or(upload.cases, "[{\"name\": \"square\", \"shape\": \"64x64x64\"},"
                              " {\"name\": \"skinny\", \"shape\": \"512x8x64\"}]"),
        upload.complete ? "true" : "false", upload.excerpt ? "true" : "false", students);
}

const char *sample_student(const char *id, const char *source, double gflops, const char *more)
{
    const char *outcome =
        gflops == 0 ? "\"verdict\": \"wrong-answer\", \"score\": 31.25"
                    : test_format("\"verdict\": \"passed\", \"score\": 87.75, \"gflops\": %g,"
                                  " \"gflops_low\": %g, \"gflops_high\": %g,"
                                  " \"cases\": {\"square\": %g, \"skinny\": %g}",
                                  gflops, gflops * 0.99, gflops * 1.01, gflops * 2, 600 / gflops);
    return test_format("{\"id\": \"%s\", \"source\": \"%s\", \"maximum\": 100, %s%s%s}", id, source,
                       outcome, *more ? ", " : "", more);
}

const char *sample_class(struct sample_class students)
{
    GString *text = g_string_new("");
    for (int i = 0; i < students.size; i++)
        g_string_append_printf(text, "%s%s", i ? "," : "",
                               sample_student(test_format("s%d", i), students.source,
                                              students.gflops + i * students.step,
                                              text_or(students.more, "")));
    return test_keep(g_string_free(text, FALSE));
}

static struct sockaddr_in loopback_at(int port)
{
    return (struct sockaddr_in){AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}};
}

int socket_reserve(int *port)
{
    struct sockaddr_in address = loopback_at(0);
    socklen_t size = sizeof address;
    int yes = 1;
    int reserved = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert(setsockopt(reserved, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
              bind(reserved, (struct sockaddr *)&address, size) == 0 &&
              getsockname(reserved, (struct sockaddr *)&address, &size) == 0);
    *port = ntohs(address.sin_port);
    return reserved;
}

int socket_open(int port, const char *text)
{
    struct sockaddr_in address = loopback_at(port);
    int opened = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert(connect(opened, (struct sockaddr *)&address, sizeof address) == 0 &&
              descriptor_write(opened, text, strlen(text)));
    return opened;
}

const char *socket_read(int socket, const char *end)
{
    GString *text = g_string_new("");
    char next;
    while (!(end && g_str_has_suffix(text->str, end)) && read(socket, &next, 1) == 1)
        g_string_append_c(text, next);
    return test_keep(g_string_free(text, FALSE));
}

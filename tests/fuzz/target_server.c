/* A whole request, from its path through the database to the answer. */
#include "grader/server/http/routes.h"
#include "tests/fuzz/targets.h"

#include <string.h>

static const char first_upload[] =
    "{\"format\": \"gemmgrade-upload/1\", \"run\": \"r\", \"sequence\": 1, \"setup\": \"s\","
    " \"board\": {\"device\": \"d\", \"measured\": \"\","
    " \"submit\": {\"per_hour\": 9, \"hands_in\": true}},"
    " \"students\": [{\"id\": \"a\", \"source\": \"x\", \"verdict\": \"passed\", \"gflops\": 1}]}";

static struct service *service;
static struct short_text token;

/* Whatever is asked, the server must not fail by itself. */
static unsigned request_send(struct request request, const char *body)
{
    struct reply reply;
    request.declared_length = strlen(body);
    request.lease.seconds = 60;
    if (request_admit(service, &request, &reply)) {
        buffer_add(&request.body, body);
        reply = request_answer(service, &request);
    }
    fuzz_require(reply.status < 500 && reply.document.bytes);
    g_bytes_unref(reply.document.bytes);
    buffer_free(&request.body);
    return reply.status;
}

/* Makes the board anew, so that no input depends on an earlier one. Returns its student's link. */
static char *board_reset(void)
{
    struct error error;
    if (!service)
        fuzz_require((service = service_open(fuzz_file(&(struct buffer){0}, "board.db"), &error)) &&
                     token_add(service_write(service), "ta", TOKEN_STAFF, &token, &error) &&
                     service_write_end(service, NULL, &error));
    struct database *database = service_write(service);
    fuzz_require(sql_run(database, "PRAGMA synchronous = OFF", NULL, &error) &&
                 sql_run(database, "DELETE FROM boards", NULL, &error) &&
                 service_write_end(service, NULL, &error));
    fuzz_require(request_send((struct request){"POST", "/api/v1/boards/b/results", token.text},
                              first_upload) == 200);
    g_autoptr(cJSON) row = NULL;
    fuzz_require(sql_row(service_read(service), "SELECT link FROM students", NULL, &row, &error));
    service_read_end(service);
    return g_strdup(json_member_text(row, "link"));
}

/* Each line is a request: "student" or "staff", a method, a path and perhaps a body. */
bool fuzz_requests(const struct buffer *input)
{
    g_autofree char *link = board_reset();
    g_auto(GStrv) lines = g_strsplit(input->data, "\n", 8);
    bool all_taken = true;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", 4);
        if (g_strv_length(words) < 3)
            continue;
        const char *bearer = strcmp(words[0], "student") == 0 ? link : token.text;
        all_taken &= request_send((struct request){words[1], words[2], bearer},
                                  words[3] ? words[3] : "") == 200;
    }
    return all_taken;
}

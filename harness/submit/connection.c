#include "harness/submit/connection.h"

#include "harness/base/process.h"
#include "harness/base/text.h"
#include "harness/base/version.h"

#include <stdio.h>
#include <unistd.h>

#define ANSWER_LARGEST (8 * MIB)
#define SILENCE_SECONDS 30L

#define SET(option, value) \
    (connection->curl.easy_setopt(connection->handle, LIBCURL_##option, value) == 0)

static size_t answer_append(char *bytes, size_t size, size_t count, void *answer)
{
    buffer_append(answer, bytes, size * count);
    return ((struct buffer *)answer)->truncated ? 0 : size * count;
}

static bool headers_set(struct connection *connection)
{
    char authorization[LINK_SIZE];
    text_format(authorization, sizeof authorization, "Authorization: Bearer %s",
                connection->link->secret);
    return (connection->headers = connection->curl.slist_append(NULL, authorization)) &&
           connection->curl.slist_append(connection->headers, "Content-Type: application/json") &&
           SET(HTTPHEADER, connection->headers);
}

/* libcurl verifies TLS and follows no redirect unless it is told otherwise. */
bool connection_open(struct connection *connection, const struct private_link *link,
                     const char *cacert, struct error *error)
{
    *connection = (struct connection){link, .answer = buffer_with_cap(ANSWER_LARGEST)};
    if (!curl_library_load(&connection->curl, error))
        return false;
    return ((connection->handle = connection->curl.easy_init()) && headers_set(connection) &&
            SET(USERAGENT, "gemmgrade/" GEMMGRADE_VERSION) && (!link->loopback || SET(PROXY, "")) &&
            (!cacert || SET(CAINFO, cacert)) && SET(WRITEFUNCTION, answer_append) &&
            SET(WRITEDATA, &connection->answer) && SET(ERRORBUFFER, connection->detail) &&
            SET(CONNECTTIMEOUT, SILENCE_SECONDS) && SET(LOW_SPEED_LIMIT, 1L) &&
            SET(LOW_SPEED_TIME, SILENCE_SECONDS)) ||
           error_system(error, "cannot set up libcurl");
}

void connection_close(struct connection *connection)
{
    if (connection->handle) {
        connection->curl.easy_cleanup(connection->handle);
        connection->curl.slist_free_all(connection->headers);
    }
    buffer_free(&connection->answer);
}

static cJSON *answer_read(struct connection *connection, long status, struct error *error)
{
    cJSON *json = json_parse(buffer_text(&connection->answer), connection->answer.length, error);
    const char *why = json_member_text(json, "error");
    if (status == 200 && cJSON_IsObject(json) && !*why) {
        connection->status = status;
        return json;
    }
    if (*why && status >= 400 && status < 500) {
        connection->status = status;
        error_set(error, status == 413 ? ERROR_SUBMISSION : ERROR_INPUT, "%s", why);
    } else {
        error_set(error, ERROR_SYSTEM, "%s (HTTP %ld)",
                  *why ? why : "the answer is not a gemmgrade server's", status);
    }
    cJSON_Delete(json);
    return NULL;
}

/* `*may_retry` says whether another try may do better. */
static cJSON *call_try(struct connection *connection, bool *may_retry, struct error *error)
{
    buffer_clear(&connection->answer);
    connection->status = 0;
    long status = 0;
    int code = connection->curl.easy_perform(connection->handle);
    if (code == 0)
        code = connection->curl.easy_getinfo(connection->handle, LIBCURL_RESPONSE_CODE, &status);
    *may_retry = code == 0 ? status >= 500 : code != LIBCURL_PEER_FAILED_VERIFICATION;
    if (code == 0)
        return answer_read(connection, status, error);
    error_set(error, ERROR_SYSTEM, "%s",
              connection->detail[0] ? connection->detail : connection->curl.easy_strerror(code));
    return NULL;
}

cJSON *connection_call(struct connection *connection, const char *route, const char *body,
                       struct error *error)
{
    char url[2 * LINK_SIZE];
    text_format(url, sizeof url, "%s/api/v1/boards/%s/%s", connection->link->server,
                connection->link->board, route);
    if (!SET(URL, url) || !(body ? SET(POSTFIELDS, body) : SET(HTTPGET, 1L))) {
        error_set(error, ERROR_SYSTEM, "cannot set up libcurl");
        return NULL;
    }
    double deadline = clock_seconds() + connection->patience_seconds;
    for (int failures = 0;; failures++) {
        bool may_retry;
        cJSON *answer = call_try(connection, &may_retry, error);
        if (answer)
            return answer;
        text_make_safe_line(error->message);
        if (!connection->status)
            error_add_context(error, "%s", connection->link->server);
        if (!may_retry || clock_seconds() >= deadline)
            return NULL;
        if (failures == 0)
            fprintf(stderr, "%s. Trying again.\n", error->message);
        sleep(1);
    }
}

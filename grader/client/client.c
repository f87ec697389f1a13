#include "grader/client/client.h"

#include "grader/api/upload_body.h"
#include "grader/client/failure.h"
#include "harness/base/version.h"

#include <stdio.h>
#include <string.h>

#define ANSWER_LARGEST (16 * MIB)
#define TRY_LONGEST_SECONDS 3600L

struct transfer {
    CURL *curl;
    struct curl_slist *headers;
    struct buffer answer;
    long status;
    char detail[CURL_ERROR_SIZE];
};

static size_t answer_take(char *bytes, size_t size, size_t count, void *answer)
{
    buffer_append(answer, bytes, size * count);
    return buffer_check(answer, &(struct error){0}) ? size * count : 0;
}

static bool header_add(struct transfer *transfer, const char *header)
{
    struct curl_slist *longer = curl_slist_append(transfer->headers, header);
    if (longer)
        transfer->headers = longer;
    return longer != NULL;
}

#define SET(option, value) (curl_easy_setopt(transfer->curl, CURLOPT_##option, value) == CURLE_OK)

/* libcurl verifies TLS and follows no redirect unless it is told otherwise. */
static bool transfer_aim(struct transfer *transfer, const struct client *client,
                         const struct call *call)
{
    g_autofree char *url =
        g_strdup_printf("%s/api/v1/boards/%s/%s", client->url, call->board, call->action);
    g_autofree char *authorization = g_strconcat("Authorization: Bearer ", client->token, NULL);
    return SET(URL, url) && header_add(transfer, authorization) &&
           SET(USERAGENT, "gemmgrade/" GEMMGRADE_VERSION) && SET(SHARE, client->connections) &&
           (!client->loopback || SET(PROXY, "")) &&
           (!client->cacert || SET(CAINFO, client->cacert));
}

/* "Expect" lets the server refuse before the body is sent. */
static bool transfer_load(struct transfer *transfer, const struct buffer *body)
{
    return header_add(transfer, "Content-Type: application/json") &&
           header_add(transfer, "Expect: 100-continue") && SET(POSTFIELDS, buffer_text(body)) &&
           SET(POSTFIELDSIZE_LARGE, (curl_off_t)body->length);
}

static bool transfer_prepare(struct transfer *transfer, const struct client *client,
                             const struct call *call)
{
    return transfer_aim(transfer, client, call) &&
           (!call->body || transfer_load(transfer, call->body)) &&
           SET(HTTPHEADER, transfer->headers) && SET(WRITEFUNCTION, answer_take) &&
           SET(WRITEDATA, &transfer->answer) && SET(ERRORBUFFER, transfer->detail) &&
           SET(CONNECTTIMEOUT, client->timeout_seconds) && SET(LOW_SPEED_LIMIT, 1L) &&
           SET(LOW_SPEED_TIME, client->timeout_seconds) && SET(TIMEOUT, TRY_LONGEST_SECONDS);
}

/* One try. With no `*answer`, the error has the cause. */
static struct failure transfer_try(struct transfer *transfer, cJSON **answer, struct error *error)
{
    buffer_clear(&transfer->answer);
    long status = 0;
    CURLcode code = curl_easy_perform(transfer->curl);
    if (code == CURLE_OK)
        code = curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &status);
    transfer->status = status;
    if (code != CURLE_OK) {
        error_set(error, ERROR_SYSTEM, "%s",
                  transfer->detail[0] ? transfer->detail : curl_easy_strerror(code));
        return failure_of_transport(code);
    }
    g_autoptr(cJSON) json =
        json_parse(buffer_text(&transfer->answer), transfer->answer.length, error);
    const char *why = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(json, "error"));
    if (status == 200 && cJSON_IsObject(json) && !why)
        *answer = g_steal_pointer(&json);
    else
        error_set(error, ERROR_SYSTEM, "%.400s (HTTP %ld)",
                  why ? why : "the answer is not a gemmgrade server's", status);
    return failure_of_status(status);
}

static double transfer_retry_after(const struct transfer *transfer)
{
    curl_off_t seconds = 0;
    CURLcode code = curl_easy_getinfo(transfer->curl, CURLINFO_RETRY_AFTER, &seconds);
    return code == CURLE_OK ? (double)seconds : 0;
}

static cJSON *transfer_persist(struct transfer *transfer, const struct client *client,
                               struct error *error)
{
    for (int failures = 1;; failures++) {
        cJSON *answer = NULL;
        struct failure failure = transfer_try(transfer, &answer, error);
        if (answer)
            return answer;
        text_make_safe_line(error->message);
        if (!failure.passing || failures > client->retries) {
            error_set(error, ERROR_SYSTEM, "%s: %s\n%s", client->url, error->message,
                      failure.advice);
            return NULL;
        }
        double wait = retry_wait(failures, transfer_retry_after(transfer), g_random_double());
        if (wait > RETRY_LONGEST_WAIT) {
            error_set(error, ERROR_SYSTEM, "%s: %s\nIt asks you to try again in %.0f minutes.",
                      client->url, error->message, wait / 60);
            return NULL;
        }
        fprintf(stderr, "%s; trying again in %.1f s\n", error->message, wait);
        g_usleep((gulong)(wait * G_USEC_PER_SEC));
    }
}

cJSON *client_call(const struct client *client, const struct call *call, struct error *error)
{
    if (!board_name_is_valid(call->board)) {
        error_set(error, ERROR_INPUT, "a board's name is up to %d letters, digits, -, _ and .",
                  BOARD_NAME_SIZE - 1);
        return NULL;
    }
    struct transfer transfer = {curl_easy_init(), .answer = buffer_with_cap(ANSWER_LARGEST)};
    cJSON *answer = NULL;
    if (transfer.curl && transfer_prepare(&transfer, client, call))
        answer = transfer_persist(&transfer, client, error);
    else
        error_set(error, ERROR_SYSTEM, "cannot set up libcurl");
    if (call->status)
        *call->status = transfer.status;
    curl_easy_cleanup(transfer.curl);
    curl_slist_free_all(transfer.headers);
    buffer_free(&transfer.answer);
    return answer;
}

cJSON *client_post(const struct client *client, struct call call, const cJSON *json,
                   struct error *error)
{
    struct buffer body = buffer_with_cap(UPLOAD_LARGEST);
    call.body = &body;
    cJSON *answer = json_print(json, &body, error) ? client_call(client, &call, error) : NULL;
    buffer_free(&body);
    return answer;
}

bool client_act(const struct client *client, const char *board, const char *action, const char *id,
                struct error *error)
{
    g_autoptr(cJSON) json = cJSON_CreateObject();
    g_autoptr(cJSON) answer =
        client_post(client, (struct call){board, .action = action},
                    !id || cJSON_AddStringToObject(json, "id", id) ? json : NULL, error);
    return answer != NULL;
}

bool client_keep_connections(struct client *client, struct error *error)
{
    return ((client->connections = curl_share_init()) &&
            curl_share_setopt(client->connections, CURLSHOPT_SHARE, CURL_LOCK_DATA_CONNECT) ==
                CURLSHE_OK) ||
           error_system(error, "cannot set up libcurl");
}

void client_close(struct client *client)
{
    if (client->connections)
        curl_share_cleanup(g_steal_pointer(&client->connections));
}

#include "grader/server/http/reply.h"

#include <stdio.h>

struct reply reply_json(unsigned status, cJSON *json)
{
    struct document document = document_of_json(json);
    return (struct reply){document.bytes ? status : 500, JSON_TYPE, .document = document};
}

struct reply reply_refusal(unsigned status, const char *message)
{
    cJSON *json = cJSON_CreateObject();
    /* A message may quote part of a character. */
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    if (!cJSON_AddStringToObject(json, "error", valid))
        g_clear_pointer(&json, cJSON_Delete);
    return reply_json(status, json);
}

struct reply reply_with_header(struct reply reply, const char *header, const char *value)
{
    reply.header = header;
    text_copy(reply.header_value, sizeof reply.header_value, value);
    return reply;
}

struct reply reply_view(bool ok, cJSON *view, const char *absent, const struct error *error)
{
    if (!ok)
        return reply_failure(error);
    return view ? reply_json(200, view) : reply_refusal(404, absent);
}

struct reply reply_failure(const struct error *error)
{
    if (error->kind == ERROR_INPUT)
        return reply_refusal(400, error->message);
    fprintf(stderr, "%s error: %s\n", timestamp_now().text, error->message);
    return reply_refusal(500, "the server failed; its log says why");
}

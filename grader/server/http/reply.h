/* An answer to a request, before it is put into HTTP. */
#pragma once

#include "grader/api/upload_body.h"
#include "grader/server/board/service.h"

#define JSON_TYPE "application/json"

struct reply {
    unsigned status;
    const char *type;
    struct document document;
    bool routine;       /* a poll that found nothing new, which would only fill the log */
    const char *header; /* one that the status calls for, or NULL */
    char header_value[BOARD_NAME_SIZE + 8];
};

/* Takes `json`. */
struct reply reply_json(unsigned status, cJSON *json);

struct reply reply_refusal(unsigned status, const char *message);

/* For what a view's function gave: its failure, the view, or 404 with the message `absent`. */
struct reply reply_view(bool ok, cJSON *view, const char *absent, const struct error *error);

/* Bad input is explained. The cause of the server's own trouble goes to its log alone. */
struct reply reply_failure(const struct error *error);

struct reply reply_with_header(struct reply reply, const char *header, const char *value);

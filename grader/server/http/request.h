/* A request, and the row of a table of routes that answers it. */
#pragma once

#include "grader/server/db/tokens.h"
#include "grader/server/http/reply.h"
#include "grader/server/queue/queue.h"

#define BOARD_API "/api/v1/boards/*"
#define NO_BOARD "there is no board of that name"
#define NO_LINK "this private link is wrong, or has been revoked"

/* The caller fills the first group, and `body` once the request is admitted. */
struct request {
    const char *method, *path;
    const char *bearer;     /* a token, a private link's secret, or "" */
    size_t declared_length; /* of the body; a body of unknown length counts as 1 */
    bool force;
    struct lease_rule lease;

    const struct route *route;  /* NULL if the path is none of ours */
    char name[BOARD_NAME_SIZE]; /* of the board or the asset */
    char job[BOARD_NAME_SIZE];
    struct token_holder token; /* if the route takes a token */
    struct link_holder holder; /* if the route takes a private link */
    struct buffer body;
};

enum caller {
    CALLER_ANYONE,
    CALLER_STUDENT,
    CALLER_WORKER, /* or staff */
    CALLER_STAFF
};

/* A table of these ends with an empty row. */
struct route {
    const char *method;
    const char *pattern; /* a "*" stands for the request's name, and a second for its job */
    struct reply (*answer)(struct service *service, const struct request *request);
    const char *page;              /* for answer_asset */
    const struct queue_task *task; /* for the queue's answer_task */
    enum caller caller;
    size_t body_most;
    const char *too_large; /* the refusal of a larger body, or NULL for a plain one */
};

/* The server's routes: who may call each, and what it answers. Knows no HTTP library. */
#pragma once

#include "grader/server/http/reply.h"

/* The caller fills the first group, and `body` once the request is admitted. */
struct request {
    const char *method, *path;
    const char *bearer;     /* a staff token, a private link's secret, or "" */
    size_t declared_length; /* of the body; a body of unknown length counts as 1 */
    bool force;

    const struct route *route;   /* NULL if the path is none of ours */
    char name[BOARD_NAME_SIZE];  /* of the board or the asset */
    char staff[BOARD_NAME_SIZE]; /* the token's name, or "" */
    struct buffer body;
};

/* Decides, before any of the body is read, whether to read it. If not, fills `refusal`. */
bool request_admit(struct service *service, struct request *request, struct reply *refusal);

struct reply request_answer(struct service *service, const struct request *request);

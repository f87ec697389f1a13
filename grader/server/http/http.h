/* HTTP, by libmicrohttpd with a thread for each connection: limits, headers and the request log.
 * routes.h decides what to answer. */
#ifndef SERVER_HTTP_HTTP_H
#define SERVER_HTTP_HTTP_H

#include "grader/server/board/service.h"

struct http_limits {
    unsigned connections;
    unsigned idle_seconds;
};

/* Takes the listening socket, and answers on other threads. NULL on failure. */
struct http *http_start(struct service *service, int socket, struct http_limits limits,
                        struct error *error);

/* Takes no more connections, gives the requests in hand a few seconds, and frees everything. */
void http_stop(struct http *http);

#endif

/* HTTP, by libmicrohttpd with a thread for each connection: limits, headers and the request log.
 * routes.h decides what to answer. */
#pragma once

#include "grader/server/board/service.h"

struct http_settings {
    const char *address; /* "HOST:PORT" or "[IPV6]:PORT"; port 0 takes any that is free */
    long connections;
    long idle_seconds;
    long lease_seconds; /* for the queue's workers */
};

/* Listens, and answers on other threads. NULL on failure. */
struct http *http_start(struct service *service, const struct http_settings *settings,
                        struct error *error);

/* Where it listens: the host's address as a URL has it, and the port that it got. */
const char *http_host(const struct http *http);
int http_port(const struct http *http);

/* Takes no more connections, gives the requests in hand a few seconds, and frees everything. */
void http_stop(struct http *http);

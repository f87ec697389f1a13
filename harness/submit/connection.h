/* A student's calls to the course's server. The link's secret goes only to the server that the link
 * names. Every call is safe to repeat, so one that may do better later is tried again. */
#pragma once

#include "harness/submit/curl_library.h"
#include "harness/submit/link.h"

struct connection {
    const struct private_link *link;
    double patience_seconds; /* how long to go on trying a server that does not answer */
    long status;             /* of the last call; 0 unless the queue itself answered it */
    struct curl_library curl;
    void *handle, *headers;
    struct buffer answer;
    char detail[LIBCURL_ERROR_SIZE];
};

/* `cacert` may be NULL. Close the connection whether or not this succeeds. */
bool connection_open(struct connection *connection, const struct private_link *link,
                     const char *cacert, struct error *error);
void connection_close(struct connection *connection);

/* Posts `body` to the board's `route`, or gets the route if that is NULL. Returns the answer, for
 * cJSON_Delete, or NULL. A refusal is ERROR_INPUT, or for its size ERROR_SUBMISSION. */
cJSON *connection_call(struct connection *connection, const char *route, const char *body,
                       struct error *error);

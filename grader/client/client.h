/* Staff's and workers' calls to a server, by libcurl. Every call is safe to repeat, so any that may
 * do better later is retried. The token goes only to the server named, over TLS or loopback. */
#pragma once

#include "grader/base/json_tree.h"
#include "harness/base/command.h"

/* The rows for a command's flags that client_configure reads. */
/* clang-format off */
#define CLIENT_ADDRESS_FLAGS(server_required) \
    {"--server", "URL", "the server, such as https://example.edu/gemm", .required = (server_required)}, \
    {"--token-file", "FILE", .help = "read the token from FILE, not from GEMMGRADE_TOKEN"}, \
    {"--cacert", "FILE", .help = "trust the certificate authority in FILE"}, \
    {"--timeout", "SECONDS", .help = "give up on a try that makes no progress for so long (60)"}
#define CLIENT_FLAGS(server_required) \
    CLIENT_ADDRESS_FLAGS(server_required), \
    {"--retries", "N", .help = "try again up to N times (4)"}
/* clang-format on */

struct client {
    char url[1024]; /* with no slash at the end */
    bool loopback;
    char token[256];
    const char *cacert; /* or NULL */
    long timeout_seconds;
    long retries;
    void *connections; /* libcurl's, once client_keep_connections has been called */
};

/* Refuses, before anything is sent, an address that would expose the token. */
bool client_configure(struct client *client, const struct arguments *arguments,
                      struct error *error);

/* Reads the address alone, by the same rules. */
bool client_read_address(struct client *client, const char *text, struct error *error);

/* Makes calls share a connection, for a program that makes many. Undo it with client_close. */
bool client_keep_connections(struct client *client, struct error *error);
void client_close(struct client *client);

struct call {
    const char *board;
    const char *action;        /* what follows the board's name in the route */
    const struct buffer *body; /* NULL for a GET */
    long *status;              /* gets the last try's, or 0 for no answer; may be NULL */
};

/* The server's answer, for cJSON_Delete, or NULL. The error says what to do. */
cJSON *client_call(const struct client *client, const struct call *call, struct error *error);

/* The same, with `json` as the body. A NULL `json` is reported as lack of memory. */
cJSON *client_post(const struct client *client, struct call call, const cJSON *json,
                   struct error *error);

/* Posts one of staff's actions, such as "hide". `id` is NULL unless it takes a student. */
bool client_act(const struct client *client, const char *board, const char *action, const char *id,
                struct error *error);

/* The socket that the server listens on. */
#ifndef SERVER_HTTP_LISTENER_H
#define SERVER_HTTP_LISTENER_H

#include "harness/base/error.h"

struct listener {
    int socket;
    char url[96]; /* with the port that it got: "http://127.0.0.1:8080" */
    bool loopback;
};

/* `address` is "HOST:PORT" or "[IPV6]:PORT". Port 0 takes any that is free. */
bool listener_open(const char *address, struct listener *listener, struct error *error);

/* Whether `host` is "localhost" or a loopback address, with or without brackets. */
bool host_is_loopback(const char *host);

#endif

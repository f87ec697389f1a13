#include "grader/server/http/listener.h"

#include "harness/base/text.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define HOST_SIZE 256

static void host_unwrap(char out[HOST_SIZE], const char *host, size_t length)
{
    int bracket = length >= 2 && host[0] == '[' && host[length - 1] == ']';
    text_format(out, HOST_SIZE, "%.*s", (int)length - 2 * bracket, host + bracket);
}

bool host_is_loopback(const char *host)
{
    char bare[HOST_SIZE];
    host_unwrap(bare, host, strlen(host));
    struct in_addr four;
    struct in6_addr six;
    return strcasecmp(bare, "localhost") == 0 ||
           (inet_pton(AF_INET, bare, &four) == 1 && ntohl(four.s_addr) >> 24 == 127) ||
           (inet_pton(AF_INET6, bare, &six) == 1 && IN6_IS_ADDR_LOOPBACK(&six));
}

static bool listener_describe(struct listener *listener)
{
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    char host[64];
    char port[8];
    if (getsockname(listener->socket, (struct sockaddr *)&address, &size) != 0 ||
        getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        return false;
    text_format(listener->url, sizeof listener->url,
                address.ss_family == AF_INET6 ? "http://[%s]:%s" : "http://%s:%s", host, port);
    listener->loopback = host_is_loopback(host);
    return true;
}

static bool listener_bind(struct listener *listener, const struct addrinfo *place,
                          const char *address, struct error *error)
{
    int yes = 1;
    listener->socket = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener->socket >= 0 &&
        setsockopt(listener->socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
        bind(listener->socket, place->ai_addr, place->ai_addrlen) == 0 &&
        listen(listener->socket, SOMAXCONN) == 0 && listener_describe(listener))
        return true;
    if (errno == EADDRINUSE)
        error_set(error, ERROR_SYSTEM, "%s is in use; give --listen another port", address);
    else
        error_set_errno(error, "cannot listen on %s", address);
    if (listener->socket >= 0)
        close(listener->socket);
    return false;
}

bool listener_open(const char *address, struct listener *listener, struct error *error)
{
    const char *colon = strrchr(address, ':');
    long port;
    if (!colon || colon == address || !text_to_long(colon + 1, 0, 65535, &port))
        return error_input(error, "--listen needs HOST:PORT, such as 127.0.0.1:8080, not \"%s\"",
                           address);
    char host[HOST_SIZE];
    host_unwrap(host, address, (size_t)(colon - address));
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *places;
    int code = getaddrinfo(host, colon + 1, &hints, &places);
    if (code != 0)
        return error_input(error, "cannot listen on %s: %s", address, gai_strerror(code));
    bool ok = false;
    for (const struct addrinfo *place = places; !ok && place; place = place->ai_next)
        ok = listener_bind(listener, place, address, error);
    freeaddrinfo(places);
    return ok;
}

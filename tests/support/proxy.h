/* A real nginx in front of the server, set up as docs/server.md says. */
#pragma once

#include "tests/support/web.h"

struct proxy {
    const char *http, *https; /* the server's addresses through it, under the sub-path /gemm */
    const char *certificate;  /* self-signed, for 127.0.0.1 */
};

/* `more` is further lines for nginx's server block. It logs to access.log in the scratch folder. */
struct proxy proxy_start(const struct server *server, const char *more);

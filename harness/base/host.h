/* Whether an address stays within this machine, so that plain HTTP exposes nothing. */
#pragma once

#include <stdbool.h>

/* `host` is a name or an address; an IPv6 address has brackets, as in a URL. */
bool host_is_loopback(const char *host);

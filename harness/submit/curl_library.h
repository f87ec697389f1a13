/* The little of libcurl that submitting needs. It is loaded when it is first wanted, so that the
 * harness builds without it, and no process that runs a kernel carries it. */
#pragma once

#include "harness/base/error.h"

/* libcurl never changes these numbers. A test compares them with its header. */
enum {
    LIBCURL_WRITEDATA = 10001,
    LIBCURL_URL = 10002,
    LIBCURL_PROXY = 10004,
    LIBCURL_ERRORBUFFER = 10010,
    LIBCURL_POSTFIELDS = 10015,
    LIBCURL_USERAGENT = 10018,
    LIBCURL_HTTPHEADER = 10023,
    LIBCURL_CAINFO = 10065,
    LIBCURL_WRITEFUNCTION = 20011,
    LIBCURL_LOW_SPEED_LIMIT = 19,
    LIBCURL_LOW_SPEED_TIME = 20,
    LIBCURL_CONNECTTIMEOUT = 78,
    LIBCURL_HTTPGET = 80,
    LIBCURL_RESPONSE_CODE = 0x200002,
    LIBCURL_PEER_FAILED_VERIFICATION = 60,
    LIBCURL_ERROR_SIZE = 256,
};

struct curl_library {
    void *(*easy_init)(void);
    int (*easy_setopt)(void *handle, int option, ...);
    int (*easy_perform)(void *handle);
    int (*easy_getinfo)(void *handle, int what, ...);
    const char *(*easy_strerror)(int code);
    void (*easy_cleanup)(void *handle);
    void *(*slist_append)(void *list, const char *line);
    void (*slist_free_all)(void *list);
};

/* The error says what to install. */
bool curl_library_load(struct curl_library *curl, struct error *error);

/* Turns the bytes of a saved sheet, or of a name in an archive, into text. Neither records its
 * encoding. */
#pragma once

#include "harness/base/error.h"

#include <stddef.h>

#define ENCODING_NAME_SIZE 64

struct decoded {
    char *text; /* UTF-8, to free with g_free; NULL if the bytes do not fit the encoding */
    size_t length;
    const char *encoding;
    bool is_assumed; /* tell the user, with encoding_notice */
};

/* Unicode is read as such. Other bytes are read in `given`, the name from --encoding. If that is
 * NULL or "", they are read as the first release read them: as CP949 if that gives everyday Korean,
 * and otherwise in `western`. */
struct decoded text_from_bytes(const char *bytes, size_t count, const char *given,
                               const char *western);

/* The sentence that tells the user of an assumed encoding. Free it with g_free. */
char *encoding_notice(const char *path, const char *encoding, const char *example);

/* Fails unless this machine knows the encoding. NULL passes. */
bool encoding_check(const char *name, struct error *error);

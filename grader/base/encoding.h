/* Text whose encoding nobody recorded: a saved sheet, or a name in an old zip. */
#ifndef BASE_ENCODING_H
#define BASE_ENCODING_H

#include <stddef.h>

/* "UTF-8" if the bytes are that, "CP949" if they read as everyday Korean, else `western`. */
const char *encoding_guess(const char *bytes, size_t count, const char *western);

#endif

/* Lists of sentences for the user, such as warnings: each a GPtrArray of char * that frees them. */
#pragma once

#include "harness/base/macros.h"

#include <glib.h>

void note_add(GPtrArray *notes, const char *format, ...) PRINTF_LIKE(2);

/* Prints each on standard error, made safe to show. */
void warnings_print(const GPtrArray *warnings);

/* Other programs, run so that they end when this one does, however it ends. */
#pragma once

#include "harness/base/buffer.h"

#include <glib.h>

/* An empty list of a command's words. Add to it with words_add. */
GPtrArray *words_new(void);
void words_add(GPtrArray *words, const char *format, ...) PRINTF_LIKE(2);

struct child_setup {
    char **environment;
    int output; /* the descriptor for its standard output and error */
};

/* Starts a program in a session of its own, so that the terminal's signals come only to us. Linux
 * may share the cores out by sessions, and the program then gets a whole share. The caller reaps
 * it. */
bool child_start(GPtrArray *words, const struct child_setup *setup, GPid *pid, struct error *error);

/* Runs a program to its end. `*status` is its exit code, or 128 + the signal. If `out` is NULL, its
 * standard output goes to our standard error. */
bool child_run(GPtrArray *words, char **out, int *status, struct error *error);

int child_status(int wait_status);

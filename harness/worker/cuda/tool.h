/* Runs a compiler or one of its tools, in the current folder and under this process's confinement.
 */
#pragma once

#include "harness/base/buffer.h"

/* `words` ends with NULL. Appends all that the program prints. One that exits with a failure is
 * ERROR_SUBMISSION; one that cannot be started is the machine's fault. */
bool tool_run(const char *const *words, struct buffer *output, struct error *error);

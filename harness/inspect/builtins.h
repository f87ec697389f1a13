/* The built-in functions that real devices have and Oclgrind lacks, written in what it has. */
#ifndef INSPECT_BUILTINS_H
#define INSPECT_BUILTINS_H

#include "harness/source/code.h"

/* Appends the OpenCL C for those that the code uses. */
void builtins_write(const struct code *code, struct buffer *out);

#endif

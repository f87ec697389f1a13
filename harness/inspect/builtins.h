/* The built-in functions that real devices have and Oclgrind lacks, written in what it has. */
#pragma once

#include "harness/source/code.h"

/* Appends the OpenCL C for those that the code uses. */
void builtins_write(const struct code *code, struct buffer *out);

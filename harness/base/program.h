/* Parses a command line: commands, flags, --help, --version, and suggestions for a typing slip. */
#ifndef BASE_PROGRAM_H
#define BASE_PROGRAM_H

#include "harness/base/command.h"

/* Runs the command that `argv` names, and returns the exit code. */
int program_run(const struct program *program, int argc, char **argv);

#endif

/* Parses a command line: commands, flags, --help, --version, and suggestions for a typing slip. */
#pragma once

#include "harness/base/command.h"

/* Runs the command that `argv` names, and returns the exit code. */
int program_run(const struct program *program, int argc, char **argv);

/* The text of --help, laid out so that help2man can make a manual page of it. */
#pragma once

#include "harness/base/command.h"

void help_for_program(const struct program *program, struct buffer *out);
void help_for_command(const struct program *program, const struct command *command,
                      struct buffer *out);

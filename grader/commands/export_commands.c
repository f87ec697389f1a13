#include "grader/commands/commands.h"

const struct command *const export_commands[] = {NULL};

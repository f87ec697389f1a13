#include "grader/commands/commands.h"

const struct command *const server_commands[] = {NULL};

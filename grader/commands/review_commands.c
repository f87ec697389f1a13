#include "grader/commands/commands.h"

const struct command *const review_commands[] = {NULL};

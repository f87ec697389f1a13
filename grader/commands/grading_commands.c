#include "grader/commands/commands.h"

const struct command *const grading_commands[] = {NULL};

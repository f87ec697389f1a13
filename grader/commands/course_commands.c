#include "grader/commands/commands.h"

const struct command *const course_commands[] = {NULL};

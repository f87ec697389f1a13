#include "grader/commands/review_commands.h"

#include "grader/commands/commands.h"

const struct command *const review_commands[] = {&report_command, &similar_command, NULL};

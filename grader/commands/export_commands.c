#include "grader/commands/commands.h"

extern const struct command export_command, feedback_command;

const struct command *const export_commands[] = {&export_command, &feedback_command, NULL};

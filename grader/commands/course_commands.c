#include "grader/commands/course_commands.h"

#include "grader/commands/commands.h"

const struct command *const course_commands[] = {&init_command, &handout_command, NULL};

#include "grader/commands/course_commands.h"

#include "grader/commands/commands.h"
#include "grader/commands/grading.h"

const struct command *const course_commands[] = {&init_command, &calibrate_command,
                                                 &handout_command, NULL};

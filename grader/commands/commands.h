/* The grader's commands, in the groups that --help shows. Each list ends with NULL. */
#ifndef COMMANDS_COMMANDS_H
#define COMMANDS_COMMANDS_H

#include "harness/base/command.h"

extern const struct command *const course_commands[];
extern const struct command *const grading_commands[];
extern const struct command *const export_commands[];
extern const struct command *const review_commands[];
extern const struct command *const server_commands[];

#endif

/* The commands that set up a course. */
#ifndef COMMANDS_COURSE_COMMANDS_H
#define COMMANDS_COURSE_COMMANDS_H

#include "harness/base/command.h"

extern const struct command init_command;
extern const struct command handout_command;

#endif

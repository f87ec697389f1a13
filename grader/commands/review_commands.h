/* The commands that review a graded class. */
#ifndef COMMANDS_REVIEW_COMMANDS_H
#define COMMANDS_REVIEW_COMMANDS_H

#include "harness/base/command.h"

extern const struct command report_command;
extern const struct command similar_command;

#endif

/* The commands of gemm-harness. */
#ifndef COMMANDS_H
#define COMMANDS_H

#include "harness/base/command.h"

extern const struct command test_command, profile_command, submit_command, devices_command,
    doctor_command;

#endif

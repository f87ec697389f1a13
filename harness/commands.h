/* The commands of gemm-harness. */
#pragma once

#include "harness/base/command.h"

extern const struct command test_command, profile_command, submit_command, devices_command,
    doctor_command;

/* The commands of gemm-harness. */
#pragma once

#include "harness/base/command.h"

extern const struct command test_command, devices_command, doctor_command;

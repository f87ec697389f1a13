/* The commands that measure and score, and what they share. */
#pragma once

#include "grader/measure/machine.h"
#include "harness/base/command.h"

extern const struct command grade_command, regrade_command, attach_command, choose_command,
    rank_command, show_command, calibrate_command, slurm_task_command;

#define LISTING_LONGEST (256 * MIB)

/* clang-format off */
#define DEVICE_FLAG \
    {"--device", "D", .help = "gpu, cpu, an index or part of a name; default: the first GPU, else the CPU"}
#define MACHINE_FLAGS \
    DEVICE_FLAG, \
    {"--jobs", "N", .help = "kernels to work on at once; default: about one for each core"}, \
    {"--no-inspect", .help = "do without Oclgrind, so that races and stray reads may pass"}, \
    {"--unconfined", .help = "carry on where students' code cannot be confined"}
/* clang-format on */

bool machine_flags_read(const struct arguments *arguments, struct machine_request *request,
                        struct error *error);

/* Prints the buffer if `ok`, and frees it. */
bool listing_finish(bool ok, struct buffer *out, struct error *error);

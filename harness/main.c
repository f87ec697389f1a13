/* gemm-harness: one kernel in, one result out. */
#include "harness/base/command.h"

static const struct command *const commands[] = {NULL};
static const struct command_group groups[] = {{"Commands", commands}, {0}};

static const struct program harness = {
    .name = "gemm-harness",
    .summary = "Checks and times one OpenCL matrix multiplication kernel.",
    .groups = groups,
    .closing = "",
};

int main(int argc, char **argv)
{
    return program_run(&harness, argc, argv);
}

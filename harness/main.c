/* gemm-harness: one kernel in, one result out. supervisor/supervisor.h explains how. */
#include "harness/base/program.h"
#include "harness/commands.h"
#include "harness/worker/serve.h"

static bool worker_run(const struct arguments *arguments, struct error *error)
{
    (void)arguments;
    return worker_serve(error);
}

static const struct command worker_command = {.name = "worker", .run = worker_run};

static const struct command *const commands[] = {&test_command,
                                                 &profile_command,
                                                 &submit_command,
                                                 &devices_command,
                                                 &doctor_command,
                                                 &worker_command,
                                                 NULL};
static const struct command_group groups[] = {{"Commands", commands}, {0}};

static const struct program harness = {
    .name = "gemm-harness",
    .summary = "Checks and times one matrix multiplication kernel, in OpenCL or CUDA.",
    .groups = groups,
    .closing = "Examples:\n"
               "  gemm-harness test submissions/mine\n"
               "  gemm-harness test submissions/mine --device gpu --shape 67x45x29\n"
               "\n"
               "Exit status:\n"
               "  0  every case passed\n"
               "  1  the submission is at fault\n"
               "  2  bad usage, or a bad assignment file\n"
               "  3  the machine is at fault; nothing is scored\n",
};

int main(int argc, char **argv)
{
    return program_run(&harness, argc, argv);
}

/* gemm-grader: many submissions in, grades out. */
#include "grader/commands/commands.h"
#include "harness/base/program.h"

#include <sodium.h>
#include <stdio.h>

static const struct command_group groups[] = {
    {"Set up a course", course_commands},
    {"Grade a class", grading_commands},
    {"Hand grades back", export_commands},
    {"Review a class", review_commands},
    {"Run a leaderboard", server_commands},
    {"Run a queue", queue_commands},
    {0},
};

static const struct program grader = {
    .name = "gemm-grader",
    .summary =
        "Grades a class's OpenCL or CUDA matrix multiplications, and publishes a leaderboard.",
    .groups = groups,
    .closing = "Examples:\n"
               "  gemm-grader grade submissions.zip --out run\n"
               "  gemm-grader rank run\n"
               "  gemm-grader export run --format csv > grades.csv\n"
               "\n"
               "Exit status:\n"
               "  0  done; every submission has a verdict, good or bad\n"
               "  2  bad usage, or an unusable input file\n"
               "  3  the machine is at fault for at least one submission, or the upload failed\n",
};

int main(int argc, char **argv)
{
    if (sodium_init() < 0) {
        fputs("gemm-grader: cannot start libsodium\n", stderr);
        return ERROR_SYSTEM;
    }
    return program_run(&grader, argc, argv);
}

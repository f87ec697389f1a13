/* gemm-bench: what `make bench` and `make tune` run. */
#include "harness/base/program.h"
#include "reference/bench/commands.h"

/* clang-format off */
#define SETUP_FLAGS                                                                        \
    {"--harness", "F", "the gemm-harness program", .required = true},                      \
    {"--out", "FOLDER", "where to write", .required = true},                               \
    {"--device", "D", "gpu, cpu, an index or part of a name", .required = false},          \
    {"--assignment", "F", "take the timed shapes and limits from this", .required = false}, \
    {"--shape", "MxNxK", "time this shape instead", .repeats = true}
/* clang-format on */

static const struct flag compare_flags[] = {
    SETUP_FLAGS,
    {"--only", "WORDS", "only rows named like one of these, joined by commas", .required = false},
    {"--rounds", "N", "turns for the baseline and the vendor's library", .required = false},
    {0},
};

static const struct flag tune_flags[] = {
    SETUP_FLAGS,
    {"--kernel", "PATH", "tune this instead of the device's baseline", .required = false},
    {0},
};

static const struct command compare = {
    .name = "compare",
    .summary = "Time the ladder and the baseline beside CLBlast, OpenBLAS and cuBLAS",
    .flags = compare_flags,
    .examples = "make bench DEVICE=gpu\n",
    .run = compare_run,
};

static const struct command tune = {
    .name = "tune",
    .summary = "Find the fastest setting of a kernel's parameters",
    .flags = tune_flags,
    .examples = "make tune DEVICE=gpu\n",
    .run = tune_run,
};

static const struct command *const commands[] = {&compare, &tune, NULL};
static const struct command_group groups[] = {{"Commands", commands}, {0}};

static const struct program bench = {
    .name = "gemm-bench",
    .summary = "Measures and tunes the reference kernels.",
    .groups = groups,
    .closing = "Exit codes: 0 done, 1 a result did not pass, 2 bad usage, 3 the machine's fault.\n",
};

int main(int argc, char **argv)
{
    return program_run(&bench, argc, argv);
}

#include "grader/commands/grading.h"
#include "grader/score/standings.h"

static bool rank_run(const struct arguments *arguments, struct error *error)
{
    struct gradebook *book = gradebook_open(arguments->operands[0], error);
    if (!book)
        return false;
    struct buffer out = buffer_with_cap(LISTING_LONGEST);
    bool ok = true;
    if (argument_value(arguments, "--json"))
        ok = standings_write_json(book, &out, error);
    else
        standings_write(book, &out);
    gradebook_free(book);
    return listing_finish(ok, &out, error);
}

const struct command rank_command = {
    .name = "rank",
    .operands = "RUN",
    .summary = "List the class, best first",
    .details = "A kernel is ranked if it passes every case. Speeds that measurement cannot tell\n"
               "apart share a rank, and a team has one rank. Scores follow the rules that the run\n"
               "folder holds now.\n",
    .flags = (const struct flag[]){{"--json", .help = "print JSON"}, {0}},
    .examples = "gemm-grader rank run\n"
                "gemm-grader rank run --json\n",
    .run = rank_run,
};

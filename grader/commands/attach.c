/* attach and choose, which change what is graded for one student and then measure it. */
#include "grader/admit/amend.h"
#include "grader/commands/grading.h"
#include "grader/dispatch/missing.h"
#include "grader/score/changes.h"

#include <limits.h>

typedef bool amend_function(const struct amendment *amendment, struct error *error);

/* Edits the manifest of a book of its own. */
static bool amendment_record(const struct store *store, const struct arguments *arguments,
                             amend_function *amend, long number, struct error *error)
{
    struct gradebook *book = gradebook_load(store->folder, error);
    struct amendment amendment = {
        .store = store,
        .book = book,
        .grade = book ? gradebook_require(book, arguments->operands[1], error) : NULL,
        .reason = argument_value(arguments, "--reason"),
        .paths = arguments->operands + 2,
        .path_count = (size_t)arguments->operand_count - 2,
        .number = (size_t)number};
    bool ok = amendment.grade && amend(&amendment, error);
    gradebook_free(book);
    return ok;
}

static bool amendment_measure(struct store *store, const struct machine_request *request,
                              struct error *error)
{
    struct grading_machine machine;
    return (measure_find_machine(store, request, false, &machine, error) ||
            error_context(error, "the change is recorded, and \"gemm-grader grade\" will measure "
                                 "it, but not here")) &&
           measure_missing(store, &machine, error);
}

static bool changes_print(const struct gradebook *before, struct error *error)
{
    struct gradebook *after = gradebook_open(before->store.folder, error);
    if (!after)
        return false;
    struct buffer out = buffer_with_cap(LISTING_LONGEST);
    g_autoptr(GHashTable) scores = score_list_of(before);
    bool ok = changes_announce(scores, after, CHANGES_OF_ANY, &out, error);
    ok = listing_finish(ok, &out, error) && gradebook_check_whole(after, error);
    gradebook_free(after);
    return ok;
}

static bool amendment_carry_out(const struct arguments *arguments, amend_function *amend,
                                long number, struct error *error)
{
    struct machine_request request;
    struct store store;
    if (!machine_flags_read(arguments, &request, error) ||
        !store_open(&store, arguments->operands[0], STORE_WRITE, error))
        return false;
    struct gradebook *before = gradebook_load(store.folder, error);
    bool ok = before && amendment_record(&store, arguments, amend, number, error) &&
              amendment_measure(&store, &request, error) && changes_print(before, error);
    gradebook_free(before);
    store_close(&store);
    return ok;
}

static bool attach_run(const struct arguments *arguments, struct error *error)
{
    if ((arguments->operand_count > 2) == (argument_value(arguments, "--remove") != NULL))
        return error_input(error, "attach needs either FILE, the launch.h, or --remove");
    return amendment_carry_out(arguments, amend_attach, 0, error);
}

const struct command attach_command = {
    .name = "attach",
    .operands = "RUN ID [FILE]",
    .summary = "Give a submission a launch.h, and measure it with that",
    .details =
        "For a kernel whose launch was not declared and could not be inferred. FILE takes the\n"
        "place of any launch.h of the student's. The submission keeps its time, and the run\n"
        "records the change. It lasts until the student hands in different files.\n",
    .flags =
        (const struct flag[]){
            {"--reason", "TEXT", .help = "why, for the record"},
            {"--remove", .help = "go back to the files as they were handed in"},
            MACHINE_FLAGS,
            {0},
        },
    .examples = "gemm-grader attach run s1042 launch.h --reason 'launch taken from their report'\n"
                "gemm-grader attach run s1042 --remove\n",
    .run = attach_run,
};

static bool attempts_print(const struct arguments *arguments, struct error *error)
{
    struct gradebook *book = gradebook_open(arguments->operands[0], error);
    const struct grade *grade =
        book ? gradebook_require(book, arguments->operands[1], error) : NULL;
    struct buffer out = buffer_with_cap(LISTING_LONGEST);
    if (grade)
        attempts_write(book, grade, &out);
    bool ok = listing_finish(grade != NULL, &out, error);
    gradebook_free(book);
    return ok;
}

static bool choose_run(const struct arguments *arguments, struct error *error)
{
    long chosen = 0;
    long withdrawn = 0;
    if (!argument_number(arguments, "--attempt", 1, INT_MAX, &chosen, error) ||
        !argument_number(arguments, "--withdraw", 1, INT_MAX, &withdrawn, error))
        return false;
    const char *reason = argument_value(arguments, "--reason");
    bool chooses = chosen > 0 || arguments->operand_count > 2;
    bool removes = argument_value(arguments, "--remove") != NULL;
    int actions = chooses + removes + (withdrawn > 0);
    if (actions == 0 && !reason)
        return attempts_print(arguments, error);
    if (actions != 1)
        return error_input(error,
                           "choose needs just one of: --attempt or FILE, --withdraw, --remove");
    if (removes)
        return amendment_carry_out(arguments, amend_undo, 0, error);
    if (!reason || !*reason)
        return error_input(error, "choose needs --reason TEXT, which the run records");
    return chooses ? amendment_carry_out(arguments, amend_choose, chosen, error)
                   : amendment_carry_out(arguments, amend_withdraw, withdrawn, error);
}

const struct command choose_command = {
    .name = "choose",
    .operands = "RUN ID [FILE...]",
    .summary = "List a student's attempts, or say which attempt or file is graded",
    .details =
        "With only RUN and ID, it lists the attempts. FILE is a kernel, its launch.h and headers,\n"
        "or a folder or archive of them. They replace all the files of the attempt, which keeps\n"
        "its time. A choice holds for the whole team, through any later download, until "
        "--remove.\n",
    .flags =
        (const struct flag[]){
            {"--attempt", "N", .help = "grade this attempt; default with FILE: the one graded now"},
            {"--withdraw", "N", .help = "count this attempt neither in the grade nor on the board"},
            {"--reason", "TEXT", .help = "why; the student sees the reason for a choice"},
            {"--remove", .help = "take back every choice and withdrawal for this student"},
            MACHINE_FLAGS,
            {0},
        },
    .examples = "gemm-grader choose run s1042\n"
                "gemm-grader choose run s1042 --attempt 2 --reason 'the third was a slip'\n"
                "gemm-grader choose run s1042 tiled.cl launch.h --reason 'named in their report'\n",
    .run = choose_run,
};

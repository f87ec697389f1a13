/* gemm-harness test. */
#include "harness/base/file.h"
#include "harness/base/random.h"
#include "harness/command_common.h"
#include "harness/commands.h"
#include "harness/progress.h"
#include "harness/report/report.h"
#include "harness/report/terms.h"
#include "harness/supervisor/supervisor.h"

#include <stdlib.h>
#include <string.h>

#define USUAL_FOLDER "submissions/mine" /* what `make test` tests */

static bool seed_read(const char *text, uint64_t *seed, struct error *error)
{
    if (!text)
        return random_from_system(seed, error);
    size_t length = strlen(text);
    if (length < 1 || length > 16 || strspn(text, "0123456789abcdefABCDEF") != length)
        return error_input(error, "--seed needs 1 to 16 hexadecimal digits, not \"%s\"", text);
    *seed = strtoull(text, NULL, 16);
    return true;
}

static bool selection_read(const struct arguments *arguments, struct test_order *order,
                           struct error *error)
{
    const char *text;
    if (!shapes_read(arguments, order->shapes, &order->shape_count, CASES_MOST, error))
        return false;
    for (int i = 0; (text = argument_value_at(arguments, "--group", i)); i++) {
        int group = 0;
        while (group < GROUP_COUNT && strcmp(text, case_group_names[group]) != 0)
            group++;
        if (group == GROUP_COUNT)
            return error_input(error, "--group is correctness, odd or timed, not \"%s\"", text);
        if (order->shape_count > 0)
            return error_input(error, "--shape replaces the cases, so --group cannot go with it");
        order->groups[group] = true;
    }
    return true;
}

static void word_add_quoted(struct buffer *out, const char *before, const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";
    bool quoted = word[strspn(word, plain)] != '\0';
    buffer_printf(out, "%s%s%s", out->length > 0 ? " " : "", before, quoted ? "'" : "");
    for (; *word; word++)
        buffer_printf(out, *word == '\'' ? "'\\'%c" : "%c", *word);
    buffer_add(out, quoted ? "'" : "");
}

/* Spells this test again, in the way that it was started. */
static void repeat_spell(const struct arguments *arguments, bool by_make, struct buffer *out)
{
    static const char *const carried[][3] = {{"--device", "--device ", "DEVICE="},
                                             {"--assignment", "--assignment ", "ASSIGNMENT="}};
    const char *path = arguments->operands[0];
    if (!by_make) {
        word_add_quoted(out, "", arguments->program);
        word_add_quoted(out, "test ", path);
    } else if (strcmp(path, USUAL_FOLDER) != 0) {
        word_add_quoted(out, "KERNEL=", path);
    }
    for (size_t i = 0; i < COUNT_OF(carried); i++)
        if (argument_value(arguments, carried[i][0]))
            word_add_quoted(out, carried[i][1 + by_make], argument_value(arguments, carried[i][0]));
}

static void text_write(const struct arguments *arguments, const struct assignment *assignment,
                       const struct result *result, struct buffer *out)
{
    bool by_make = getenv("GEMMGRADE_VIA_MAKE") != NULL;
    struct buffer repeat = buffer_with_cap(4 * KIB);
    repeat_spell(arguments, by_make, &repeat);
    struct report report = {assignment, result, assignment_baseline(assignment, &result->device),
                            .subject = arguments->operands[0], .colour = colour_is_wanted()};
    char file[PATH_SIZE];
    if (by_make && path_is_folder(report.subject) && result->verdict != VERDICT_MISSING &&
        text_format(file, sizeof file, "%s/%s", report.subject,
                    languages[result->language].kernel_file))
        report.subject = file;
    *(by_make ? &report.repeat_options : &report.repeat_command) = buffer_text(&repeat);
    if (!result->partial) {
        buffer_add(out, "The course's rules:\n");
        terms_write(assignment, out);
        buffer_add(out, "\n");
    }
    report_write(&report, out);
    buffer_free(&repeat);
}

static bool result_deliver(const struct arguments *arguments, const struct assignment *assignment,
                           const struct result *result, struct error *error)
{
    struct buffer text = buffer_with_cap(REPORT_LONGEST);
    if (result->case_count > 0)
        text_write(arguments, assignment, result, &text);
    bool ok = outputs_deliver(arguments, &text, result_to_json(result), error);
    buffer_free(&text);
    return ok;
}

/* A test that leaves the timed cases out is not about speed. */
static bool profile_is_wanted(const struct arguments *arguments, const struct test_order *order)
{
    bool by_group = argument_value(arguments, "--group") != NULL;
    return assignment_device_type(order->assignment) == DEVICE_GPU &&
           (!order->no_inspection || argument_value(arguments, "--profile")) &&
           !argument_value(arguments, "--no-profile") && !order->fail_fast &&
           order->shape_count == 0 && (!by_group || order->groups[GROUP_TIMED]);
}

static bool test_run(const struct arguments *arguments, struct error *error)
{
    struct assignment assignment;
    struct test_order order = {
        .path = arguments->operands[0],
        .assignment = &assignment,
        .device = argument_value(arguments, "--device"),
        .no_inspection = argument_value(arguments, "--no-inspect") != NULL,
        .require_confinement = argument_value(arguments, "--require-confinement") != NULL,
        .fail_fast = argument_value(arguments, "--fail-fast") != NULL,
        /* A result that a program asks for may be scored, so its times are taken in full. */
        .hurried = getenv("GEMMGRADE_VIA_MAKE") || !argument_value(arguments, "--json"),
    };
    if (!selection_read(arguments, &order, error) ||
        !seed_read(argument_value(arguments, "--seed"), &order.seed, error) ||
        !assignment_load(argument_value(arguments, "--assignment"), &assignment, error))
        return false;
    order.profile.wanted = profile_is_wanted(arguments, &order);
    if (!argument_value(arguments, "--quiet"))
        progress_attach(&order);
    struct result result;
    result_init(&result);
    bool ok = supervisor_test(&order, &result, error);
    if (order.announce && result.case_count > 0)
        progress_end();
    ok = ok && result_deliver(arguments, &assignment, &result, error);
    if (ok && result.verdict == VERDICT_SYSTEM_ERROR)
        ok = error_system(error, "%s", report_message(&assignment, &result));
    else if (ok && result.verdict == VERDICT_SKIPPED)
        ok = error_system(error, "nothing was tested, as that takes a GPU");
    else if (ok && result.verdict != VERDICT_PASSED)
        ok = error_submission(error, "%s", "");
    result_free(&result);
    return ok;
}

static const struct flag flags[] = {
    {"--device", "D",
     .help = "gpu, cpu, an index or part of a name; by default the first GPU, else the CPU"},
    {"--shape", "MxNxK", .help = "check and time this shape instead of the cases; may be repeated",
     .repeats = true},
    {"--group", "G", .help = "run only correctness, odd or timed; may be repeated",
     .repeats = true},
    {"--seed", "S", .help = "draw the inputs of an earlier run again"},
    {"--assignment", "F", .help = "use this assignment instead of the built-in one"},
    {"--json", "F",
     .help = "also write the result as JSON; with -, print it instead of the report"},
    {"--fail-fast", .help = "stop at the first failing case, without explaining it"},
    {"--no-inspect", .help = "do not look for races and stray reads; the result says so"},
    {"--profile", .help = "predict the speed on the course's GPU even with --no-inspect"},
    {"--no-profile", .help = "do not predict the speed on the course's GPU"},
    {"--require-confinement", .help = "exit 3 rather than run the kernel unconfined"},
    {"--quiet", .help = "show no progress"},
    {0},
};

const struct command test_command = {
    .name = "test",
    .operands = "PATH",
    .summary = "Check and time a kernel",
    .details = "PATH is a kernel file, or a folder that holds one. Its ending tells its language.\n"
               "With --shape, --group or --fail-fast the result is partial, and is not scored.\n",
    .flags = flags,
    .examples = "gemm-harness test submissions/mine\n"
                "gemm-harness test submissions/mine --device gpu --group timed\n"
                "gemm-harness test submissions/mine --shape 67x45x29 --seed 9f3c41d2\n",
    .run = test_run,
};

#include "grader/admit/admit.h"
#include "grader/base/notes.h"
#include "grader/commands/flags.h"
#include "grader/commands/grading.h"
#include "grader/course/course.h"
#include "grader/dispatch/inbox.h"
#include "grader/dispatch/missing.h"
#include "grader/dispatch/slurm.h"
#include "grader/dispatch/slurm_job.h"
#include "grader/dispatch/slurm_task.h"
#include "grader/score/changes.h"
#include "grader/score/standings.h"

static const char *const copy_flags[COPY_COUNT] = {"--assignment", "--roster", "--overrides",
                                                   "--times", "--sheet"};

struct order {
    const char *run; /* NULL only in a dry run */
    struct admission admission;
    struct slurm_request slurm;
    bool by_slurm;
    bool may_switch;
    bool only_opens; /* a queue, in a run that has no device yet */
    GPtrArray *sbatch_options;
    struct client client; /* its url is "" unless the queue is to be collected */
    const char *board;    /* or NULL */
};

static bool sbatch_options_read(const struct arguments *arguments, GPtrArray *options,
                                struct error *error)
{
    const char *text;
    for (int i = 0; (text = argument_value_at(arguments, "--sbatch", i)); i++) {
        g_auto(GStrv) words = NULL;
        if (!g_shell_parse_argv(text, NULL, &words, NULL) || words[0][0] != '-')
            return error_input(error,
                               "--sbatch takes sbatch's options, such as "
                               "\"--partition=gpu --gres=gpu:1\", not \"%s\"",
                               text);
        for (char **word = words; *word; word++) {
            if (g_str_has_prefix(*word, "--arr") || g_str_has_prefix(*word, "-a"))
                return error_input(error, "--sbatch cannot take --array, since grade lays the "
                                          "array out. --tasks sets its size");
            g_ptr_array_add(options, g_strdup(*word));
        }
    }
    g_ptr_array_add(options, NULL);
    return true;
}

/* With no download, a run's attempts can only come from a queue. */
static bool queue_read(struct order *order, struct error *error)
{
    struct admission *admission = &order->admission;
    struct store store = {.lock = -1};
    bool exists = order->run && store_is_at(order->run);
    if (exists && !store_open(&store, order->run, STORE_READ, error))
        return false;
    struct store_path kept = store_copy_path(&store, COPY_ASSIGNMENT);
    store_close(&store);
    const char *path = admission->given[COPY_ASSIGNMENT];
    struct assignment assignment;
    if (!assignment_load(path ? path : exists ? kept.text : NULL, &assignment, error))
        return false;
    admission->may_be_empty = assignment.submit.per_hour > 0;
    order->only_opens = admission->may_be_empty && !store.device.name[0];
    return exists || (admission->may_be_empty && admission->given[COPY_ROSTER]) ||
           error_input(error,
                       "grade needs SOURCE, the folder or archive of submissions; or, to open "
                       "a queue, --roster and an --assignment that has \"submit\"");
}

static bool order_read(const struct arguments *arguments, struct order *order, struct error *error)
{
    order->run = argument_value(arguments, "--out");
    order->admission.source = arguments->operand_count > 0 ? arguments->operands[0] : NULL;
    for (enum store_copy copy = 0; copy < COPY_COUNT; copy++)
        order->admission.given[copy] = argument_value(arguments, copy_flags[copy]);
    order->admission.encoding = argument_value(arguments, "--encoding");
    order->by_slurm = argument_value(arguments, "--slurm") != NULL;
    order->may_switch = argument_value(arguments, "--switch-device") != NULL;
    order->board = argument_value(arguments, "--board");
    if (!order->admission.source && !queue_read(order, error))
        return false;
    if (argument_value(arguments, "--server") && argument_value(arguments, "--dry-run"))
        return error_input(error, "--dry-run collects nothing, so --server cannot go with it");
    if (argument_value(arguments, "--server") &&
        !client_configure(&order->client, arguments, error))
        return false;
    if (!order->run && !argument_value(arguments, "--dry-run"))
        return error_input(error, "grade needs --out RUN, the folder to keep results in");
    long tasks = 0;
    if (!machine_flags_read(arguments, &order->slurm.machine, error) ||
        !argument_number(arguments, "--tasks", 1, SLURM_TASKS_MOST, &tasks, error) ||
        !sbatch_options_read(arguments, order->sbatch_options, error))
        return false;
    order->slurm.machine.no_speed = argument_value(arguments, "--no-speed") != NULL;
    order->slurm.tasks = (int)tasks;
    order->slurm.options = (char *const *)order->sbatch_options->pdata;
    return order->by_slurm || (tasks == 0 && !order->slurm.options[0]) ||
           error_input(error, "--sbatch and --tasks need --slurm");
}

static bool order_rehearse(const struct order *order, struct error *error)
{
    struct store store;
    bool exists = order->run && store_is_at(order->run);
    if (!admission_check(&order->admission, !exists, error) ||
        (exists && !store_open(&store, order->run, STORE_READ, error)))
        return false;
    struct buffer out = buffer_with_cap(LISTING_LONGEST);
    bool ok = admission_rehearse(&order->admission, exists ? &store : NULL, &out, error);
    if (exists)
        store_close(&store);
    return listing_finish(ok, &out, error);
}

/* `machine` is NULL where Slurm's tasks find their own. */
static bool order_measure(const struct order *order, struct store *store,
                          const struct grading_machine *machine, struct error *error)
{
    struct store_path path = store_copy_path(store, COPY_ASSIGNMENT);
    struct assignment assignment;
    if (!assignment_load(path.text, &assignment, error))
        return false;
    if (!course_check_thresholds(&assignment, error))
        return error_context(error, "%s",
                             order->admission.given[COPY_ASSIGNMENT]
                                 ? order->admission.given[COPY_ASSIGNMENT]
                                 : path.text);
    if (machine)
        return machine_check_fit(machine, &assignment, error) &&
               measure_missing(store, machine, error);
    return (!order->may_switch || measure_adopt_device(store, &(struct device){0}, error)) &&
           slurm_measure_missing(store, &order->slurm, error);
}

static bool run_summarise(const struct order *order, struct error *error)
{
    struct gradebook *book = gradebook_open(order->run, error);
    if (!book)
        return false;
    struct buffer out = buffer_with_cap(LISTING_LONGEST);
    bool ok = changes_announce(NULL, book, CHANGES_OF_SCORE, &out, error);
    standings_write_summary(book, &out);
    ok = listing_finish(ok, &out, error) && gradebook_check_whole(book, error);
    if (!order->client.url[0])
        inbox_warn(book);
    gradebook_free(book);
    return ok;
}

static bool order_collect(const struct order *order, const struct store *store, struct error *error)
{
    struct assignment assignment;
    if (!assignment_load(store_copy_path(store, COPY_ASSIGNMENT).text, &assignment, error))
        return false;
    return inbox_collect(store,
                         &(struct collection){&order->client, .board = order->board
                                                                           ? order->board
                                                                           : assignment.name},
                         error);
}

/* It needs no device, so that a queue can be opened away from the GPU. Sets `*opened` unless the
 * run turns out to have attempts to measure. */
static bool order_open_queue(const struct order *order, bool *opened, struct error *error)
{
    struct store store = {.lock = -1};
    struct gradebook *book = NULL;
    bool ok = admission_check(&order->admission, !store_is_at(order->run), error) &&
              store_open(&store, order->run, STORE_CREATE, error) &&
              admission_apply(&order->admission, &store, error) && changes_begin(&store, error) &&
              (book = gradebook_load(order->run, error));
    *opened = ok && gradebook_manifest(book)->attempts->len == 0;
    struct buffer out = buffer_with_cap(4 * PATH_SIZE);
    if (*opened) {
        warnings_print(book->warnings);
        buffer_printf(&out,
                      "The run has %zu students and no submissions yet. To open its queue:\n"
                      "  gemm-grader upload %s --server URL\n",
                      book->count, order->run);
    }
    gradebook_free(book);
    store_close(&store);
    return listing_finish(ok, &out, error);
}

/* A new folder is made only once the machine has been found fit. */
static bool order_carry_out(const struct order *order, struct error *error)
{
    struct store store = {.lock = -1};
    struct grading_machine machine;
    bool exists = store_is_at(order->run);
    bool ok =
        admission_check(&order->admission, !exists, error) &&
        (!exists ||
         (store_open(&store, order->run, STORE_WRITE, error) && changes_begin(&store, error))) &&
        (order->by_slurm || measure_find_machine(exists ? &store : NULL, &order->slurm.machine,
                                                 order->may_switch, &machine, error)) &&
        (exists || store_open(&store, order->run, STORE_CREATE, error)) &&
        admission_apply(&order->admission, &store, error) &&
        (!order->client.url[0] || order_collect(order, &store, error)) &&
        order_measure(order, &store, order->by_slurm ? NULL : &machine, error) &&
        run_summarise(order, error);
    store_close(&store);
    return ok;
}

static bool grade_run(const struct arguments *arguments, struct error *error)
{
    g_autoptr(GPtrArray) options = g_ptr_array_new_with_free_func(g_free);
    struct order order = {.sbatch_options = options};
    if (!order_read(arguments, &order, error))
        return false;
    if (argument_value(arguments, "--dry-run"))
        return order_rehearse(&order, error);
    bool opened = false;
    if (order.only_opens && !order.client.url[0] && !order_open_queue(&order, &opened, error))
        return false;
    return opened || order_carry_out(&order, error);
}

const struct command grade_command = {
    .name = "grade",
    .operands = "[SOURCE]",
    .summary = "Measure a class's submissions into a run folder",
    .details =
        "SOURCE is one folder for each ID, or a Canvas, Moodle, Blackboard or GitHub\n"
        "Classroom download, unpacked or not. Only results that the run lacks are measured,\n"
        "so the same command resumes after a stop and picks up new submissions. Without\n"
        "SOURCE it finishes the submissions that the run has. The files given are copied\n"
        "into the run folder, and serve until they are edited there or given anew.\n"
        "With --server it first collects whatever has been handed in to the queue.\n",
    .flags =
        (const struct flag[]){
            {"--out", "RUN",
             .help = "the run folder, made if it is absent; needed except by --dry-run"},
            {"--assignment", "F",
             .help = "the assignment; default: the run's, else the built-in one"},
            {"--roster", "F", .help = "the class list, so that nobody is missed"},
            {"--overrides", "F", .help = "extensions, excusals and scores set by staff"},
            {"--times", "F", .help = "when each student handed in"},
            {"--sheet", "F", .help = "the course site's grade sheet, for its ids and times"},
            ENCODING_FLAG,
            {"--dry-run", .help = "list who would be graded on which file, and write nothing"},
            MACHINE_FLAGS,
            {"--no-speed",
             .help = "grade on a device that runs no timed case, and leave speed out"},
            {"--switch-device",
             .help = "move the run to another device model, and measure everybody on it"},
            CLIENT_FLAGS(false),
            {"--board", "NAME", .help = "the board whose queue to collect (the assignment's name)"},
            {"--slurm", .help = "measure in a Slurm job array, and wait for it"},
            {"--sbatch", "OPTIONS", .help = "the site's options for sbatch", .repeats = true},
            {"--tasks", "N", .help = "the array's size; default: one task for 20 kernels"},
            {0},
        },
    .examples =
        "gemm-grader grade submissions.zip --roster roster.csv --dry-run\n"
        "gemm-grader grade submissions.zip --roster roster.csv --out run\n"
        "gemm-grader grade --out run --overrides overrides.csv\n"
        "gemm-grader grade --out run --server https://example.edu/gemm\n"
        "gemm-grader grade submissions.zip --out run --slurm --sbatch '--gres=gpu:1 -c 8'\n",
    .run = grade_run,
};

static bool slurm_task_command_run(const struct arguments *arguments, struct error *error)
{
    long task = 0;
    return argument_number(arguments, "--task", 0, SLURM_TASKS_MOST, &task, error) &&
           slurm_task_run(arguments->operands[0], arguments->operands[1], (int)task, error);
}

const struct command slurm_task_command = {
    .name = "slurm-task",
    .operands = "RUN JOB",
    .flags =
        (const struct flag[]){{"--task", "N", "its index in the array", .required = true}, {0}},
    .examples = "gemm-grader slurm-task run run/slurm/0001 --task 0\n",
    .run = slurm_task_command_run,
};

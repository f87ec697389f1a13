#include "grader/commands/grading.h"
#include "grader/dispatch/missing.h"
#include "grader/score/changes.h"

#include <time.h>

#define LAUNCH_LARGEST (64 * KIB)

static bool attachment_store(const struct store *store, struct hash handed_in, const char *path,
                             struct hash *source, struct error *error)
{
    struct buffer launch = buffer_with_cap(LAUNCH_LARGEST);
    g_autoptr(GPtrArray) files = store_source_read(store, handed_in, error);
    bool ok = files && file_read(path, &launch, error);
    if (ok)
        stored_files_put(files, "launch.h", buffer_text(&launch), launch.length);
    buffer_free(&launch);
    return ok && store_source_add(store, files, source, error);
}

/* Edits the manifest of a book of its own, and saves that as the next. */
static bool attachment_record(const struct store *store, const struct arguments *arguments,
                              struct error *error)
{
    struct gradebook *book = gradebook_load(store->folder, error);
    const struct grade *grade =
        book ? gradebook_require(book, arguments->operands[1], error) : NULL;
    bool ok = grade && (grade->source.text[0] ||
                        error_input(error, "%s has no kernel to attach it to", grade->id));
    if (ok) {
        struct attempt *attempt = gradebook_attempt(book, grade);
        const char *reason = argument_value(arguments, "--reason");
        bool adds = arguments->operand_count > 2;
        g_free(attempt->attachment.reason);
        attempt->attachment = (struct attachment){.time = adds ? time(NULL) : TIME_NONE,
                                                  .reason = g_strdup(reason ? reason : "")};
        text_make_safe_line(attempt->attachment.reason);
        ok = (!adds || attachment_store(store, attempt->source, arguments->operands[2],
                                        &attempt->attachment.source, error)) &&
             manifest_save(store, gradebook_manifest(book), error);
    }
    gradebook_free(book);
    return ok;
}

static bool attachment_measure(struct store *store, const struct machine_request *request,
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

static bool attach_run(const struct arguments *arguments, struct error *error)
{
    if ((arguments->operand_count > 2) == (argument_value(arguments, "--remove") != NULL))
        return error_input(error, "attach needs either FILE, the launch.h, or --remove");
    struct machine_request request;
    struct store store;
    if (!machine_flags_read(arguments, &request, error) ||
        !store_open(&store, arguments->operands[0], STORE_WRITE, error))
        return false;
    struct gradebook *before = gradebook_load(store.folder, error);
    bool ok = before && attachment_record(&store, arguments, error) &&
              attachment_measure(&store, &request, error) && changes_print(before, error);
    gradebook_free(before);
    store_close(&store);
    return ok;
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

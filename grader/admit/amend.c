#include "grader/admit/amend.h"

#include "grader/base/pattern.h"
#include "grader/base/text_table.h"
#include "grader/intake/intake.h"
#include "grader/intake/unpack.h"

#include <string.h>
#include <time.h>

#define LAUNCH_LARGEST (64 * KIB)

static const char *attempt_remark(const struct attempt *attempt, bool counts)
{
    if (attempt->decision.kind == DECISION_WITHDRAWN)
        return "withdrawn";
    if (attempt->decision.kind == DECISION_CHOSEN)
        return attempt->decision.source.text[0] ? "counts, with files from staff"
                                                : "counts, by staff's choice";
    if (attempt->practice)
        return "practice";
    return counts ? "counts" : attempt->problem;
}

void attempts_write(const struct gradebook *book, const struct grade *grade, struct buffer *out)
{
    g_autoptr(GPtrArray) attempts = gradebook_all_attempts(book, grade);
    if (attempts->len == 0) {
        safe_printf(out, "%s handed in nothing.\n", grade->id);
        return;
    }
    struct text_table table = text_table_new("rllll");
    text_table_add_headings(&table, "attempt|handed in|file|status|stored in");
    for (guint i = 0; i < attempts->len; i++) {
        const struct attempt *attempt = attempts->pdata[i];
        int64_t time = attempt->time;
        for (size_t j = 0; j < grade->history_count; j++)
            if (grade->history[j].attempt == attempt)
                time = grade->history[j].facts.time;
        struct hash source = attempt_source(attempt);
        text_table_add(&table, "%u", i + 1);
        text_table_add(&table, "%s", date_shown(time, book->assignment.late.time_zone).text);
        text_table_add(&table, "%s", attempt->origin);
        text_table_add(&table, "%s",
                       attempt_remark(attempt, attempt == gradebook_attempt(book, grade)));
        text_table_add(&table, "%s%s", source.text[0] ? "sources/" : "", source.text);
    }
    text_table_finish(&table, out);
}

static bool amendment_save(const struct amendment *amendment, struct error *error)
{
    return manifest_save(amendment->store, gradebook_manifest(amendment->book), error);
}

static void attachment_set(struct attempt *attempt, struct hash source, const char *reason)
{
    attempt->attachment.source = source;
    attempt->attachment.time = source.text[0] ? time(NULL) : TIME_NONE;
    attempt_text_set(&attempt->attachment.reason, "%s", reason ? reason : "");
}

/* An attachment is made of the attempt's files, so it goes when those change. */
static void decision_set(struct attempt *attempt, enum decision_kind kind, struct hash source,
                         const char *reason)
{
    if (!hash_equal(source, attempt->decision.source))
        attachment_set(attempt, (struct hash){""}, NULL);
    attempt_decide(attempt,
                   (struct decision){kind, source, kind == DECISION_NONE ? TIME_NONE : time(NULL),
                                     (char *)reason});
}

/* An attempt that was made only to hold staff's files is empty without a problem, and goes with
 * them. */
static void decision_undo(const struct amendment *amendment, struct attempt *attempt)
{
    decision_set(attempt, DECISION_NONE, (struct hash){""}, NULL);
    if (attempt->state == ATTEMPT_EMPTY && !*attempt->problem)
        g_ptr_array_remove(gradebook_manifest(amendment->book)->attempts, attempt);
}

static struct attempt *attempt_numbered(const struct amendment *amendment,
                                        const GPtrArray *attempts, struct error *error)
{
    if (amendment->number >= 1 && amendment->number <= attempts->len)
        return attempts->pdata[amendment->number - 1];
    error_set(error, ERROR_INPUT, "%s has no attempt %zu; \"gemm-grader choose RUN ID\" lists them",
              amendment->grade->id, amendment->number);
    return NULL;
}

/* Says what was taken, since a launch.h or a header that is not given is not kept. */
static bool files_store(const struct amendment *amendment, struct hash *source, struct error *error)
{
    struct attempt *given = attempt_new(SITE_PLAIN, "");
    g_autoptr(GPtrArray) files = stored_files_new();
    bool ok = intake_read_loose(amendment->paths, amendment->path_count, amendment->store->encoding,
                                &amendment->book->assignment.languages, given, files, error) &&
              (given->state == ATTEMPT_READY ||
               error_input(error, "the files given cannot be graded: %s", given->problem)) &&
              store_source_add(amendment->store, files, source, error);
    for (guint i = 0; ok && i < files->len; i++)
        fprintf(stderr, "%s%s%s", i == 0 ? "The submission is now: " : ", ",
                ((struct stored_file *)files->pdata[i])->name, i + 1 == files->len ? ".\n" : "");
    fputs(given->notes, stderr);
    attempt_free(given);
    return ok;
}

bool amend_choose(const struct amendment *amendment, struct error *error)
{
    g_autoptr(GPtrArray) attempts = gradebook_all_attempts(amendment->book, amendment->grade);
    struct attempt *chosen = amendment->number > 0
                                 ? attempt_numbered(amendment, attempts, error)
                                 : gradebook_attempt(amendment->book, amendment->grade);
    if (!chosen && amendment->number > 0)
        return false;
    if (chosen && chosen->practice)
        return error_input(error, "that attempt was practice, and has no place in a grade; to "
                                  "grade its files, give their folder");
    struct hash source = chosen ? chosen->decision.source : (struct hash){""};
    if (amendment->path_count > 0 && !files_store(amendment, &source, error))
        return false;
    if (!chosen && amendment->path_count == 0)
        return error_input(error, "%s has no attempt to choose", amendment->grade->id);
    if (chosen && !source.text[0] && chosen->state != ATTEMPT_READY)
        return error_input(error, "that attempt cannot be graded: %s. Give a file in its place",
                           chosen->problem);
    if (!chosen) {
        chosen = attempt_new(SITE_PLAIN, amendment->grade->id);
        attempt_text_set(&chosen->origin, "%s", path_name(amendment->paths[0]));
        g_ptr_array_add(gradebook_manifest(amendment->book)->attempts, chosen);
    }
    for (guint i = 0; i < attempts->len; i++) {
        struct attempt *other = attempts->pdata[i];
        if (other != chosen && other->decision.kind == DECISION_CHOSEN)
            decision_undo(amendment, other);
    }
    decision_set(chosen, DECISION_CHOSEN, source, amendment->reason);
    return amendment_save(amendment, error);
}

bool amend_withdraw(const struct amendment *amendment, struct error *error)
{
    g_autoptr(GPtrArray) attempts = gradebook_all_attempts(amendment->book, amendment->grade);
    struct attempt *attempt = attempt_numbered(amendment, attempts, error);
    if (!attempt)
        return false;
    decision_set(attempt, DECISION_WITHDRAWN, attempt->decision.source, amendment->reason);
    return amendment_save(amendment, error);
}

bool amend_undo(const struct amendment *amendment, struct error *error)
{
    g_autoptr(GPtrArray) attempts = gradebook_all_attempts(amendment->book, amendment->grade);
    for (guint i = 0; i < attempts->len; i++)
        decision_undo(amendment, attempts->pdata[i]);
    return amendment_save(amendment, error);
}

static bool launch_read(const char *path, struct buffer *launch, struct error *error)
{
    static struct pattern kernel = {.text = "(?s)(/\\*.*?\\*/|//"
                                            "[^\\n]*)(*SKIP)(*FAIL)|\\b(__kernel|kernel|__global__)"
                                            "\\b[^\"{;#]{0,200}\\bvoid\\s+\\w+[^;{]*\\{"};
    if (!file_read(path, launch, error))
        return false;
    g_autofree char *text = source_text(buffer_text(launch), launch->length);
    return !pattern_matches(&kernel, text) ||
           error_input(error,
                       "%s holds a kernel, and attach takes only a launch.h. To grade it in place "
                       "of what was handed in: gemm-grader choose RUN ID %s --reason TEXT",
                       path, path);
}

bool amend_attach(const struct amendment *amendment, struct error *error)
{
    if (!amendment->grade->source.text[0])
        return error_input(error, "%s has no kernel to attach it to", amendment->grade->id);
    struct attempt *attempt = gradebook_attempt(amendment->book, amendment->grade);
    attachment_set(attempt, (struct hash){""}, amendment->reason);
    if (amendment->path_count == 0)
        return amendment_save(amendment, error);
    struct buffer launch = buffer_with_cap(LAUNCH_LARGEST);
    g_autoptr(GPtrArray) files =
        store_source_read(amendment->store, attempt_source(attempt), error);
    bool ok = files && launch_read(amendment->paths[0], &launch, error);
    if (ok)
        stored_files_put(files, "launch.h", buffer_text(&launch), launch.length);
    buffer_free(&launch);
    struct hash source;
    if (!ok || !store_source_add(amendment->store, files, &source, error))
        return false;
    attachment_set(attempt, source, amendment->reason);
    return amendment_save(amendment, error);
}

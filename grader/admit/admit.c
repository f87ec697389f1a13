#include "grader/admit/admit.h"

#include "grader/base/builtin.h"
#include "grader/base/notes.h"
#include "grader/course/course.h"
#include "grader/intake/intake.h"
#include "grader/measure/reference.h"
#include "grader/roll/roll_text.h"

#include <stdio.h>
#include <string.h>

#define NOTES_LONGEST (64 * MIB)

/* The run as it will be. */
struct run_draft {
    const struct store *store; /* or NULL */
    bool writes;
    struct buffer bytes[COPY_COUNT];
    bool news[COPY_COUNT];
    struct policy_paths paths;
    struct policy policy;
    GPtrArray *skeleton; /* the course's own, or NULL */
    struct manifest manifest;
    struct roll roll;
};

static struct run_draft *draft_new(const struct store *store)
{
    struct run_draft *draft = g_new0(struct run_draft, 1);
    draft->store = store;
    return draft;
}

static void draft_free(struct run_draft *draft)
{
    for (enum store_copy copy = 0; copy < COPY_COUNT; copy++)
        buffer_free(&draft->bytes[copy]);
    roll_free(&draft->roll);
    g_clear_pointer(&draft->skeleton, g_ptr_array_unref);
    manifest_free(&draft->manifest);
    policy_free(&draft->policy);
    g_free(draft);
}

static bool draft_take_copy(struct run_draft *draft, enum store_copy copy, const char *given,
                            struct error *error)
{
    char *path = draft->paths.of[copy].text;
    draft->bytes[copy] = buffer_with_cap(COPY_LARGEST);
    if (!given) {
        if (copy != COPY_ASSIGNMENT || path_is_file(path))
            return true;
        path[0] = '\0';
        draft->news[copy] = true;
        buffer_add(&draft->bytes[copy], default_assignment_text);
        return buffer_check(&draft->bytes[copy], error);
    }
    draft->news[copy] = true;
    if (!file_read(given, &draft->bytes[copy], error) ||
        (draft->store &&
         !store_copy_is_news(draft->store, copy, &draft->bytes[copy], &draft->news[copy], error)))
        return false;
    if (draft->news[copy]) {
        text_copy(path, PATH_SIZE, given);
        draft->paths.from_first_release[copy] = false;
    }
    return true;
}

static bool draft_take_policy(struct run_draft *draft, const struct admission *admission,
                              struct error *error)
{
    if (draft->store)
        policy_paths_in(draft->store, &draft->paths);
    if (admission->encoding)
        draft->paths.encoding = admission->encoding;
    for (enum store_copy copy = 0; copy < COPY_COUNT; copy++)
        if (!draft_take_copy(draft, copy, admission->given[copy], error))
            return false;
    return policy_load(&draft->paths, &draft->policy, error);
}

/* It lies beside the assignment, so the run keeps it for the days when that is not given. */
static void draft_take_skeleton(struct run_draft *draft, const char *assignment)
{
    struct error unusable; /* the built-in one then serves */
    if (assignment) {
        struct course course;
        bool loaded = course_load(assignment, &course, &unusable);
        for (size_t i = 0; loaded && i < LANGUAGE_COUNT; i++) {
            GPtrArray *files = course.skeletons[i].files;
            if (!course.skeletons[i].path[0])
                continue;
            const struct stored_file *kernel = stored_files_find(files, languages[i].kernel_file);
            if (draft->skeleton)
                stored_files_put(draft->skeleton, kernel->name, kernel->data, kernel->size);
            else
                draft->skeleton = g_ptr_array_ref(files);
        }
        course_free(&course);
    }
    if (!draft->skeleton && draft->store && draft->store->skeleton.text[0])
        draft->skeleton = store_source_read(draft->store, draft->store->skeleton, &unusable);
}

static const char *draft_skeleton_text(const struct run_draft *draft,
                                       const struct language *language)
{
    const struct stored_file *own =
        draft->skeleton ? stored_files_find(draft->skeleton, language->kernel_file) : NULL;
    return own ? own->data : builtin_skeleton(language)->data;
}

static bool submission_store(const struct attempt *attempt, const GPtrArray *files, void *context,
                             struct error *error)
{
    const struct run_draft *draft = context;
    return !draft->writes || attempt->state != ATTEMPT_READY ||
           store_source_add(draft->store, files, &(struct hash){0}, error);
}

static bool manifest_lacks_times(const struct manifest *manifest)
{
    for (guint i = 0; i < manifest->attempts->len; i++)
        if (((const struct attempt *)manifest->attempts->pdata[i])->time == TIME_NONE)
            return true;
    return false;
}

/* By the run's own copies, before any is replaced. If they are unusable, no attempt gets a time. */
static void manifest_date(const struct store *store, const struct manifest *manifest)
{
    struct run_draft *old = draft_new(store);
    struct error unusable;
    policy_paths_in(store, &old->paths);
    if (policy_load(&old->paths, &old->policy, &unusable) &&
        roll_call(&old->policy, manifest, &old->roll, &unusable))
        roll_date_attempts(&old->roll);
    draft_free(old);
}

static bool draft_take_download(struct run_draft *draft, const char *source, struct error *error)
{
    struct manifest earlier = draft->manifest;
    if (draft->store && manifest_lacks_times(&earlier))
        manifest_date(draft->store, &earlier);
    struct intake_request request = {.path = source,
                                     .zone = draft->policy.assignment.late.time_zone,
                                     .encoding = draft->paths.encoding,
                                     .leave_out = draft->store ? draft->store->folder : NULL,
                                     .accepted = draft->policy.assignment.languages,
                                     .visit = submission_store,
                                     .context = draft};
    for (size_t i = 0; i < LANGUAGE_COUNT; i++)
        request.skeletons[i] = draft_skeleton_text(draft, &languages[i]);
    bool ok = intake_read(&request, &draft->manifest, error);
    if (ok) {
        const struct attempt *first = draft->manifest.attempts->pdata[0];
        fprintf(stderr, "Recognised a %s download. Attempts in it: %u.\n", site_titles[first->site],
                draft->manifest.attempts->len);
        bool encoding_changed =
            draft->store && strcmp(draft->store->encoding, request.encoding) != 0;
        size_t absent = manifest_inherit(&draft->manifest, &earlier, encoding_changed);
        if (absent > 0)
            fprintf(stderr,
                    "Attempts kept from earlier downloads, since this one lacks their "
                    "students: %zu.\n",
                    absent);
    }
    manifest_free(&earlier);
    return ok;
}

static bool draft_make(struct run_draft *draft, const struct admission *admission,
                       struct error *error)
{
    if (!draft_take_policy(draft, admission, error))
        return false;
    draft_take_skeleton(draft, admission->given[COPY_ASSIGNMENT]);
    if (!draft->store)
        draft->manifest = manifest_empty();
    else if (!manifest_load(draft->store, &draft->manifest, error))
        return false;
    if (admission->source && !draft_take_download(draft, admission->source, error))
        return false;
    if (draft->manifest.attempts->len == 0 && !admission->may_be_empty)
        return error_input(error, "the run has no submissions yet: name their folder or archive");
    return roll_call(&draft->policy, &draft->manifest, &draft->roll, error);
}

/* The first release had another built-in kernel for CPUs. A run that began with it keeps it, so
 * that no score moves when the grader is upgraded. */
static bool keeps_first_built_in(const struct assignment *assignment, const struct store *store)
{
    static const struct hash first_built_in = {"4a139dd9c424cb612799611114fb2035"};
    return !assignment->reference.cpu[0] &&
           hash_equal(store->references[DEVICE_CPU], first_built_in);
}

/* The run's copy of the assignment names a kernel that lay beside the original, so without the
 * original the stored kernel stays. */
static bool references_store(const struct run_draft *draft, const char *given, struct store *store,
                             struct error *error)
{
    for (enum device_type type = DEVICE_CPU; type <= DEVICE_GPU; type++) {
        if (type == DEVICE_CPU && keeps_first_built_in(&draft->policy.assignment, store))
            continue;
        struct store_path copy = store_copy_path(store, COPY_ASSIGNMENT);
        g_autoptr(GPtrArray) files =
            reference_baseline(&draft->policy.assignment, given ? given : copy.text, type, error);
        if (!files && (given || !store->references[type].text[0]))
            return false;
        if (files && !store_reference_add(store, type, files, error))
            return false;
    }
    return true;
}

static bool settings_store(const struct run_draft *draft, const char *encoding, struct store *store,
                           struct error *error)
{
    if (encoding)
        text_copy(store->encoding, sizeof store->encoding, encoding);
    return (!draft->skeleton ||
            store_source_add(store, draft->skeleton, &store->skeleton, error)) &&
           store_save(store, error);
}

static bool copies_store(const struct run_draft *draft, struct error *error)
{
    for (enum store_copy copy = 0; copy < COPY_COUNT; copy++) {
        struct store_path kept = {""};
        if (draft->news[copy] &&
            !store_copy_replace(draft->store, copy, &draft->bytes[copy], &kept, error))
            return false;
        if (kept.text[0])
            fprintf(stderr,
                    "notice: the file given replaces a copy that was edited in the run "
                    "folder, which is kept as %s\n",
                    kept.text);
    }
    return true;
}

bool admission_check(const struct admission *admission, bool is_new_run, struct error *error)
{
    const char *source = admission->source;
    if (source && !path_is_folder(source) && !path_is_file(source))
        return error_input(error, "there is no folder or archive at %s", source);
    if (source && store_is_at(source))
        return error_input(
            error,
            "%s is a run folder, not a download. To carry on with it: gemm-grader grade --out %s",
            source, source);

    struct run_draft *draft = draft_new(NULL);
    bool ok = encoding_check(admission->encoding, error) &&
              (!is_new_run || draft_take_policy(draft, admission, error));
    draft_free(draft);
    return ok;
}

bool admission_apply(const struct admission *admission, struct store *store, struct error *error)
{
    struct run_draft *draft = draft_new(store);
    draft->writes = true;
    bool ok = draft_make(draft, admission, error) &&
              references_store(draft, admission->given[COPY_ASSIGNMENT], store, error) &&
              settings_store(draft, admission->encoding, store, error) &&
              copies_store(draft, error) && manifest_save(store, &draft->manifest, error);
    if (ok && admission->source) {
        struct buffer notes = buffer_with_cap(NOTES_LONGEST);
        roll_write_notes(&draft->roll, &draft->manifest, &notes);
        fputs(buffer_text(&notes), stderr);
        buffer_free(&notes);
    }
    draft_free(draft);
    return ok;
}

bool admission_rehearse(const struct admission *admission, const struct store *store,
                        struct buffer *out, struct error *error)
{
    struct run_draft *draft = draft_new(store);
    bool ok = draft_make(draft, admission, error);
    if (ok) {
        roll_write_table(&draft->roll, out);
        roll_write_notes(&draft->roll, &draft->manifest, out);
        warnings_print(draft->roll.warnings);
    }
    draft_free(draft);
    return ok;
}

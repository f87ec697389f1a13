#include "grader/admit/admit.h"

#include "grader/base/builtin.h"
#include "grader/course/course.h"
#include "grader/measure/reference.h"
#include "grader/roll/roll_text.h"

#include <stdio.h>
#include <string.h>

#define NOTES_LONGEST (64 * MIB)

/* The run as it will be. */
struct plan {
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

static struct plan *plan_new(const struct store *store)
{
    struct plan *plan = g_new0(struct plan, 1);
    plan->store = store;
    return plan;
}

static void plan_free(struct plan *plan)
{
    for (enum store_copy copy = 0; copy < COPY_COUNT; copy++)
        buffer_free(&plan->bytes[copy]);
    roll_free(&plan->roll);
    g_clear_pointer(&plan->skeleton, g_ptr_array_unref);
    manifest_free(&plan->manifest);
    policy_free(&plan->policy);
    g_free(plan);
}

static bool plan_take_copy(struct plan *plan, enum store_copy copy, const char *given,
                           struct error *error)
{
    char *path = plan->paths.of[copy].text;
    plan->bytes[copy] = buffer_with_cap(COPY_LARGEST);
    if (!given) {
        if (copy != COPY_ASSIGNMENT || path_is_file(path))
            return true;
        path[0] = '\0';
        plan->news[copy] = true;
        buffer_add(&plan->bytes[copy], default_assignment_text);
        return buffer_check(&plan->bytes[copy], error);
    }
    plan->news[copy] = true;
    if (!file_read(given, &plan->bytes[copy], error) ||
        (plan->store &&
         !store_copy_is_news(plan->store, copy, &plan->bytes[copy], &plan->news[copy], error)))
        return false;
    if (plan->news[copy])
        text_copy(path, PATH_SIZE, given);
    return true;
}

static bool plan_take_policy(struct plan *plan, const struct admission *admission,
                             struct error *error)
{
    if (plan->store)
        policy_paths_in(plan->store, &plan->paths);
    for (enum store_copy copy = 0; copy < COPY_COUNT; copy++)
        if (!plan_take_copy(plan, copy, admission->given[copy], error))
            return false;
    return policy_load(&plan->paths, &plan->policy, error);
}

/* It lies beside the assignment, so the run keeps it for the days when that is not given. */
static void plan_take_skeleton(struct plan *plan, const char *assignment)
{
    struct error unusable; /* the built-in one then serves */
    if (assignment) {
        struct course course;
        if (course_load(assignment, &course, &unusable) && course.skeleton_path[0])
            plan->skeleton = g_ptr_array_ref(course.skeleton);
        course_free(&course);
    }
    if (!plan->skeleton && plan->store && plan->store->skeleton.text[0])
        plan->skeleton = store_source_read(plan->store, plan->store->skeleton, &unusable);
}

static const char *plan_skeleton_text(const struct plan *plan)
{
    for (guint i = 0; plan->skeleton && i < plan->skeleton->len; i++) {
        const struct stored_file *file = plan->skeleton->pdata[i];
        if (strcmp(file->name, "kernel.cl") == 0)
            return file->data;
    }
    const struct builtin_file *built_in = builtin_find(BUILTIN_SKELETON);
    return built_in ? built_in->data : NULL;
}

static bool attempt_take(const struct found_attempt *attempt, void *context, struct error *error)
{
    struct plan *plan = context;
    struct found_attempt taken = *attempt;
    struct hash source = {""};
    if (attempt->state == ATTEMPT_READY) {
        g_autoptr(GPtrArray) files = stored_files_new();
        for (size_t i = 0; i < attempt->file_count; i++)
            stored_files_put(files, attempt->files[i].name, attempt->files[i].bytes,
                             attempt->files[i].size);
        if (!stored_files_check(files, error)) {
            taken.state = ATTEMPT_REFUSED;
            taken.problem = error->message;
        } else if (!plan->writes) {
            source = stored_files_hash(files);
        } else if (!store_source_add(plan->store, files, &source, error)) {
            return false;
        }
    }
    manifest_add(&plan->manifest, &taken, source);
    return true;
}

/* By the run's own copies, before any is replaced. If they are unusable, no attempt gets a time. */
static void manifest_date(const struct store *store, const struct manifest *manifest)
{
    struct plan *old = plan_new(store);
    struct error unusable;
    policy_paths_in(store, &old->paths);
    if (policy_load(&old->paths, &old->policy, &unusable) &&
        roll_call(&old->policy, manifest, &old->roll, &unusable))
        roll_date_attempts(&old->roll);
    plan_free(old);
}

static bool plan_take_download(struct plan *plan, const char *source, struct error *error)
{
    struct manifest earlier = plan->manifest;
    if (plan->store)
        manifest_date(plan->store, &earlier);
    plan->manifest = manifest_empty();
    struct intake_request request = {.path = source,
                                     .zone = plan->policy.assignment.late.time_zone,
                                     .leave_out = plan->store ? plan->store->folder : NULL,
                                     .skeleton = plan_skeleton_text(plan),
                                     .visit = attempt_take,
                                     .context = plan};
    struct intake_summary summary;
    bool ok = intake_read(&request, &summary, error);
    if (ok) {
        fprintf(stderr, "Recognised a %s download. Attempts in it: %zu.\n",
                site_titles[summary.site], summary.attempt_count);
        for (guint i = 0; i < summary.notes->len; i++)
            g_ptr_array_add(plan->manifest.notes, g_strdup(summary.notes->pdata[i]));
        size_t absent = manifest_inherit(&plan->manifest, &earlier);
        if (absent > 0)
            fprintf(stderr,
                    "Attempts kept from earlier downloads, since this one lacks their "
                    "students: %zu.\n",
                    absent);
    }
    intake_summary_free(&summary);
    manifest_free(&earlier);
    return ok;
}

static bool plan_make(struct plan *plan, const struct admission *admission, struct error *error)
{
    if (!plan_take_policy(plan, admission, error))
        return false;
    plan_take_skeleton(plan, admission->given[COPY_ASSIGNMENT]);
    if (!plan->store)
        plan->manifest = manifest_empty();
    else if (!manifest_load(plan->store, &plan->manifest, error))
        return false;
    if (admission->source && !plan_take_download(plan, admission->source, error))
        return false;
    if (plan->manifest.attempts->len == 0)
        return error_input(error, "the run has no submissions yet: name their folder or archive");
    return roll_call(&plan->policy, &plan->manifest, &plan->roll, error);
}

/* The run's copy of the assignment names a kernel that lay beside the original, so without the
 * original the stored kernel stays. */
static bool references_store(const struct plan *plan, const char *given, struct store *store,
                             struct error *error)
{
    for (enum device_type type = DEVICE_CPU; type <= DEVICE_GPU; type++) {
        struct store_path copy = store_copy_path(store, COPY_ASSIGNMENT);
        g_autoptr(GPtrArray) files =
            reference_baseline(&plan->policy.assignment, given ? given : copy.text, type, error);
        if (!files && (given || !store->references[type].text[0]))
            return false;
        if (files && !store_reference_add(store, type, files, error))
            return false;
    }
    return true;
}

static bool skeleton_store(const struct plan *plan, struct store *store, struct error *error)
{
    return !plan->skeleton || (store_source_add(store, plan->skeleton, &store->skeleton, error) &&
                               store_save(store, error));
}

static bool copies_store(const struct plan *plan, struct error *error)
{
    for (enum store_copy copy = 0; copy < COPY_COUNT; copy++) {
        struct store_path kept = {""};
        if (plan->news[copy] &&
            !store_copy_replace(plan->store, copy, &plan->bytes[copy], &kept, error))
            return false;
        if (kept.text[0])
            fprintf(stderr,
                    "notice: the file given replaces a copy that was edited in the run "
                    "folder, which is kept as %s\n",
                    kept.text);
    }
    return true;
}

bool admission_check(const struct admission *admission, struct error *error)
{
    const char *source = admission->source;
    if (source && !path_is_folder(source) && !path_is_file(source))
        return error_input(error, "there is no folder or archive at %s", source);
    if (source && store_is_at(source))
        return error_input(
            error,
            "%s is a run folder, not a download. To carry on with it: gemm-grader grade --out %s",
            source, source);
    /* Dates are read in the assignment's zone, which may be the run's: they are checked later. */
    struct admission dateless = {.given = {[COPY_ASSIGNMENT] = admission->given[COPY_ASSIGNMENT],
                                           [COPY_ROSTER] = admission->given[COPY_ROSTER]}};
    struct plan *plan = plan_new(NULL);
    bool ok = plan_take_policy(plan, &dateless, error);
    plan_free(plan);
    return ok;
}

bool admission_apply(const struct admission *admission, struct store *store, struct error *error)
{
    struct plan *plan = plan_new(store);
    plan->writes = true;
    bool ok = plan_make(plan, admission, error) &&
              references_store(plan, admission->given[COPY_ASSIGNMENT], store, error) &&
              skeleton_store(plan, store, error) && copies_store(plan, error) &&
              manifest_save(store, &plan->manifest, error);
    if (ok && admission->source) {
        struct buffer notes = buffer_with_cap(NOTES_LONGEST);
        roll_write_notes(&plan->roll, &plan->manifest, &notes);
        fputs(buffer_text(&notes), stderr);
        buffer_free(&notes);
    }
    plan_free(plan);
    return ok;
}

bool admission_rehearse(const struct admission *admission, const struct store *store,
                        struct buffer *out, struct error *error)
{
    struct plan *plan = plan_new(store);
    bool ok = plan_make(plan, admission, error);
    if (ok) {
        roll_write_table(&plan->roll, out);
        roll_write_notes(&plan->roll, &plan->manifest, out);
        warnings_print(plan->roll.warnings);
    }
    plan_free(plan);
    return ok;
}

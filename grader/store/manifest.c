#include "grader/store/manifest.h"

#include "grader/base/pattern.h"

#include <string.h>

struct manifest manifest_empty(void)
{
    return (struct manifest){g_ptr_array_new_with_free_func(attempt_free),
                             g_ptr_array_new_with_free_func(g_free)};
}

void manifest_free(struct manifest *manifest)
{
    g_clear_pointer(&manifest->attempts, g_ptr_array_unref);
    g_clear_pointer(&manifest->notes, g_ptr_array_unref);
}

static guint student_hash(const void *attempt)
{
    return g_str_hash(((const struct attempt *)attempt)->id);
}

static gboolean student_equal(const void *left, const void *right)
{
    const struct attempt *a = left;
    const struct attempt *b = right;
    return a->site == b->site && strcmp(a->id, b->id) == 0;
}

static bool is_same_attempt(const struct attempt *old, const struct attempt *next)
{
    /* The time of an attempt that is now marked LATE may, once it is given, be past the cut-off. */
    if (next->marked_late && !old->marked_late)
        return false;
    bool same_files = hash_equal(next->source, old->source);
    if (next->time == TIME_NONE || old->time == TIME_NONE)
        return same_files;
    return next->time == old->time || strcmp(next->origin, old->origin) == 0;
}

/* Hands on what staff did to an attempt, and says whether the download has that attempt again. */
static bool attempt_hand_on(const struct attempt *old, const GPtrArray *successors)
{
    bool is_repeated = false;
    for (guint i = 0; i < successors->len; i++) {
        struct attempt *next = successors->pdata[i];
        bool is_same = !is_repeated && is_same_attempt(old, next);
        if (is_same && old->decision.kind != DECISION_NONE)
            attempt_decide(next, old->decision);
        bool attachment_fits =
            old->decision.source.text[0] ? is_same : hash_equal(next->source, old->source);
        if (old->attachment.source.text[0] && attachment_fits) {
            next->attachment.source = old->attachment.source;
            next->attachment.time = old->attachment.time;
            attempt_text_set(&next->attachment.reason, "%s", old->attachment.reason);
        }
        is_repeated |= is_same;
    }
    return is_repeated;
}

static bool is_worth_keeping(const struct attempt *old)
{
    return old->time != TIME_NONE || old->source.text[0] || old->decision.kind != DECISION_NONE;
}

/* A file may have been taken in before under another id, because its name was misread. It is then
 * known by its content and its path, less the letters that depend on an encoding. */
static char *file_key(const struct attempt *attempt, bool encoding_changed)
{
    static struct pattern encoded = {.text = "[^ -~]+"};
    g_autofree char *origin =
        encoding_changed ? pattern_remove(&encoded, attempt->origin) : g_strdup(attempt->origin);
    return g_strconcat(attempt->source.text, origin, NULL);
}

size_t manifest_inherit(struct manifest *download, struct manifest *earlier, bool encoding_changed)
{
    g_autoptr(GHashTable) by_student =
        g_hash_table_new_full(student_hash, student_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_file = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < download->attempts->len; i++) {
        struct attempt *next = download->attempts->pdata[i];
        if (!g_hash_table_contains(by_student, next))
            g_hash_table_insert(by_student, next, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_student, next), next);
        g_hash_table_insert(by_file, file_key(next, encoding_changed),
                            g_hash_table_lookup(by_student, next));
    }
    size_t absent = 0;
    gint place = 0;
    for (guint i = 0; i < earlier->attempts->len; i++) {
        struct attempt *old = earlier->attempts->pdata[i];
        const GPtrArray *successors = g_hash_table_lookup(by_student, old);
        /* A plain path need not name its student, as when each is graded from a folder alone. */
        if (!successors &&
            (old->site != SITE_PLAIN || (encoding_changed && !g_str_is_ascii(old->id)))) {
            g_autofree char *key = file_key(old, encoding_changed);
            successors = *old->origin ? g_hash_table_lookup(by_file, key) : NULL;
        }
        absent += !successors && !*old->job;
        bool is_kept = *old->job || !successors ||
                       (!attempt_hand_on(old, successors) && is_worth_keeping(old));
        if (is_kept)
            g_ptr_array_insert(download->attempts, *old->job ? -1 : place++,
                               g_steal_pointer(&earlier->attempts->pdata[i]));
    }
    g_ptr_array_set_size(earlier->attempts, 0);
    return absent;
}

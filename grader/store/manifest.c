#include "grader/store/manifest.h"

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

static void attachment_hand_on(struct attempt *old, const GPtrArray *successors)
{
    for (guint i = 0; old->attachment.source.text[0] && i < successors->len; i++) {
        struct attempt *next = successors->pdata[i];
        if (hash_equal(next->source, old->source)) {
            g_free(next->attachment.reason);
            next->attachment = old->attachment;
            next->attachment.reason = g_strdup(old->attachment.reason);
        }
    }
}

static bool attempt_is_superseded(const struct attempt *old, const GPtrArray *successors)
{
    for (guint i = 0; i < successors->len; i++) {
        const struct attempt *next = successors->pdata[i];
        /* Its time, once given, may be past the cut-off. */
        if (next->marked_late && !old->marked_late)
            continue;
        bool same = next->time == TIME_NONE
                        ? hash_equal(next->source, old->source)
                        : next->time == old->time || strcmp(next->origin, old->origin) == 0;
        if (same || old->time == TIME_NONE)
            return true;
    }
    return false;
}

size_t manifest_inherit(struct manifest *download, struct manifest *earlier)
{
    g_autoptr(GHashTable) by_student =
        g_hash_table_new_full(student_hash, student_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < download->attempts->len; i++) {
        struct attempt *next = download->attempts->pdata[i];
        if (!g_hash_table_contains(by_student, next))
            g_hash_table_insert(by_student, next, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_student, next), next);
    }
    size_t absent = 0;
    gint place = 0;
    for (guint i = 0; i < earlier->attempts->len; i++) {
        struct attempt *old = earlier->attempts->pdata[i];
        const GPtrArray *successors = g_hash_table_lookup(by_student, old);
        if (successors)
            attachment_hand_on(old, successors);
        else
            absent++;
        if (!successors || !attempt_is_superseded(old, successors))
            g_ptr_array_insert(download->attempts, place++,
                               g_steal_pointer(&earlier->attempts->pdata[i]));
    }
    g_ptr_array_set_size(earlier->attempts, 0);
    return absent;
}

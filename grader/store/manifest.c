#include "grader/store/manifest.h"

#include <string.h>

static void attempt_free(void *pointer)
{
    struct attempt *attempt = pointer;
    if (!attempt)
        return;
    g_free(attempt->id);
    g_free(attempt->name);
    g_free(attempt->origin);
    g_free(attempt->clock);
    g_free(attempt->problem);
    g_free(attempt->notes);
    g_free(attempt->attachment.reason);
    g_free(attempt);
}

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

struct attempt *manifest_add(struct manifest *manifest, const struct found_attempt *found,
                             struct hash source)
{
    GString *notes = g_string_new("");
    for (size_t i = 0; i < found->note_count; i++)
        g_string_append_printf(notes, "%s\n", found->notes[i]);
    struct attempt *added = g_new(struct attempt, 1);
    *added = (struct attempt){.site = found->site,
                              .id = g_strdup(found->id),
                              .name = g_strdup(found->name),
                              .origin = g_strdup(found->origin),
                              .time = found->time,
                              .clock = g_strdup(found->clock),
                              .marked_late = found->marked_late,
                              .state = found->state,
                              .problem = g_strdup(found->problem),
                              .notes = g_string_free(notes, FALSE),
                              .source = source,
                              .attachment = {.time = TIME_NONE, .reason = g_strdup("")}};
    g_ptr_array_add(manifest->attempts, added);
    return added;
}

struct hash attempt_source(const struct attempt *attempt)
{
    return attempt->attachment.source.text[0] ? attempt->attachment.source : attempt->source;
}

static guint owner_hash(const void *attempt)
{
    return g_str_hash(((const struct attempt *)attempt)->id);
}

static gboolean owner_equal(const void *left, const void *right)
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
    g_autoptr(GHashTable) by_owner =
        g_hash_table_new_full(owner_hash, owner_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < download->attempts->len; i++) {
        struct attempt *next = download->attempts->pdata[i];
        if (!g_hash_table_contains(by_owner, next))
            g_hash_table_insert(by_owner, next, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_owner, next), next);
    }
    size_t absent = 0;
    gint place = 0;
    for (guint i = 0; i < earlier->attempts->len; i++) {
        struct attempt *old = earlier->attempts->pdata[i];
        const GPtrArray *successors = g_hash_table_lookup(by_owner, old);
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

#include "grader/store/manifest.h"

#include <string.h>

static void hand_in_free(void *pointer)
{
    struct hand_in *hand_in = pointer;
    if (!hand_in)
        return;
    g_free(hand_in->id);
    g_free(hand_in->name);
    g_free(hand_in->origin);
    g_free(hand_in->clock);
    g_free(hand_in->problem);
    g_free(hand_in->notes);
    g_free(hand_in->attachment.reason);
    g_free(hand_in);
}

struct manifest manifest_empty(void)
{
    return (struct manifest){g_ptr_array_new_with_free_func(hand_in_free),
                             g_ptr_array_new_with_free_func(g_free)};
}

void manifest_free(struct manifest *manifest)
{
    g_clear_pointer(&manifest->hand_ins, g_ptr_array_unref);
    g_clear_pointer(&manifest->notes, g_ptr_array_unref);
}

struct hand_in *manifest_add(struct manifest *manifest, const struct attempt *attempt,
                             struct hash source)
{
    GString *notes = g_string_new("");
    for (size_t i = 0; i < attempt->note_count; i++)
        g_string_append_printf(notes, "%s\n", attempt->notes[i]);
    struct hand_in *added = g_new(struct hand_in, 1);
    *added = (struct hand_in){.site = attempt->site,
                              .id = g_strdup(attempt->id),
                              .name = g_strdup(attempt->name),
                              .origin = g_strdup(attempt->origin),
                              .time = attempt->time,
                              .clock = g_strdup(attempt->clock),
                              .marked_late = attempt->marked_late,
                              .state = attempt->state,
                              .problem = g_strdup(attempt->problem),
                              .notes = g_string_free(notes, FALSE),
                              .source = source,
                              .attachment = {.time = TIME_NONE, .reason = g_strdup("")}};
    g_ptr_array_add(manifest->hand_ins, added);
    return added;
}

struct hash hand_in_source(const struct hand_in *hand_in)
{
    return hand_in->attachment.source.text[0] ? hand_in->attachment.source : hand_in->source;
}

static guint owner_hash(const void *hand_in)
{
    return g_str_hash(((const struct hand_in *)hand_in)->id);
}

static gboolean owner_equal(const void *left, const void *right)
{
    const struct hand_in *a = left;
    const struct hand_in *b = right;
    return a->site == b->site && strcmp(a->id, b->id) == 0;
}

static void attachment_hand_on(struct hand_in *old, const GPtrArray *successors)
{
    for (guint i = 0; old->attachment.source.text[0] && i < successors->len; i++) {
        struct hand_in *next = successors->pdata[i];
        if (hash_equal(next->source, old->source)) {
            g_free(next->attachment.reason);
            next->attachment = old->attachment;
            next->attachment.reason = g_strdup(old->attachment.reason);
        }
    }
}

static bool hand_in_is_superseded(const struct hand_in *old, const GPtrArray *successors)
{
    for (guint i = 0; i < successors->len; i++) {
        const struct hand_in *next = successors->pdata[i];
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
    for (guint i = 0; i < download->hand_ins->len; i++) {
        struct hand_in *next = download->hand_ins->pdata[i];
        if (!g_hash_table_contains(by_owner, next))
            g_hash_table_insert(by_owner, next, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_owner, next), next);
    }
    size_t absent = 0;
    gint place = 0;
    for (guint i = 0; i < earlier->hand_ins->len; i++) {
        struct hand_in *old = earlier->hand_ins->pdata[i];
        const GPtrArray *successors = g_hash_table_lookup(by_owner, old);
        if (successors)
            attachment_hand_on(old, successors);
        else
            absent++;
        if (!successors || !hand_in_is_superseded(old, successors))
            g_ptr_array_insert(download->hand_ins, place++,
                               g_steal_pointer(&earlier->hand_ins->pdata[i]));
    }
    g_ptr_array_set_size(earlier->hand_ins, 0);
    return absent;
}

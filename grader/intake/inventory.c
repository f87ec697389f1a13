#include "grader/intake/inventory.h"

#include "grader/intake/names.h"

#include <string.h>

static void placement_free(void *pointer)
{
    struct placement *placement = pointer;
    g_free(placement->path);
    g_free(placement->inner);
    g_free(placement);
}

static void owner_free(void *pointer)
{
    struct owner *owner = pointer;
    g_free(owner->key);
    g_free(owner->id);
    g_free(owner->name);
    g_free(owner->time);
    g_free(owner->note);
    g_free(owner);
}

void layout_init(struct layout *layout, const char *name)
{
    *layout = (struct layout){.name = path_stem(name),
                              .placements = g_ptr_array_new_with_free_func(placement_free),
                              .owners = g_ptr_array_new_with_free_func(owner_free),
                              .notes = g_ptr_array_new_with_free_func(g_free),
                              .by_path = g_hash_table_new(g_str_hash, g_str_equal),
                              .by_key = g_hash_table_new(g_str_hash, g_str_equal)};
}

void layout_free(struct layout *layout)
{
    g_free(layout->name);
    g_hash_table_unref(layout->by_path);
    g_hash_table_unref(layout->by_key);
    g_ptr_array_unref(layout->placements);
    g_ptr_array_unref(layout->owners);
    g_ptr_array_unref(layout->notes);
}

void layout_add(struct layout *layout, const char *path, enum entry_kind kind)
{
    if (!*path)
        return;
    struct placement *placement = g_hash_table_lookup(layout->by_path, path);
    if (!placement) {
        placement = g_new0(struct placement, 1);
        placement->path = g_strdup(path);
        g_ptr_array_add(layout->placements, placement);
        g_hash_table_insert(layout->by_path, placement->path, placement);
    }
    placement->kind = MAX_OF(placement->kind, kind);
}

const struct placement *layout_find(const struct layout *layout, const char *path)
{
    return g_hash_table_lookup(layout->by_path, path);
}

struct owner *layout_owner(struct layout *layout, const char *key, const char *id)
{
    struct owner *owner = g_hash_table_lookup(layout->by_key, key);
    if (owner)
        return owner;
    owner = g_new(struct owner, 1);
    *owner = (struct owner){.key = g_strdup(key),
                            .id = g_strdup(id),
                            .name = g_strdup(""),
                            .time = g_strdup(""),
                            .note = g_strdup(""),
                            .index = layout->owners->len};
    g_ptr_array_add(layout->owners, owner);
    g_hash_table_insert(layout->by_key, owner->key, owner);
    return owner;
}

static int placements_compare(const void *left, const void *right)
{
    return strcmp((*(struct placement *const *)left)->path,
                  (*(struct placement *const *)right)->path);
}

void layout_settle(struct layout *layout)
{
    g_ptr_array_sort(layout->placements, placements_compare);
    if (!layout_settle_by_names(layout))
        layout_settle_by_folders(layout);
}

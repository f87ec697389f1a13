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

void inventory_init(struct inventory *inventory, const char *name, struct language_list accepted)
{
    *inventory =
        (struct inventory){.accepted = accepted,
                           .name = path_stem(name),
                           .placements = g_ptr_array_new_with_free_func(placement_free),
                           .found = manifest_empty(),
                           .by_path = g_hash_table_new(g_str_hash, g_str_equal),
                           .by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void inventory_free(struct inventory *inventory)
{
    g_free(inventory->name);
    g_hash_table_unref(inventory->by_path);
    g_hash_table_unref(inventory->by_key);
    g_ptr_array_unref(inventory->placements);
    manifest_free(&inventory->found);
}

void inventory_add(struct inventory *inventory, const char *path, enum entry_kind kind)
{
    if (!*path)
        return;
    struct placement *placement = g_hash_table_lookup(inventory->by_path, path);
    if (!placement) {
        placement = g_new0(struct placement, 1);
        placement->kind = kind;
        placement->path = g_strdup(path);
        g_ptr_array_add(inventory->placements, placement);
        g_hash_table_insert(inventory->by_path, placement->path, placement);
    }
    /* A name may come twice, as a clone's does. A link is never passed off as anything else. */
    if (kind != ENTRY_FILE && placement->kind != ENTRY_LINK &&
        (kind != ENTRY_FOLDER || placement->kind != ENTRY_CLONE))
        placement->kind = kind;
}

const struct placement *inventory_find(const struct inventory *inventory, const char *path)
{
    return g_hash_table_lookup(inventory->by_path, path);
}

struct attempt *inventory_attempt(struct inventory *inventory, const char *key, const char *id)
{
    struct attempt *attempt = g_hash_table_lookup(inventory->by_key, key);
    if (attempt)
        return attempt;
    attempt = attempt_new(inventory->site, id);
    g_ptr_array_add(inventory->found.attempts, attempt);
    g_hash_table_insert(inventory->by_key, g_strdup(key), attempt);
    return attempt;
}

static int placements_compare(const void *left, const void *right)
{
    return strcmp((*(struct placement *const *)left)->path,
                  (*(struct placement *const *)right)->path);
}

void inventory_sort(struct inventory *inventory)
{
    g_ptr_array_sort(inventory->placements, placements_compare);
}

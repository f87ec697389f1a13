#include "grader/base/index.h"

bool index_add(GHashTable **index, char *key, const void *person)
{
    if (!*index)
        *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    void *holder = NULL;
    bool is_alone = !g_hash_table_lookup_extended(*index, key, NULL, &holder) || holder == person;
    g_hash_table_insert(*index, key, is_alone ? (void *)person : NULL);
    return is_alone;
}

const void *index_find(GHashTable *index, const char *key)
{
    return index ? g_hash_table_lookup(index, key) : NULL;
}

/* A look-up of people by key, in which a key that two of them share finds neither. NULL is the
 * empty index; free any other with g_hash_table_unref. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Takes the key, which came from g_malloc. Returns false if someone else has it too. */
bool index_add(GHashTable **index, char *key, const void *person);

const void *index_find(GHashTable *index, const char *key);

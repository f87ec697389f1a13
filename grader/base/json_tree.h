/* What cJSON lacks for building and freeing trees. */
#pragma once

#include "harness/base/json.h"

#include <glib.h>

/* Lets `g_autoptr(cJSON)` free a tree when it goes out of scope. */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* Sets a key, in place of any value that it had. Takes `value` whether or not this succeeds. A NULL
 * `object` or `value` is reported as lack of memory. */
bool json_put(cJSON *object, const char *key, cJSON *value, struct error *error);

/* Lets `g_autoptr(cJSON)` free a tree when it goes out of scope. */
#ifndef BASE_JSON_CLEANUP_H
#define BASE_JSON_CLEANUP_H

#include "harness/base/json.h"

#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

#endif

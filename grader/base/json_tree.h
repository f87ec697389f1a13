/* Lets `g_autoptr(cJSON)` free a tree when it goes out of scope. */
#pragma once

#include "harness/base/json.h"

#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

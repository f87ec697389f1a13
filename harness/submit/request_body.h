/* The body that takes a submission to the queue, which docs/api.md describes. */
#pragma once

#include "harness/model/assignment.h"

/* Reads the files that `test` would read at `path`, byte for byte, so that a receipt's hash is the
 * file's own. Returns JSON text for cJSON_free, or NULL. Fails as source_load does. */
char *request_body_of(const struct assignment *assignment, const char *path, struct error *error);

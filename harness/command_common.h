/* What several commands do alike: read shapes, and give out what they made. */
#pragma once

#include "harness/base/command.h"
#include "harness/base/json.h"
#include "harness/model/shape.h"

/* Adds each --shape to `shapes`, which has room for `most`. */
bool shapes_read(const struct arguments *arguments, struct shape *shapes, size_t *count,
                 size_t most, struct error *error);

bool is_terminal(int descriptor);
bool colour_is_wanted(void);

/* Whether standard output is for the JSON alone. */
bool prints_json(const struct arguments *arguments);

/* Prints the text, and writes the JSON where --json says; with `--json -`, prints the JSON instead.
 * Deletes the JSON. */
bool outputs_deliver(const struct arguments *arguments, const struct buffer *text, cJSON *json,
                     struct error *error);

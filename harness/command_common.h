/* How the commands give out what they made. */
#pragma once

#include "harness/base/command.h"
#include "harness/base/json.h"

bool is_terminal(int descriptor);
bool colour_is_wanted(void);

/* Prints the text, and writes the JSON where --json says; with `--json -`, prints the JSON instead.
 * Deletes the JSON. */
bool outputs_deliver(const struct arguments *arguments, const struct buffer *text, cJSON *json,
                     struct error *error);

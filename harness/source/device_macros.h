/* Asks a device's compiler about its own macros, such as __AVX2__, so that the simulator and our
 * own reading can take the same side of an #if as the device does.
 *
 * The question is a text that never builds. The answers are the messages in its build log. */
#pragma once

#include "harness/source/source.h"

#define DEVICE_MACROS_LARGEST (64 * KIB)

/* Leaves `question` empty if the source tests only macros of its own. */
bool device_macros_ask(const struct source *source, struct buffer *question, struct error *error);

/* Fills the source's `device_macros`. False if the log holds no answer. */
bool device_macros_learn(struct source *source, const char *log);

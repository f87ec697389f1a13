/* Makes right kernels from styles.cl, by choosing one style for each of its axes: how tiles are
 * loaded, multiplied, combined and stored, how ids and barriers are spelled, and the plan. */
#pragma once

#include "tests/studies/mutation/trial.h"

/* Adds `count` different kernels, each named by its styles. */
bool kernels_generate(guint64 seed, guint count, GPtrArray *trials, GError **error);

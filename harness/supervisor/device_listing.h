/* Finds out which devices the machine has. A worker does the asking, so that the supervisor loads
 * no driver. */
#pragma once

#include "harness/process/keeper.h"
#include "harness/worker/protocol.h"

/* Lists OpenCL's devices, and then any others that this language can use.
 *
 * Starting a GPU's driver takes the best part of a second. So if DEVICE_CACHE_VARIABLE names a
 * folder, the first harness leaves its answer there, and the others wait for that and take it. */
bool devices_list(const struct keeper *keeper, enum language_id language,
                  struct device_addresses *found, struct error *error);

/* Lists the machine's devices. A worker does the asking, so the supervisor loads no driver. */
#ifndef PROCESS_DEVICE_LISTING_H
#define PROCESS_DEVICE_LISTING_H

#include "harness/process/keeper.h"
#include "harness/worker/protocol.h"

/* Fills both, in the same order. Having no device is no error. */
bool devices_survey(const struct keeper *keeper, struct device_survey *survey,
                    struct device_list *list, struct error *error);

#endif

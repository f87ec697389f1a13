/* Learns what the machine can do by trying it. */
#pragma once

#include "harness/model/device.h"

/* What this machine can do for a kernel on its default device. */
struct machine_report {
    struct device_list devices;
    bool oclgrind;
    bool confined;
    char confinement[400];
};

/* With `devices_only`, nothing else is tried. Having no device is an error that says what to
 * install. */
bool machine_examine(struct machine_report *machine, bool devices_only, struct error *error);

/* Learns what the machine can do by trying it. */
#pragma once

#include "harness/model/device.h"

/* What this machine can do for a kernel on its default device. */
struct machine_report {
    struct device_list devices;
    bool oclgrind;
    bool confined;
    char confinement[400];
    char inspection[400]; /* why `oclgrind` is false, if it is installed */
    char profiling[200];  /* why no kernel can be profiled, or "" */
    bool cuda_on_gpu;
    char cuda[400];  /* where CUDA can run, and what it lacks */
    char fault[400]; /* why no kernel can run, or "" */
};

/* With `devices_only`, nothing else is tried. Having no device is an error that says what to
 * install. */
bool machine_examine(struct machine_report *machine, bool devices_only, struct error *error);

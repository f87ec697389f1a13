/* Tests one kernel on one device.
 *
 * The supervisor is this process. It is trusted, and loads no driver and no student code: it draws
 * the inputs, holds the clock and the limits, checks the output and writes the result.
 *
 * A worker is this program executed afresh. It confines itself, then builds and launches what it is
 * sent. On a CPU a kernel is native code in that process, so a worker is told no seed and no
 * expected value, and nothing that it says is believed. One worker holds the real device and
 * another runs under Oclgrind; either may be killed at any moment, and is then replaced.
 *
 * The keeper kills the workers and removes their folder if the supervisor dies.
 *
 *     supervisor.c   which cases run, and in what order
 *     case_run.c     one case: launch, inspect, time, explain
 *     runner*.c      one launch: build, plan, draw inputs, run, verify
 *     worker_link.c  one request to a worker, within its limits
 *
 * Hidden cases run last, so that nothing a kernel learns from them can reach a visible one. */
#ifndef SUPERVISOR_SUPERVISOR_H
#define SUPERVISOR_SUPERVISOR_H

#include "harness/model/result.h"

#include <stdint.h>

struct test_order {
    const char *path; /* a kernel, or its folder */
    const struct assignment *assignment;
    const char *device; /* as for device_choose */
    uint64_t seed;
    struct shape shapes[CASES_MOST]; /* if there are any, they replace the assignment's cases */
    size_t shape_count;
    bool groups[GROUP_COUNT]; /* if any is set, only those run */
    bool no_inspection;
    bool require_confinement;
    bool fail_fast;
    void (*announce_wait)(void); /* the first time that the device is busy; may be NULL */
                                 /* Called before each case. May be NULL. */
    void (*announce)(const struct test_case *next, size_t done, size_t count,
                     const struct device *device);
};

/* Fills an initialised result, with `system-error` if the machine fails. Returns false only for an
 * order that cannot be meant: no such path, no such device, no case to run. */
bool supervisor_test(const struct test_order *order, struct result *result, struct error *error);

/* What this machine can do for a kernel on its default device. */
struct machine {
    struct device_list devices;
    bool oclgrind;
    bool confined;
    char confinement[400];
};

/* With `devices_only`, nothing else is tried. Having no device is an error that says what to
 * install. */
bool supervisor_examine_machine(struct machine *machine, bool devices_only, struct error *error);

#endif

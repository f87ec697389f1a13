/* What every launch of one test shares: the device and its lock, the seed, and the
 * account of where the time goes. */
#ifndef SUPERVISOR_DEVICE_ACCESS_H
#define SUPERVISOR_DEVICE_ACCESS_H

#include "harness/check/problem.h"
#include "harness/plan/rule.h"
#include "harness/process/device_lock.h"
#include "harness/process/keeper.h"
#include "harness/worker/protocol.h"

#define SHAPES_REMEMBERED 512

struct rig {
    const struct assignment *assignment;
    const struct source *source;
    uint64_t seed;
    bool confine;
    struct keeper keeper;
    struct device_list devices;
    struct device_address address;
    struct device_lock lock;
    size_t arena_size;
    bool confined; /* the first worker was, so every later one must be */
    bool alone;    /* a shared hold is taken as an exclusive one */
    bool has_rule; /* once the launch has been inferred */
    struct launch_rule rule;
    struct {
        struct shape shape;
        uint64_t launches;
    } drawn[SHAPES_REMEMBERED];
    size_t drawn_count;
    uint64_t launches;
    struct time_spent seconds;
    double *phase; /* the member of `seconds` that is running */
    double phase_start;
};

/* Starts the keeper, and chooses a device as device_choose does. Zero the rig and set its first
 * four members before; close it whatever this returns. */
bool rig_open(struct rig *rig, const char *device, struct error *error);
void rig_close(struct rig *rig);

/* Sizes the arenas for these cases, and for the launches that explain them. */
void rig_make_room(struct rig *rig, const struct test_case *cases, size_t count);

bool rig_is_cpu(const struct rig *rig);

/* Charges time to `phase` from now on, and returns the phase that was running. */
double *rig_enter(struct rig *rig, double *phase);

/* Sets the lock if the device is of this type; the wait is charged to nothing else. A CPU is locked
 * for whole stages, since all work competes for it, and a GPU only while it is in use. */
bool rig_hold(struct rig *rig, enum device_type type, enum lock_mode mode, struct error *error);

/* Takes a CPU's shared lock afresh, so that a test that is waiting to time goes first. */
bool rig_take_turn(struct rig *rig, struct error *error);

/* Gives the problem keys that no earlier launch had. The nth launch of a shape gets the same ones
 * under the same seed, whatever came before, so that a failure can be repeated alone. */
void rig_choose_keys(struct rig *rig, struct problem *problem);

#endif

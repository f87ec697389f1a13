/* The device that one command works on: finding it, and taking turns on it with other tests. */
#pragma once

#include "harness/process/device_lock.h"
#include "harness/process/keeper.h"
#include "harness/supervisor/time_account.h"
#include "harness/worker/protocol.h"

struct device_access {
    struct keeper keeper;
    struct device_list devices; /* all that the machine has */
    enum language_id language;
    struct device_address address;
    struct device_lock lock;
    bool alone; /* a shared hold is taken as an exclusive one */
    struct time_account account;
};

/* Starts the keeper, and chooses a device for a submission in this language. Close it whatever this
 * returns; closing a zeroed one is harmless. */
bool access_open(struct device_access *access, enum language_id language, const char *device,
                 struct error *error);
void access_close(struct device_access *access);

bool access_is_cpu(const struct device_access *access);

/* Whether this is CUDA on a CPU, which checks a kernel but gives no time. */
bool access_emulates(const struct device_access *access);

/* Sets the lock if the device is of this type; the wait is charged to nothing else. A CPU is locked
 * for whole stages, since all work competes for it, and a GPU only while it is in use. */
bool access_hold(struct device_access *access, enum device_type type, enum lock_mode mode,
                 struct error *error);

/* Takes a CPU's shared lock afresh, so that a test that is waiting to time goes first. */
bool access_take_turn(struct device_access *access, struct error *error);

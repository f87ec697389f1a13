/* A back end carries plans out on one kind of device, through one driver's interface. The worker
 * answers each request by calling one of these functions.
 *
 * An error of kind ERROR_SUBMISSION means that the driver refused the student's code. Any other is
 * the machine's fault. */
#pragma once

#include "harness/worker/protocol.h"

/* Tells the supervisor that the driver has finished compiling, and that student code now runs. */
typedef bool start_notice(struct error *error);

/* For a GPU: how much memory is filled as a run-up, and how much is worth pinning for copies. */
#define RUN_UP_BYTES (64 * MIB) /* on an H100, more changes a time by 0.1% at most */
#define BYTES_WORTH_PINNING (16 * MIB)

struct back_end {
    enum language_id language;
    size_t state_size; /* each `state` below is one block of this size, zeroed before `open` */

    /* Appends its devices. One that does not answer is left out. */
    void (*list)(struct device_addresses *found);

    /* May be NULL. It comes before `open`, and before the worker has the arena or is confined. */
    bool (*prepare)(void *state, const struct open_request *request, struct error *error);

    /* `arena` is the memory that the supervisor shares, laid out as check/layout.h says. */
    bool (*open)(void *state, const struct open_request *request, char *arena,
                 struct device_limits *limits, struct error *error);

    /* Appends the compiler's log whether or not the build succeeds. */
    bool (*build)(void *state, const struct buffer *text, bool unoptimised, struct buffer *log,
                  struct error *error);

    /* Runs the code by which the submission describes its plan, and appends what that wrote. */
    bool (*record)(void *state, struct shape shape, start_notice *notice, struct buffer *record,
                   struct error *error);

    /* Only for OpenCL, whose launches the supervisor binds. */
    bool (*describe)(void *state, const char *kernel, struct signature *signature,
                     struct error *error);

    /* Makes the plan's buffers and readies its steps. The plan lives until the next call. */
    bool (*bind)(void *state, const struct plan *plan, struct error *error);

    /* Copies every buffer between the arena and the device. */
    bool (*transfer)(void *state, enum transfer direction, struct error *error);

    /* `notice` may be NULL. Sets the reply's time, and REPLY_FAULTED if a step failed as it ran. */
    bool (*run)(void *state, const struct run_request *run, start_notice *notice,
                struct worker_reply *reply, struct error *error);

    /* May be NULL. After any of these has failed: whether the back end can say exactly why. */
    bool (*report)(void *state, struct worker_report *report);
};

/* Ends with NULL. A test build links its own table in place of back_ends.c. */
extern const struct back_end *const back_ends[];

extern const struct back_end opencl_back_end, cuda_gpu_back_end, cuda_cpu_back_end;

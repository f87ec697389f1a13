/* The submission on one device, real or simulated. A runner starts, builds and plans whenever it
 * must, so after any failure the next call simply gets a new worker.
 *
 * Its functions return whether all went well, and otherwise say why in the outcome. */
#ifndef SUPERVISOR_RUNNER_H
#define SUPERVISOR_RUNNER_H

#include "harness/check/verify.h"
#include "harness/process/arena.h"
#include "harness/process/worker_link.h"
#include "harness/source/unit.h"
#include "harness/supervisor/device_access.h"

struct outcome {
    enum verdict verdict;
    struct finding finding; /* its detail lives until the runner's next call */
    struct mismatch worst;  /* `units` is NAN unless C was verified */
    double seconds;
};

enum build_state {
    BUILD_NONE,
    BUILD_READY,
    BUILD_FAILED
};

struct runner {
    struct rig *rig;
    bool unoptimised;
    int overruns; /* how often a worker was stopped at a time limit */
    struct arena arena;
    struct worker worker;
    struct opened opened;
    struct unit unit;
    enum build_state build;
    struct buffer build_log;
    struct outcome build_failure;
    bool planned; /* the next four members are for `asked` */
    struct shape asked, padded;
    struct plan plan;
    struct signature signature;
    struct buffer detail;
    struct geometry geometry; /* of the last launch */
    struct problem problem;   /* likewise, and still in the arena */
};

/* With `oclgrind`, the runner's device is the simulator. */
void runner_init(struct runner *runner, struct rig *rig, const char *oclgrind);
void runner_free(struct runner *runner);

/* Kills the worker, and forgets a build that failed. */
void runner_forget(struct runner *runner);

bool runner_is_simulated(const struct runner *runner);

/* Starts a worker unless one is running, which fills `opened`. */
bool runner_start(struct runner *runner, struct outcome *outcome);

/* The same, but if the driver will not work confined, gives confinement up for the whole rig.
 * `opened` then says so. */
bool runner_start_confined(struct runner *runner, struct outcome *outcome);

/* Goes as far as the plan and the kernel's arguments for this shape. */
bool runner_prepare(struct runner *runner, struct shape shape, struct outcome *outcome);

struct launch {
    struct shape shape;
    enum input_style style;
    const struct geometry *geometry; /* NULL for the declared or inferred one */
    bool timed;
    bool quick; /* see struct run_request */
};

/* Launches once on new inputs and, on a real device, checks everything that came back. */
bool runner_launch(struct runner *runner, const struct launch *launch, struct outcome *outcome);

/* Set a failure, and evaluate to false. */
void outcome_set(struct outcome *outcome, enum verdict verdict, enum finding_kind kind,
                 const char *format, ...) PRINTF_LIKE(4);
#define outcome_fail(...) (outcome_set(__VA_ARGS__), error_false())
#define outcome_blame_machine(outcome, error) \
    outcome_fail(outcome, VERDICT_SYSTEM_ERROR, FINDING_CRASH, "%s", (error)->message)

/* Turns a failed link, or a reply other than REPLY_DONE, into an outcome. For the runner's files.
 */
bool runner_judge_reply(struct runner *runner, enum link_status status, enum request_kind kind,
                        struct outcome *outcome);

#endif

/* Harness processes side by side. They share a device through its lock, so the pool only keeps
 * enough of them running: start while there is room, then wait for one. Our own kernels have places
 * of their own, one on each device, so they can be timed while students' work is under way. */
#pragma once

#include "grader/base/scratch.h"
#include "grader/measure/machine.h"
#include "grader/store/carry.h"

#include <glib.h>
#include <signal.h>

enum pool_work {
    WORK_WHOLE,
    WORK_TIMED_ONLY, /* for our own kernels: the timed cases, not inspected */
};

struct pool {
    const struct grading_machine *machine;
    struct assignment assignment; /* as it was when the pool opened, whatever is edited later */
    cJSON *json;                  /* the same, as it was written */
    struct scratch scratch;
    struct pool_slot *slots;
    int running; /* of WORK_WHOLE */
    sigset_t awaited, usual_mask;
    bool stopped;       /* by a signal */
    bool doubts_builds; /* those of our own kernels, which are otherwise kept */
    /* If it is set, this is called several times a second while pool_wait waits. It may start
     * harnesses, and wait for those that have ended. */
    bool (*on_wait)(void *context, struct error *error);
    void *wait_context;
};

/* Until it is closed, SIGINT, SIGTERM and SIGHUP make pool_wait fail instead of ending the program.
 * Close only a pool that opened; that ends its harnesses. */
bool pool_open(struct pool *pool, const struct grading_machine *machine,
               const char *assignment_path, struct error *error);
void pool_close(struct pool *pool);

/* Drops the cases that students may not know of. Call it before anything is started. */
bool pool_keep_public(struct pool *pool, const char *assignment_path, struct error *error);

/* Starts a harness on a kernel's files (see stored_files_new), for these cases. There must be room:
 * at most the machine's `jobs` of WORK_WHOLE run at once, and one of our own for each device. */
bool pool_start(struct pool *pool, const GPtrArray *files, enum pool_work work, case_set cases,
                void *context, struct error *error);

/* Waits up to `seconds` for one of WORK_WHOLE to end, and says whether pool_wait would now return
 * at once. It fails as pool_wait does, even in an empty pool. */
bool pool_watch(struct pool *pool, double seconds, bool *ended, struct error *error);

/* Waits for one of this kind to end. A harness that leaves no sound result gives a system error as
 * its result; false means that the whole batch must stop. Free `result` whatever happens. */
bool pool_wait(struct pool *pool, enum pool_work work, void **context, struct result *result,
               struct error *error);

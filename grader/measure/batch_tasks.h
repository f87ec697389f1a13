/* What an open batch has still to do. A task is one source, from when it is queued until its result
 * is settled. Only the batch's own modules include this. */
#pragma once

#include "grader/measure/batch_request.h"
#include "grader/measure/progress.h"
#include "grader/measure/watch.h"

struct task {
    struct hash source;
    char *label;
    struct record record; /* of its latest result that stands */
    case_set cases;       /* those to measure; the rest are carried over from earlier results */
    int system_errors;
    bool repeated_for_spread, repeated_for_drift;
    bool proved_faulty;
    bool waiting;
    bool only_retimes; /* it has passed, so a repeat is only of timed cases */
};

struct batch_work {
    const struct batch *batch;
    struct pool pool;
    struct drift_watch watch;
    struct batch_progress progress;
    struct setups setups;
    GPtrArray *tasks; /* until they are settled and their period has ended */
    GQueue waiting;
    GQueue unstored;
    bool awaits_mark;     /* nothing is stored until the reference kernel shows a fit machine */
    enum drift lasting;   /* for which it has given up */
    GPtrArray *period;    /* the tasks that were timed since the last look */
    double period_end;    /* after which nothing starts; infinite until something has */
    double last_result;   /* when it came */
    double vouched_until; /* 0 unless the reference kernel was steady as the pool emptied */
    int glances;          /* in this period */
    bool machine_doubted; /* a system error has stayed */
};

/* NULL on failure. The task is waiting if it has cases, but is not in the queue yet. */
struct task *task_new(struct batch_work *work, const struct batch_item *item, struct error *error);
void task_free(void *task);

struct result_key task_key(const struct batch_work *work, const struct task *task);

/* Tells the feeder, if there is one, that the task needs no more measuring. */
void task_settle(const struct batch_work *work, const struct task *task, const char *problem);

/* Every case that the batch's device takes. */
case_set work_cases(const struct batch_work *work);
case_set work_timed_cases(const struct batch_work *work);

/* Queues a task for each of the batch's items that lacks a measurement. */
bool work_queue(struct batch_work *work, struct error *error);

void work_repeat(struct batch_work *work, struct task *task);
bool work_start(struct batch_work *work, struct task *task, struct error *error);

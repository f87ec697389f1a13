#include "grader/dispatch/queue_work.h"

#include "grader/dispatch/missing.h"
#include "grader/dispatch/queue_line.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define POLL_SECONDS 0.2
/* The reference kernel is timed in a lull, so that a student's next try does not wait for it. */
#define LULL_SECONDS 15
#define ADOPTION_TRIES 50

struct queue_worker {
    const struct work_order *order;
    struct store store;
    struct assignment assignment;
    struct grading_machine machine;
    struct queue_line line;
    struct hash rules, sheets; /* their stamps when they were read */
};

/* Changes whenever a roster or another sheet does. */
static struct hash sheets_stamp(const struct store *store)
{
    g_autoptr(GString) stamp = g_string_new("");
    for (enum store_copy copy = 0; copy < COPY_COUNT; copy++) {
        struct stat status;
        if (copy != COPY_ASSIGNMENT && stat(store_copy_path(store, copy).text, &status) == 0)
            g_string_append_printf(stamp, "%d %jd %jd.%ld\n", copy, (intmax_t)status.st_size,
                                   (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    }
    return hash_of(stamp->str, stamp->len);
}

/* Changes whenever the assignment, the device or the reference kernel does. */
static struct hash rules_stamp(const struct store *store)
{
    struct buffer text = buffer_with_cap(2 * ASSIGNMENT_LARGEST);
    struct error unreadable; /* which is a change too */
    file_read(store_copy_path(store, COPY_ASSIGNMENT).text, &text, &unreadable);
    file_read(store_header_path(store).text, &text, &unreadable);
    struct hash stamp = hash_of(buffer_text(&text), text.length);
    buffer_free(&text);
    return stamp;
}

static bool store_reopen(struct queue_worker *worker, enum store_access access, struct error *error)
{
    struct store fresh;
    if (!store_open(&fresh, worker->order->run, access, error))
        return false;
    store_close(&worker->store);
    worker->store = fresh;
    return true;
}

/* The first worker of a run settles its device model. Several may start at once. */
static bool device_settle(struct queue_worker *worker, struct error *error)
{
    for (int tries = 1; !worker->store.device.name[0]; tries++) {
        if (store_reopen(worker, STORE_WRITE, error)) {
            if (!worker->store.device.name[0] &&
                !measure_adopt_device(&worker->store, &worker->machine.devices.devices[0], error))
                return false;
        } else if (tries == ADOPTION_TRIES) {
            return false;
        } else {
            g_usleep(G_USEC_PER_SEC / 10);
        }
        if (!store_reopen(worker, STORE_READ, error))
            return false;
    }
    return strcmp(worker->store.device.name, worker->machine.devices.devices[0].name) == 0 ||
           measure_find_machine(&worker->store, &worker->order->machine, false, &worker->machine,
                                error);
}

static bool worker_prepare(struct queue_worker *worker, struct error *error)
{
    if (!store_reopen(worker, STORE_READ, error))
        return false;
    struct store_path path = store_copy_path(&worker->store, COPY_ASSIGNMENT);
    if (!assignment_load(path.text, &worker->assignment, error))
        return false;
    if (worker->assignment.submit.per_hour == 0)
        return error_input(error,
                           "%s opens no queue; add: \"submit\": {\"per_hour\": 10, \"hands_in\": "
                           "false}",
                           path.text);
    if (!measure_find_machine(&worker->store, &worker->order->machine, false, &worker->machine,
                              error) ||
        !machine_check_fit(&worker->machine, &worker->assignment, error) ||
        !device_settle(worker, error))
        return false;
    worker->rules = rules_stamp(&worker->store);
    return true;
}

static void on_wait(void *worker)
{
    line_keep_alive(&((struct queue_worker *)worker)->line);
}

static void on_settled(void *worker, const struct settled_item *settled)
{
    GPtrArray *jobs = ((struct queue_worker *)worker)->line.jobs;
    for (guint i = 0; i < jobs->len; i++) {
        struct held_job *job = jobs->pdata[i];
        bool revised = job->stage == HELD_ANSWERED && settled->after_drift && !settled->problem;
        if (hash_equal(job->source, settled->source) && (job->stage == HELD_MEASURING || revised)) {
            job->stage = HELD_MEASURED;
            text_copy(job->problem, sizeof job->problem, settled->problem ? settled->problem : "");
        }
    }
}

static bool jobs_start(struct queue_worker *worker, struct batch_work *work, struct error *error)
{
    for (guint i = 0; i < worker->line.jobs->len; i++) {
        struct held_job *job = worker->line.jobs->pdata[i];
        if (job->stage != HELD_NEW)
            continue;
        job->stage = HELD_MEASURING;
        if (!batch_add(work, &(struct batch_item){job->source, job->id}, error))
            return false;
    }
    return true;
}

/* An assignment that cannot be read is being edited, and the last one serves meanwhile. */
static bool rules_have_changed(struct queue_worker *worker)
{
    struct hash sheets = sheets_stamp(&worker->store);
    worker->line.class_is_stale |= !hash_equal(sheets, worker->sheets);
    worker->sheets = sheets;
    if (hash_equal(rules_stamp(&worker->store), worker->rules))
        return false;
    g_autofree struct assignment *edited = g_new(struct assignment, 1);
    struct error unfinished;
    return assignment_load(store_copy_path(&worker->store, COPY_ASSIGNMENT).text, edited,
                           &unfinished);
}

/* Returns true once the assignment or the device has changed. The jobs in hand then start afresh.
 */
static bool batch_feed(struct queue_worker *worker, struct batch_work *work, struct error *error)
{
    struct queue_line *line = &worker->line;
    while (!rules_have_changed(worker)) {
        if (!line_deliver(line, error) ||
            !line_take(line, line_has_answers(line) ? 0 : batch_room(work), error) ||
            !jobs_start(worker, work, error) ||
            !batch_advance(
                work, line_has_answers(line) && !line_is_resting(line) ? 0 : POLL_SECONDS, error))
            return false;
    }
    fputs("The assignment has changed, and is read again.\n", stderr);
    for (guint i = 0; i < line->jobs->len; i++) {
        struct held_job *job = line->jobs->pdata[i];
        job->stage = job->stage == HELD_ANSWERED ? HELD_ANSWERED : HELD_NEW;
    }
    return true;
}

static bool worker_serve_rules(struct queue_worker *worker, bool *stopped, struct error *error)
{
    struct store_path assignment = store_copy_path(&worker->store, COPY_ASSIGNMENT);
    const struct batch_feeder feeder = {worker, on_wait, on_settled, LULL_SECONDS};
    const struct batch batch = {.store = &worker->store,
                                .machine = &worker->machine,
                                .assignment_path = assignment.text,
                                .public_only = true,
                                .standing = STANDING_COUNTS,
                                .baseline_standing = STANDING_COUNTS,
                                .feeder = &feeder};
    struct worker_poll *poll = &worker->line.poll;
    poll->slots = MIN(worker->machine.jobs, JOBS_HELD_MOST);
    text_copy(poll->device, sizeof poll->device, worker->store.device.name);
    struct batch_work *work = batch_open(&batch, error);
    bool ok = work && batch_check_machine(work, error);
    if (ok)
        fprintf(stderr, "Taking jobs from %s/boards/%s as %s, up to %d at a time, on %s.\n",
                worker->order->client->url, worker->line.inbox.board, poll->worker, poll->slots,
                poll->device);
    worker->line.class_is_stale = true;
    ok = ok && batch_feed(worker, work, error);
    *stopped = work && batch_was_stopped(work);
    batch_close(work);
    return ok;
}

bool queue_work(const struct work_order *order, struct error *error)
{
    g_autofree struct queue_worker *worker = g_new0(struct queue_worker, 1);
    worker->order = order;
    worker->store.lock = -1;
    bool stopped = false;
    if (worker_prepare(worker, error)) {
        g_autofree char *board = g_strdup(order->board ? order->board : worker->assignment.name);
        line_open(&worker->line, order->client, board, &worker->store);
        while (worker_serve_rules(worker, &stopped, error) && worker_prepare(worker, error))
            continue;
        line_close(&worker->line);
    }
    store_close(&worker->store);
    if (stopped)
        fputs("Stopped. Any job in hand goes back to the queue.\n", stderr);
    return stopped;
}

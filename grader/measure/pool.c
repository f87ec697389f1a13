#include "grader/measure/pool.h"

#include "grader/base/child.h"
#include "grader/course/edition.h"
#include "grader/store/store.h"
#include "harness/base/process.h"
#include "harness/model/ladder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define WAIT_SLICE_SECONDS 0.1

struct pool_slot {
    GPid pid; /* 0 while it is free */
    void *context;
};

struct slot_range {
    int first, end;
};

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};

/* Students' work has the first slots, and our own kernels the rest. */
static struct slot_range slots_for(const struct pool *pool, enum pool_work work)
{
    int jobs = pool->machine->jobs;
    return work == WORK_WHOLE ? (struct slot_range){0, jobs}
                              : (struct slot_range){jobs, jobs + (int)pool->machine->devices.count};
}

static enum pool_work slot_work(const struct pool *pool, int slot)
{
    return slot < pool->machine->jobs ? WORK_WHOLE : WORK_TIMED_ONLY;
}

static char *slot_path(const struct pool *pool, int slot, const char *name)
{
    return g_strdup_printf("%s/%d/%s", pool->scratch.folder, slot, name);
}

static char *device_cache_path(const struct pool *pool)
{
    return g_build_filename(pool->scratch.folder, "devices", NULL);
}

/* For a slot of our own kernels. The reference takes longer to build than to time. */
static char *build_cache_path(const struct pool *pool, int slot)
{
    return g_strdup_printf("%s/builds-%d", pool->scratch.folder, slot);
}

/* After a system error, the next harness asks the drivers for their devices again, and the next
 * reference kernel shows whether their compiler still works. */
static bool caches_distrust(struct pool *pool, struct error *error)
{
    pool->doubts_builds = true;
    g_autofree char *folder = device_cache_path(pool);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (unlink(path) != 0)
            return error_errno(error, "cannot remove %s", path);
    }
    return true;
}

/* NULL on failure. It makes the folders that it names. */
static GStrv slot_environment(struct pool *pool, int slot, struct error *error)
{
    g_autofree char *temporary = slot_path(pool, slot, "tmp");
    g_autofree char *devices = device_cache_path(pool);
    g_autofree char *builds = build_cache_path(pool, slot);
    bool is_ours = slot_work(pool, slot) == WORK_TIMED_ONLY;
    if (!folder_create(temporary, error) || !folder_create(devices, error) ||
        (is_ours && pool->doubts_builds && !folder_remove(builds, error)) ||
        (is_ours && !folder_create(builds, error)))
        return NULL;
    pool->doubts_builds &= !is_ours;
    GStrv environment = g_environ_setenv(g_get_environ(), "TMPDIR", temporary, TRUE);
    environment = g_environ_setenv(environment, DEVICE_CACHE_VARIABLE, devices, TRUE);
    g_autofree char *absolute = g_canonicalize_filename(builds, NULL);
    return is_ours ? g_environ_setenv(environment, BUILD_CACHE_VARIABLE, absolute, TRUE)
                   : g_environ_unsetenv(environment, BUILD_CACHE_VARIABLE);
}

static bool pool_take_signals(struct pool *pool, struct error *error)
{
    sigemptyset(&pool->awaited);
    sigaddset(&pool->awaited, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        struct sigaction action;
        /* One that is ignored, as by nohup, stays so. */
        if (sigaction(stop_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&pool->awaited, stop_signals[i]);
    }
    return sigprocmask(SIG_BLOCK, &pool->awaited, &pool->usual_mask) == 0 ||
           error_errno(error, "cannot block signals");
}

bool pool_open(struct pool *pool, const struct grading_machine *machine,
               const char *assignment_path, struct error *error)
{
    *pool = (struct pool){.machine = machine};
    if (!scratch_open(&pool->scratch, error))
        return false;
    pool->json = json_load(assignment_path, ASSIGNMENT_LARGEST, error);
    if (!pool->json || !assignment_from_json(pool->json, &pool->assignment, error) ||
        !pool_take_signals(pool, error)) {
        cJSON_Delete(pool->json);
        scratch_close(&pool->scratch);
        return false;
    }
    pool->slots = g_new0(struct pool_slot, (size_t)slots_for(pool, WORK_TIMED_ONLY).end);
    return true;
}

void pool_close(struct pool *pool)
{
    for (int slot = 0; slot < slots_for(pool, WORK_TIMED_ONLY).end; slot++)
        if (pool->slots[slot].pid > 0 && kill(pool->slots[slot].pid, SIGKILL) == 0)
            (void)waitpid(pool->slots[slot].pid, NULL, 0);
    g_free(pool->slots);
    cJSON_Delete(pool->json);
    scratch_close(&pool->scratch);
    (void)sigprocmask(SIG_SETMASK, &pool->usual_mask, NULL);
}

bool pool_keep_public(struct pool *pool, const char *assignment_path, struct error *error)
{
    cJSON_Delete(pool->json);
    pool->json = edition_load(assignment_path, error);
    return pool->json && assignment_from_json(pool->json, &pool->assignment, error);
}

static const struct device *slot_device(const struct pool *pool, int slot)
{
    int turn = slot - slots_for(pool, slot_work(pool, slot)).first;
    return &pool->machine->devices.devices[(size_t)turn % pool->machine->devices.count];
}

static GPtrArray *slot_command(const struct pool *pool, int slot, enum pool_work work)
{
    const struct machine_request *request = &pool->machine->request;
    g_autofree char *assignment = slot_path(pool, slot, "assignment.json");
    g_autofree char *kernel = slot_path(pool, slot, "kernel");
    g_autofree char *result = slot_path(pool, slot, "result.json");
    GPtrArray *words = words_new();
    words_add(words, "%s", pool->machine->harness);
    words_add(words, "test");
    words_add(words, "%s", kernel);
    words_add(words, "--assignment=%s", assignment);
    words_add(words, "--device=%d", slot_device(pool, slot)->index);
    words_add(words, "--json=%s", result);
    words_add(words, "--quiet");
    if (!request->unconfined)
        words_add(words, "--require-confinement");
    if (request->no_inspect || work == WORK_TIMED_ONLY)
        words_add(words, "--no-inspect");
    if (request->profile)
        words_add(words, "--profile");
    if (work == WORK_TIMED_ONLY)
        words_add(words, "--group=timed");
    return words;
}

static bool slot_write_assignment(const struct pool *pool, int slot, enum pool_work work,
                                  case_set cases, struct error *error)
{
    g_autofree char *path = slot_path(pool, slot, "assignment.json");
    cJSON *json = cJSON_Duplicate(pool->json, true);
    /* Another type of device's cases cost nothing here, and a profile is of the GPU's. */
    cases |= ~cases_on(&pool->assignment, slot_device(pool, slot)->type);
    bool ok = (json || error_memory(error)) &&
              (work != WORK_TIMED_ONLY || assignment_admit_references(json, error)) &&
              cases_filter(json, &pool->assignment, cases, error) && json_save(json, path, error);
    cJSON_Delete(json);
    return ok;
}

bool pool_start(struct pool *pool, const GPtrArray *files, enum pool_work work, case_set cases,
                void *context, struct error *error)
{
    int slot = slots_for(pool, work).first;
    while (pool->slots[slot].pid > 0)
        slot++;
    g_autofree char *folder = slot_path(pool, slot, "");
    g_autofree char *kernel = slot_path(pool, slot, "kernel");
    g_autofree char *log = slot_path(pool, slot, "log");
    if (!folder_remove(folder, error) || !scratch_check_room(&pool->scratch, error))
        return false;
    g_auto(GStrv) environment = slot_environment(pool, slot, error);
    if (!environment || !stored_files_write(files, kernel, error) ||
        !slot_write_assignment(pool, slot, work, cases, error))
        return false;
    int output = open(log, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (output < 0)
        return error_errno(error, "cannot write %s", log);
    g_autoptr(GPtrArray) words = slot_command(pool, slot, work);
    GPid pid;
    bool started = child_start(words, &(struct child_setup){environment, output}, &pid, error);
    close(output);
    if (started) {
        pool->slots[slot] = (struct pool_slot){pid, context};
        pool->running += work == WORK_WHOLE;
    }
    return started;
}

/* Fails if we were told to stop. The harness may have been told too, so its result is not taken. */
static bool pool_take_signal(struct pool *pool, double seconds, struct error *error)
{
    struct timespec patience = {.tv_nsec = (long)(1e9 * CLAMP(seconds, 0, WAIT_SLICE_SECONDS))};
    int taken = sigtimedwait(&pool->awaited, NULL, &patience);
    if (taken == SIGCHLD || (taken < 0 && (errno == EAGAIN || errno == EINTR)))
        return true;
    if (taken < 0)
        return error_errno(error, "cannot wait for the harness");
    pool->stopped = true;
    return error_system(error, "stopped (%s); the same command carries on from here",
                        strsignal(taken));
}

/* Finds the slot of a harness that has ended, or -1, and leaves the harness to be reaped. */
static bool pool_find_ended(struct pool *pool, enum pool_work work, double seconds, int *slot,
                            struct error *error)
{
    struct slot_range slots = slots_for(pool, work);
    for (double end = clock_seconds() + seconds;;) {
        for (*slot = slots.first; *slot < slots.end; ++*slot) {
            siginfo_t ended = {0};
            GPid pid = pool->slots[*slot].pid;
            if (pid > 0 && waitid(P_PID, (id_t)pid, &ended, WEXITED | WNOHANG | WNOWAIT) != 0)
                return error_errno(error, "cannot wait for the harness");
            if (ended.si_pid != 0)
                return pool_take_signal(pool, 0, error);
        }
        *slot = -1;
        double left = end - clock_seconds();
        if (!pool_take_signal(pool, left, error))
            return false;
        if (left <= 0)
            return true;
    }
}

bool pool_watch(struct pool *pool, double seconds, bool *ended, struct error *error)
{
    int slot = -1;
    bool ok = pool_find_ended(pool, WORK_WHOLE, seconds, &slot, error);
    *ended = slot >= 0;
    return ok;
}

static bool pool_reap(struct pool *pool, enum pool_work work, int *slot, int *status,
                      struct error *error)
{
    for (*slot = -1; *slot < 0;) {
        if (!pool_find_ended(pool, work, WAIT_SLICE_SECONDS, slot, error))
            return false;
        if (*slot < 0 && pool->on_wait && !pool->on_wait(pool->wait_context, error))
            return false;
    }
    GPid pid = pool->slots[*slot].pid;
    pool->slots[*slot].pid = 0;
    pool->running -= work == WORK_WHOLE;
    return waitpid(pid, status, 0) == pid || error_errno(error, "cannot wait for the harness");
}

static bool slot_result_is_sound(const struct pool *pool, int slot, int status,
                                 const struct result *result)
{
    if (result->verdict == VERDICT_SYSTEM_ERROR || result->verdict == VERDICT_SKIPPED)
        return true;
    return status == (result->verdict == VERDICT_PASSED ? ERROR_NONE : ERROR_SUBMISSION) &&
           strcmp(result->device.name, slot_device(pool, slot)->name) == 0 &&
           (!result->partial || slot_work(pool, slot) == WORK_TIMED_ONLY);
}

static void slot_explain_loss(const struct pool *pool, int slot, int status, struct result *result)
{
    g_autofree char *path = slot_path(pool, slot, "log");
    struct buffer log = buffer_with_cap(200);
    struct error cut;
    (void)file_read(path, &log, &cut); /* its beginning is enough, and it may have none */
    result_free(result);
    result_init(result);
    result->device = *slot_device(pool, slot);
    text_format(result->message, sizeof result->message,
                "the harness ended with status %d and no usable result. %s", status,
                buffer_text(&log));
    text_make_safe_line(g_strchomp(result->message));
    buffer_free(&log);
}

bool pool_wait(struct pool *pool, enum pool_work work, void **context, struct result *result,
               struct error *error)
{
    result_init(result);
    int slot;
    int status;
    if (!pool_reap(pool, work, &slot, &status, error))
        return false;
    *context = pool->slots[slot].context;
    g_autofree char *path = slot_path(pool, slot, "result.json");
    struct error unreadable;
    if (!result_load(path, result, &unreadable) ||
        !slot_result_is_sound(pool, slot, child_status(status), result))
        slot_explain_loss(pool, slot, child_status(status), result);
    if (result->verdict == VERDICT_SYSTEM_ERROR && !caches_distrust(pool, error))
        return false;
    /* CUDA that only a GPU can run is this machine's lack, and stays unmeasured. */
    if (result->verdict == VERDICT_SKIPPED)
        result->verdict = VERDICT_SYSTEM_ERROR;
    return result->verdict == VERDICT_PASSED || scratch_check_room(&pool->scratch, error);
}

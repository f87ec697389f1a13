/* Opening, making and locking a run folder. */
#define _GNU_SOURCE /* FTW_ACTIONRETVAL */
#include "grader/store/store.h"

#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define RUN_FORMAT "gemmgrade-run"
#define RUN_FILE "run.json"
#define LOCK_FILE "lock"
#define ADDING_LOCK_FILE "adding.lock"

static const struct field run_fields[] = {
    {"id", FIELD_TEXT, MEMBER(struct store, id), .required = true},
    {"device", FIELD_OBJECT, MEMBER(struct store, device), .fields = device_fields},
    {HASH_FIELD("cpu_reference", struct store, references[DEVICE_CPU])},
    {HASH_FIELD("gpu_reference", struct store, references[DEVICE_GPU])},
    {HASH_FIELD("skeleton", struct store, skeleton)},
    {"encoding", FIELD_TEXT, MEMBER(struct store, encoding)},
    {0},
};

struct store_path store_header_path(const struct store *store)
{
    return path_within(store->folder, RUN_FILE);
}

bool store_save(const struct store *store, struct error *error)
{
    return fields_save(path_within(store->folder, RUN_FILE).text, RUN_FORMAT, run_fields, store,
                       error);
}

bool store_is_at(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, RUN_FILE, NULL);
    g_autofree char *lock = g_build_filename(folder, LOCK_FILE, NULL);
    g_autofree char *intakes = g_build_filename(folder, "intakes", NULL);
    /* Other things are called run.json too, and a copy may lack the lock. */
    return path_is_file(path) && (path_is_file(lock) || path_is_folder(intakes));
}

static bool store_load(struct store *store, struct error *error)
{
    return fields_load(path_within(store->folder, RUN_FILE).text, RUN_FORMAT, run_fields, store,
                       error);
}

/* A making that was cut short leaves only the lock. */
static bool store_check_vacant(const struct store *store, struct error *error)
{
    g_autoptr(GPtrArray) names = folder_list(store->folder, error);
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        if (name[0] != '.' && strcmp(name, LOCK_FILE) != 0 && strcmp(name, "lost+found") != 0)
            return error_input(error,
                               "%s holds other files, and is not a run folder; name a new "
                               "or empty one",
                               store->folder);
    }
    return names != NULL;
}

static bool store_make(struct store *store, struct error *error)
{
    unsigned char id[HASH_SIZE / 2];
    randombytes_buf(id, sizeof id);
    sodium_bin2hex(store->id, sizeof store->id, id, sizeof id);
    return store_save(store, error);
}

/* Sources are staged elsewhere, and readers write under state/ without the writer's lock. A
 * leftover that stays is harmless. */
static int leftover_remove(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    const char *name = path + place->base;
    if (place->level == 1 && (strcmp(name, "sources") == 0 || strcmp(name, "state") == 0))
        return FTW_SKIP_SUBTREE;
    if (type == FTW_F && name_is_temporary(name))
        (void)unlink(path);
    return FTW_CONTINUE;
}

int store_adding_begin(const struct store *store)
{
    /* Where this lock cannot be had, neither can the one that a sweep needs. */
    return file_lock(path_within(store->folder, ADDING_LOCK_FILE).text, LOCK_SH);
}

void store_adding_end(int lock)
{
    if (lock >= 0)
        close(lock);
}

/* While others are adding, leftovers wait for a later writer. */
static bool store_sweep(const struct store *store, struct error *error)
{
    int lock = file_lock(path_within(store->folder, ADDING_LOCK_FILE).text, LOCK_EX | LOCK_NB);
    bool ok =
        lock < 0 || (folder_remove(path_within(store->folder, "incoming").text, error) &&
                     (nftw(store->folder, leftover_remove, 8, FTW_PHYS | FTW_ACTIONRETVAL) == 0 ||
                      errno == ENOENT || error_errno(error, "cannot read %s", store->folder)));
    store_adding_end(lock);
    return ok;
}

static bool store_take(struct store *store, struct error *error)
{
    /* Past a limit on file size, a write should fail with a message rather than end us. */
    (void)signal(SIGXFSZ, SIG_IGN);
    store->lock = file_lock(path_within(store->folder, LOCK_FILE).text, LOCK_EX | LOCK_NB);
    if (store->lock < 0 && errno == EWOULDBLOCK)
        return error_input(error, "another gemm-grader is working in %s; wait for it to end",
                           store->folder);
    if (store->lock < 0)
        return error_errno(error, "cannot lock %s", store->folder);
    /* The writer before us may have made or changed it since we looked. */
    return (store_is_at(store->folder) ? store_load(store, error) : store_make(store, error)) &&
           store_sweep(store, error);
}

bool store_open(struct store *store, const char *folder, enum store_access access,
                struct error *error)
{
    *store = (struct store){.lock = -1};
    if (access == STORE_CREATE && !folder_create(folder, error))
        return false;
    if (!realpath(folder, store->folder))
        return error_errno(error, "cannot open the run folder %s", folder);
    if (strlen(store->folder) >= PATH_SIZE - PATH_WITHIN_LONGEST)
        return error_input(error, "the path is too long: %.200s...", store->folder);
    bool exists = store_is_at(store->folder);
    if (!exists && access != STORE_CREATE)
        return error_input(error,
                           "%s is not a run folder: \"gemm-grader grade SOURCE --out RUN\" "
                           "makes one",
                           folder);
    if ((exists ? store_load(store, error) : store_check_vacant(store, error)) &&
        (access == STORE_READ || store_take(store, error)))
        return true;
    store_close(store);
    return false;
}

void store_close(struct store *store)
{
    if (store->lock >= 0)
        close(store->lock);
    store->lock = -1;
}

/* Small files that commands keep beside the results. */
#include "grader/store/store.h"

#include <sys/file.h>
#include <unistd.h>

#define SEQUENCE_FORMAT "gemmgrade-sequence"

struct store_path store_state_path(const struct store *store, const char *name)
{
    return path_within(store->folder, "state/%s", name);
}

bool store_state_open(const struct store *store, const char *name, struct store_state *state,
                      struct error *error)
{
    state->path = store_state_path(store, name);
    state->lock = -1;
    if (!folder_create(path_within(store->folder, "state").text, error))
        return false;
    state->lock = file_lock(path_within(store->folder, "state/%s.lock", name).text, LOCK_EX);
    return state->lock >= 0 || error_errno(error, "cannot lock %s", state->path.text);
}

void store_state_close(struct store_state *state)
{
    if (state->lock >= 0)
        close(state->lock);
    state->lock = -1;
}

bool store_job_folder(const struct store *store, struct store_path *folder, struct error *error)
{
    int number = 1;
    do
        *folder = path_within(store->folder, "slurm/%04d", number++);
    while (path_is_folder(folder->text));
    return folder_create(folder->text, error);
}

struct sequence {
    int number;
    struct hash content;
};

static const struct field sequence_fields[] = {
    {"number", FIELD_INT, MEMBER(struct sequence, number), .high = 1e9, .required = true},
    {HASH_FIELD("content", struct sequence, content)},
    {0},
};

bool store_sequence(const struct store *store, const void *content, size_t count, int *sequence,
                    struct error *error)
{
    struct store_state state;
    if (!store_state_open(store, "sequence.json", &state, error))
        return false;
    const char *path = state.path.text;
    struct sequence last = {0};
    struct hash now = hash_of(content, count);
    bool ok =
        !path_is_file(path) || fields_load(path, SEQUENCE_FORMAT, sequence_fields, &last, error);
    if (ok && !hash_equal(last.content, now)) {
        last = (struct sequence){last.number + 1, now};
        ok = fields_save(path, SEQUENCE_FORMAT, sequence_fields, &last, error);
    }
    *sequence = last.number;
    store_state_close(&state);
    return ok;
}

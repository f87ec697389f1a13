#include "grader/dispatch/inbox.h"

#include "grader/store/queued.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#define INBOX_FILE "inbox.json"
#define INBOX_FORMAT "gemmgrade-inbox"

struct bookmark {
    char job[JOB_KEY_SIZE];
    int64_t emptied; /* when the server last had nothing newer, or TIME_NONE */
};

static const struct field bookmark_fields[] = {
    {"job", FIELD_TEXT, MEMBER(struct bookmark, job)},
    {MOMENT_FIELD("emptied", struct bookmark, emptied)},
    {0},
};

static bool bookmark_load(const char *path, struct bookmark *bookmark, struct error *error)
{
    *bookmark = (struct bookmark){.emptied = TIME_NONE};
    return !path_is_file(path) || fields_load(path, INBOX_FORMAT, bookmark_fields, bookmark, error);
}

bool inbox_admit(const struct store *store, const GPtrArray *jobs, struct error *error)
{
    g_autoptr(GPtrArray) attempts = g_ptr_array_new_with_free_func(attempt_free);
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(struct queued_attempt));
    for (guint i = 0; i < jobs->len; i++) {
        const struct job *job = jobs->pdata[i];
        struct attempt *attempt = attempt_new(SITE_PLAIN, job->id);
        g_ptr_array_add(attempts, attempt);
        attempt_text_set(&attempt->job, "%s", job->key.text);
        attempt_text_set(&attempt->origin, "%s, from the queue's job %s", job->label,
                         job->key.text);
        attempt->practice = !job->hands_in;
        if (!moment_field_parse(job->submitted.text, &attempt->time, error))
            return false;
        g_array_append_vals(list, &(struct queued_attempt){attempt, job->submission.files}, 1);
    }
    return jobs->len == 0 ||
           queued_attempts_add(store, &g_array_index(list, struct queued_attempt, 0), list->len,
                               error);
}

static GPtrArray *page_fetch(struct collection *collection, struct job_key *newest,
                             struct error *error)
{
    g_autoptr(cJSON) request = queue_body_write(job_key_fields, &collection->last);
    g_autoptr(cJSON) answer =
        client_post(collection->client, (struct call){collection->board, .action = "queue/inbox"},
                    request, error);
    GPtrArray *jobs = answer ? jobs_from_json(answer, error) : NULL;
    text_copy(newest->text, sizeof newest->text, json_member_text(answer, "newest"));
    collection->server_failed = !jobs;
    return jobs;
}

/* The bookmark moves only past jobs that are on the disk. */
static bool pages_take(const struct store *store, struct collection *collection, const char *path,
                       struct error *error)
{
    struct bookmark bookmark;
    if (!bookmark_load(path, &bookmark, error))
        return false;
    text_copy(collection->last.text, sizeof collection->last.text, bookmark.job);
    for (bool more = true; more;) {
        int64_t asked = time(NULL);
        struct job_key newest;
        g_autoptr(GPtrArray) jobs = page_fetch(collection, &newest, error);
        if (!jobs || !inbox_admit(store, jobs, error))
            return false;
        for (guint i = 0; i < jobs->len; i++) {
            const struct job *job = jobs->pdata[i];
            if (job->answered && collection->answered)
                g_hash_table_add(collection->answered, g_strdup(job->id));
            collection->last = job->key;
        }
        more = jobs->len > 0 && strcmp(collection->last.text, newest.text) != 0;
        if (!more)
            collection->last = newest; /* they differ if `forget` has emptied the inbox */
        text_copy(bookmark.job, sizeof bookmark.job, collection->last.text);
        bookmark.emptied = more ? bookmark.emptied : asked;
        if (!fields_save(path, INBOX_FORMAT, bookmark_fields, &bookmark, error))
            return false;
    }
    return true;
}

bool inbox_collect(const struct store *store, struct collection *collection, struct error *error)
{
    struct store_state state;
    collection->server_failed = false;
    if (!store_state_open(store, INBOX_FILE, &state, error))
        return false;
    bool ok = pages_take(store, collection, state.path.text, error);
    store_state_close(&state);
    return ok;
}

void inbox_warn(const struct gradebook *book)
{
    if (!book->assignment.submit.hands_in)
        return;
    struct bookmark bookmark;
    struct error unreadable; /* which is as good as never collected */
    bookmark_load(store_state_path(&book->store, INBOX_FILE).text, &bookmark, &unreadable);
    bool collected = bookmark.emptied != TIME_NONE, all_closed = collected;
    for (size_t i = 0; i < book->count; i++) {
        int64_t closing = book->grades[i].late.closing;
        all_closed = all_closed && closing != TIME_NONE && closing < bookmark.emptied;
    }
    if (!all_closed)
        fprintf(stderr,
                "warning: these grades lack whatever was handed in to the queue%s%s. To collect "
                "it: gemm-grader grade --out %s --server URL\n",
                collected ? " after " : " but has not reached this folder",
                collected ? timestamp_of(bookmark.emptied).text : "", book->store.folder);
}

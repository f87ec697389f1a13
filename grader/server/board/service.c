#include "grader/server/board/service.h"

#include "grader/server/board/history.h"
#include "grader/server/board/views.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

struct service {
    struct database *writer, *reader;
    GHashTable *boards; /* struct document by name */
    GMutex writing, reading, publishing;
    int claim; /* holds a lock on the file, or is -1 */
};

struct document document_of_json(cJSON *json)
{
    char *text = cJSON_PrintUnformatted(json);
    cJSON_Delete(json);
    return (struct document){
        .bytes = text ? g_bytes_new_with_free_func(text, strlen(text), cJSON_free, text) : NULL};
}

static void document_free(void *document)
{
    g_bytes_unref(((struct document *)document)->bytes);
    g_free(document);
}

static bool board_render(struct database *database, const char *board, struct document *document,
                         struct error *error)
{
    cJSON *view;
    if (!view_board(database, board, &view, error))
        return false;
    if (!view)
        return true;
    *document = document_of_json(view);
    if (!document->bytes)
        return error_memory(error);
    size_t size;
    const void *data = g_bytes_get_data(document->bytes, &size);
    document->tag = secret_digest(NULL, data, size);
    return true;
}

/* A board that cannot be drawn is withdrawn: the old one may show what has just been hidden. */
static bool board_publish(struct service *service, const char *board, struct error *error)
{
    struct document document = {0};
    bool ok = board_render(service->writer, board, &document, error);
    g_mutex_lock(&service->publishing);
    if (document.bytes)
        g_hash_table_insert(service->boards, g_strdup(board),
                            g_memdup2(&document, sizeof document));
    else
        g_hash_table_remove(service->boards, board);
    g_mutex_unlock(&service->publishing);
    return ok;
}

/* A database that has just been upgraded has not chosen which attempts to show. */
static bool boards_publish(struct service *service, struct error *error)
{
    g_autoptr(cJSON) rows = sql_rows(service->writer, "SELECT name FROM boards", NULL, error);
    bool ok = rows && sql_begin(service->writer, error);
    for (const cJSON *row = rows ? rows->child : NULL; ok && row; row = row->next)
        ok = histories_choose(service->writer, json_member_text(row, "name"), error) &&
             board_publish(service, json_member_text(row, "name"), error);
    return sql_finish(service->writer, ok, error);
}

/* A second server would go on showing boards that the first has changed. */
static bool file_claim(struct service *service, const char *path, struct error *error)
{
    service->claim = open(path, O_RDONLY | O_CLOEXEC);
    if (service->claim >= 0 && flock(service->claim, LOCK_EX | LOCK_NB) == 0)
        return true;
    return errno == EWOULDBLOCK ? error_input(error, "another server is using %s", path)
                                : error_errno(error, "cannot lock %s", path);
}

struct service *service_open(const char *path, struct error *error)
{
    struct service *service = g_new0(struct service, 1);
    service->claim = -1;
    service->boards = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, document_free);
    g_mutex_init(&service->writing);
    g_mutex_init(&service->reading);
    g_mutex_init(&service->publishing);
    if ((service->writer = database_open(path, DATABASE_CREATE, error)) &&
        (service->reader = database_open(path, DATABASE_EXISTING, error)) &&
        file_claim(service, path, error) && boards_publish(service, error))
        return service;
    service_close(service);
    return NULL;
}

void service_close(struct service *service)
{
    database_close(service->reader);
    database_close(service->writer);
    /* Last, since closing any descriptor of the file drops SQLite's locks on it. */
    if (service->claim >= 0)
        close(service->claim);
    g_hash_table_unref(service->boards);
    g_mutex_clear(&service->writing);
    g_mutex_clear(&service->reading);
    g_mutex_clear(&service->publishing);
    g_free(service);
}

struct document service_board(struct service *service, const char *board)
{
    struct document copy = {0};
    g_mutex_lock(&service->publishing);
    const struct document *document = g_hash_table_lookup(service->boards, board);
    if (document)
        copy = (struct document){g_bytes_ref(document->bytes), document->tag};
    g_mutex_unlock(&service->publishing);
    return copy;
}

struct database *service_read(struct service *service)
{
    g_mutex_lock(&service->reading);
    return service->reader;
}

void service_read_end(struct service *service)
{
    g_mutex_unlock(&service->reading);
}

struct database *service_write(struct service *service)
{
    g_mutex_lock(&service->writing);
    return service->writer;
}

bool service_write_end(struct service *service, const char *board, struct error *error)
{
    bool ok = !board || board_publish(service, board, error);
    g_mutex_unlock(&service->writing);
    return ok;
}

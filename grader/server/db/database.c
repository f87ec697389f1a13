#include "grader/server/db/database.h"

#include "grader/base/builtin.h"
#include "harness/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define APPLICATION_ID 1734831469 /* "ggmm" */
#define BUSY_MILLISECONDS 30000

struct database {
    sqlite3 *handle;
    GHashTable *statements; /* by the address of their text */
    struct secret key;
};

static bool database_error(const struct database *database, struct error *error)
{
    int code = sqlite3_errcode(database->handle);
    bool unusable = code == SQLITE_NOTADB || code == SQLITE_CANTOPEN;
    error_set(error, unusable ? ERROR_INPUT : ERROR_SYSTEM, "%s", sqlite3_errmsg(database->handle));
    return false;
}

static bool script_run(struct database *database, const char *sql, struct error *error)
{
    return sqlite3_exec(database->handle, sql, NULL, NULL, NULL) == SQLITE_OK ||
           database_error(database, error);
}

static int value_bind(sqlite3_stmt *statement, int index, const struct sql_value *value)
{
    if (value->type == SQL_IS_TEXT)
        return sqlite3_bind_text(statement, index, value->text, -1, SQLITE_STATIC);
    if (value->type == SQL_IS_NUMBER)
        return sqlite3_bind_double(statement, index, value->number);
    return sqlite3_bind_int64(statement, index, value->integer);
}

static sqlite3_stmt *statement_prepare(struct database *database, const char *sql,
                                       const struct sql_value *values)
{
    sqlite3_stmt *statement = g_hash_table_lookup(database->statements, sql);
    if (!statement) {
        if (sqlite3_prepare_v2(database->handle, sql, -1, &statement, NULL) != SQLITE_OK)
            return NULL;
        g_hash_table_insert(database->statements, (void *)sql, statement);
    }
    int wanted = sqlite3_bind_parameter_count(statement);
    for (int i = 0; values && i < wanted && values[i].type != SQL_IS_END; i++)
        if (value_bind(statement, i + 1, &values[i]) != SQLITE_OK)
            return NULL;
    return statement;
}

static bool row_add(cJSON *rows, sqlite3_stmt *statement)
{
    cJSON *row = cJSON_CreateObject();
    bool ok = cJSON_AddItemToArray(rows, row);
    for (int i = 0; ok && i < sqlite3_column_count(statement); i++) {
        const char *name = sqlite3_column_name(statement, i);
        int type = sqlite3_column_type(statement, i);
        g_autofree char *flag =
            g_str_has_suffix(name, "?") ? g_strndup(name, strlen(name) - 1) : NULL;
        if (flag)
            ok = cJSON_AddBoolToObject(row, flag, sqlite3_column_int(statement, i));
        else if (type == SQLITE_NULL)
            ok = cJSON_AddNullToObject(row, name);
        else if (type == SQLITE_TEXT)
            ok = cJSON_AddStringToObject(row, name, (char *)sqlite3_column_text(statement, i));
        else
            ok = cJSON_AddNumberToObject(row, name, sqlite3_column_double(statement, i));
    }
    return ok;
}

static bool statement_run(struct database *database, const char *sql,
                          const struct sql_value *values, cJSON *rows, struct error *error)
{
    sqlite3_stmt *statement = statement_prepare(database, sql, values);
    if (!statement)
        return database_error(database, error);
    int code = SQLITE_ROW;
    bool ok = true;
    while (ok && (code = sqlite3_step(statement)) == SQLITE_ROW)
        ok = !rows || row_add(rows, statement) || error_memory(error);
    ok = ok && (code == SQLITE_DONE || database_error(database, error));
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    return ok;
}

bool sql_run(struct database *database, const char *sql, const struct sql_value *values,
             struct error *error)
{
    return statement_run(database, sql, values, NULL, error);
}

bool sql_run_each(struct database *database, const char *const *statements,
                  const struct sql_value *values, struct error *error)
{
    for (; *statements; statements++)
        if (!sql_run(database, *statements, values, error))
            return false;
    return true;
}

cJSON *sql_rows(struct database *database, const char *sql, const struct sql_value *values,
                struct error *error)
{
    cJSON *rows = cJSON_CreateArray();
    if (rows ? statement_run(database, sql, values, rows, error) : error_memory(error))
        return rows;
    cJSON_Delete(rows);
    return NULL;
}

bool sql_row(struct database *database, const char *sql, const struct sql_value *values,
             cJSON **row, struct error *error)
{
    g_autoptr(cJSON) rows = sql_rows(database, sql, values, error);
    *row = cJSON_DetachItemFromArray(rows, 0);
    return rows != NULL;
}

int sql_changes(const struct database *database)
{
    return sqlite3_changes(database->handle);
}

double row_number(const cJSON *row, const char *column)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(row, column));
}

int64_t row_key(const cJSON *row, const char *column)
{
    double number = row_number(row, column);
    return isnan(number) ? 0 : (int64_t)number;
}

bool row_flag(const cJSON *row, const char *column)
{
    return row_key(row, column) != 0;
}

cJSON *row_json(const cJSON *row, const char *column, struct error *error)
{
    cJSON *json = cJSON_Parse(json_member_text(row, column));
    if (!json)
        error_set(error, ERROR_SYSTEM, "the database's column \"%s\" is damaged", column);
    return json;
}

bool rows_put(cJSON *object, const char *key, cJSON *rows, struct error *error)
{
    return rows && json_put(object, key, rows, error);
}

bool row_make_json(cJSON *row, const char *column, struct error *error)
{
    return !*json_member_text(row, column) ||
           rows_put(row, column, row_json(row, column, error), error);
}

bool sql_begin(struct database *database, struct error *error)
{
    return script_run(database, "BEGIN IMMEDIATE", error);
}

bool sql_finish(struct database *database, bool ok, struct error *error)
{
    if (ok && script_run(database, "COMMIT", error))
        return true;
    /* This fails only if SQLite has rolled back already. */
    script_run(database, "ROLLBACK", &(struct error){0});
    return false;
}

/* Only reads. `*version` is 0 for an empty file. */
static bool schema_check(struct database *database, int *version, struct error *error)
{
    g_autoptr(cJSON) row = NULL;
    if (!sql_row(database,
                 "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) tables"
                 " FROM pragma_application_id, pragma_user_version",
                 NULL, &row, error))
        return false;
    *version = (int)row_number(row, "user_version");
    bool ours = row_number(row, "application_id") == APPLICATION_ID && *version > 0;
    bool empty = row_number(row, "tables") == 0 && *version == 0;
    if (!empty && !ours)
        return error_input(error, "it is another program's database");
    return *version <= DATABASE_VERSION ||
           error_input(error, "its schema, version %d, needs a newer gemmgrade", *version);
}

/* Each version's script starts from the one before, so old and new files end up alike. */
static bool schema_upgrade(struct database *database, struct error *error)
{
    struct secret key = secret_random();
    int version = 0;
    /* Another process may have got there first. */
    bool ok = sql_begin(database, error) && schema_check(database, &version, error);
    for (int next = version + 1; ok && next <= DATABASE_VERSION; next++) {
        g_autofree char *path = g_strdup_printf("grader/server/assets/schema-%d.sql", next);
        ok = script_run(database, builtin_find(path)->data, error);
    }
    ok = ok &&
         script_run(database, "PRAGMA application_id = " G_STRINGIFY(APPLICATION_ID), error) &&
         script_run(database, "PRAGMA user_version = " G_STRINGIFY(DATABASE_VERSION), error) &&
         (version > 0 || sql_run(database, "INSERT INTO server VALUES (?1)",
                                 SQL_VALUES(SQL_TEXT(key.text)), error));
    return sql_finish(database, ok, error);
}

/* SQLite does not wait for its turn to change the journal, which two first uses may both try. */
static bool journal_set(struct database *database, struct error *error)
{
    for (int waited = 0; !script_run(database, "PRAGMA journal_mode = WAL", error); waited += 20) {
        if (sqlite3_errcode(database->handle) != SQLITE_BUSY || waited > BUSY_MILLISECONDS)
            return false;
        sqlite3_sleep(20);
    }
    return true;
}

static bool database_prepare(struct database *database, struct error *error)
{
    int version = 0;
    g_autoptr(cJSON) row = NULL;
    bool ok = schema_check(database, &version, error) && journal_set(database, error) &&
              script_run(database,
                         "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
                         "PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY",
                         error) &&
              (version == DATABASE_VERSION || schema_upgrade(database, error)) &&
              sql_row(database, "SELECT key FROM server", NULL, &row, error);
    text_copy(database->key.text, sizeof database->key.text, json_member_text(row, "key"));
    return ok && (database->key.text[0] || error_input(error, "it has lost its key"));
}

/* SQLite would let everyone read a file of its own making. An existing file is not opened here:
 * closing it would drop this process's locks on it. */
static bool file_ensure(const char *path, enum database_access access, struct error *error)
{
    if (access == DATABASE_EXISTING)
        return path_is_file(path) || error_input(error, "there is no database at %s", path);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return (descriptor < 0 ? errno == EEXIST : close(descriptor) == 0) ||
           error_errno(error, "cannot create %s", path);
}

static void fold_call(sqlite3_context *context, int count, sqlite3_value **values)
{
    const char *text = count == 1 ? (const char *)sqlite3_value_text(values[0]) : NULL;
    sqlite3_result_text(context, text ? g_utf8_casefold(text, -1) : NULL, -1, g_free);
}

static void statement_free(void *statement)
{
    sqlite3_finalize(statement);
}

struct database *database_open(const char *path, enum database_access access, struct error *error)
{
    if (!file_ensure(path, access, error))
        return NULL;
    struct database *database = g_new0(struct database, 1);
    database->statements = g_hash_table_new_full(NULL, NULL, NULL, statement_free);
    /* To SQLite, names such as ":memory:" and "file:x" are not files. */
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    bool opened =
        sqlite3_open_v2(absolute, &database->handle, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK &&
        sqlite3_busy_timeout(database->handle, BUSY_MILLISECONDS) == SQLITE_OK &&
        sqlite3_create_function(database->handle, "fold", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                                NULL, fold_call, NULL, NULL) == SQLITE_OK;
    if (opened ? database_prepare(database, error) : database_error(database, error))
        return database;
    error_add_context(error, "%s", path);
    database_close(database);
    return NULL;
}

void database_close(struct database *database)
{
    if (!database)
        return;
    g_hash_table_unref(database->statements);
    sqlite3_close(database->handle);
    g_free(database);
}

const struct secret *database_key(const struct database *database)
{
    return &database->key;
}

bool database_backup(struct database *database, const char *path, struct error *error)
{
    if (access(path, F_OK) == 0)
        return error_input(error, "%s exists already; name a new file", path);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *partial = g_strconcat(absolute, ".tmp-XXXXXX", NULL);
    int descriptor = g_mkstemp(partial);
    if (descriptor < 0)
        return error_errno(error, "cannot create %s", path);
    bool ok = sql_run(database, "VACUUM INTO ?1", SQL_VALUES(SQL_TEXT(partial)), error) &&
              ((fsync(descriptor) == 0 && rename(partial, path) == 0) ||
               error_errno(error, "cannot write %s", path));
    close(descriptor);
    if (!ok)
        unlink(partial);
    return ok;
}

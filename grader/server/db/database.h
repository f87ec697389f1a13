/* The server's SQLite file: its schema, and statements whose values are always bound.
 *
 * A `struct database` is one connection, for one thread at a time. Readers never wait for the
 * writer, and a commit is on the disk before it returns. */
#pragma once

#include "grader/base/json_tree.h"
#include "grader/server/db/secret.h"

#include <stdint.h>

#define DATABASE_VERSION 4

enum database_access {
    DATABASE_EXISTING,
    DATABASE_CREATE, /* makes the file, which no other user can read, if it is absent */
};

/* NULL on failure. An older schema is upgraded. Another program's file, or a newer release's, is
 * refused untouched. */
struct database *database_open(const char *path, enum database_access access, struct error *error);
void database_close(struct database *database);

/* The key behind this database's pseudonyms. It never changes. */
const struct secret *database_key(const struct database *database);

/* Copies a consistent state to a new file, while a server goes on working. */
bool database_backup(struct database *database, const char *path, struct error *error);

/* The values for ?1, ?2 and so on: SQL_VALUES(SQL_TEXT(name), SQL_INTEGER(2)), or NULL. */
struct sql_value {
    enum {
        SQL_IS_END,
        SQL_IS_TEXT,
        SQL_IS_NUMBER,
        SQL_IS_INTEGER
    } type;
    const char *text; /* NULL is NULL */
    double number;    /* NAN is NULL */
    int64_t integer;
};
#define SQL_TEXT(value) ((struct sql_value){SQL_IS_TEXT, .text = (value)})
#define SQL_NUMBER(value) ((struct sql_value){SQL_IS_NUMBER, .number = (value)})
#define SQL_INTEGER(value) ((struct sql_value){SQL_IS_INTEGER, .integer = (value)})
#define SQL_VALUES(...) ((const struct sql_value[]){__VA_ARGS__, {.type = SQL_IS_END}})

/* Runs one statement. `sql` must last as long as the connection, which keeps it prepared. It may
 * call fold(text), which is g_utf8_casefold. */
bool sql_run(struct database *database, const char *sql, const struct sql_value *values,
             struct error *error);

/* Runs each statement of a list that ends with NULL, with the same values. */
bool sql_run_each(struct database *database, const char *const *statements,
                  const struct sql_value *values, struct error *error);

/* Runs one statement, and returns the rows as a list of objects keyed by column name, or NULL.
 * SQLite has no booleans, so a column named "listed?" becomes the key "listed", true or false. */
cJSON *sql_rows(struct database *database, const char *sql, const struct sql_value *values,
                struct error *error);

/* The same, and sets `*row` to the first row, or to NULL if there is none. */
bool sql_row(struct database *database, const char *sql, const struct sql_value *values,
             cJSON **row, struct error *error);

/* How many rows the last statement changed. */
int sql_changes(const struct database *database);

/* NULL is NAN, false or 0. Read text with json_member_text. */
double row_number(const cJSON *row, const char *column);
bool row_flag(const cJSON *row, const char *column);
int64_t row_key(const cJSON *row, const char *column);

/* Parses a column that holds JSON text. NULL on failure. */
cJSON *row_json(const cJSON *row, const char *column, struct error *error);

/* Changes such a column, unless it is NULL, to the JSON that it holds. */
bool row_make_json(cJSON *row, const char *column, struct error *error);

/* As json_put, for what sql_rows or row_json gave: NULL is a failure that has filled `error`. */
bool rows_put(cJSON *object, const char *key, cJSON *rows, struct error *error);

/* A writing transaction. `sql_finish` commits if `ok`, else undoes everything and returns false. */
bool sql_begin(struct database *database, struct error *error);
bool sql_finish(struct database *database, bool ok, struct error *error);

/* The database as many threads share it: one writer, one reader, and each public board kept ready
 * to send, so that looking at a board never waits for an upload. */
#pragma once

#include "grader/server/db/database.h"

/* A body that many replies can share. */
struct document {
    GBytes *bytes;     /* a reference to drop, or NULL */
    struct secret tag; /* for ETag; "" keeps it out of caches */
};

/* Takes `json`. `bytes` is NULL if that is NULL, or if memory ran out. */
struct document document_of_json(cJSON *json);

/* NULL on failure. Refuses a database that another server has open. */
struct service *service_open(const char *path, struct error *error);
void service_close(struct service *service);

/* The public board; `bytes` is NULL if there is none of that name. */
struct document service_board(struct service *service, const char *board);

/* Lends the reading connection, until service_read_end. */
struct database *service_read(struct service *service);
void service_read_end(struct service *service);

/* Lends the writing connection. service_write_end publishes `board` as it then stands,
 * unless that is NULL. */
struct database *service_write(struct service *service);
bool service_write_end(struct service *service, const char *board, struct error *error);

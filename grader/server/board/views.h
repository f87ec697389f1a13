/* What the server shows, as the JSON of docs/api.md. Only reads.
 *
 * Each sets `*view` to a tree for cJSON_Delete, or to NULL if there is no such board or link. */
#pragma once

#include "grader/server/db/database.h"

/* Selects the time that counts now for each student of board ?1, in frozen_times's columns. */
#define LIVE_TIMES_SQL                                                                 \
    "SELECT student, gflops, gflops_low, gflops_high, cases FROM ("                    \
    "  SELECT *, row_number() OVER (PARTITION BY student ORDER BY"                     \
    "    CASE WHEN keep = 'best' AND in_time THEN gflops END DESC, upload DESC) place" \
    "  FROM (SELECT a.*, coalesce(a.submitted <= s.cutoff, 1) in_time,"                \
    "     (SELECT json_extract(head, '$.keep') FROM boards WHERE name = ?1) keep"      \
    "    FROM students s JOIN attempts a ON a.student = s.key"                         \
    "    WHERE s.board = ?1 AND a.setup = (SELECT setup FROM boards WHERE name = ?1))" \
    ") WHERE place = 1 AND in_time AND gflops IS NOT NULL"

/* Public: the ranked entries, as they stood at the freeze if there is one. */
bool view_board(struct database *database, const char *board, cJSON **view, struct error *error);

/* Public: every board's name, title and device. */
bool view_index(struct database *database, cJSON **view, struct error *error);

/* For the holder of a private link: their own results, frozen or not, and nobody else's. */
bool view_student(struct database *database, const char *board, const char *link, cJSON **view,
                  struct error *error);

/* For staff: each student's id, public name and private link. */
bool view_links(struct database *database, const char *board, cJSON **view, struct error *error);

/* What the server shows, as the JSON of docs/api.md. Only reads.
 *
 * Each sets `*view` to a tree for cJSON_Delete, or to NULL if there is no such board or link. */
#pragma once

#include "grader/server/db/database.h"

/* For a row `s` of students: the name that the public sees now. Whoever came after a freeze has no
 * entry, and must not go by the name of somebody who has. */
#define SHOWN_NAME_SQL                                                      \
    "iif((SELECT frozen FROM boards WHERE name = s.board) IS NULL, s.name," \
    " coalesce((SELECT name FROM frozen_entries WHERE student = s.key), s.pseudonym))"

/* Public: the ranked entries, as they stood at the freeze if there is one. */
bool view_board(struct database *database, const char *board, cJSON **view, struct error *error);

/* Public: every board's name, title and device. */
bool view_index(struct database *database, cJSON **view, struct error *error);

/* For the holder of a private link: their own results, frozen or not, and nobody else's. */
bool view_student(struct database *database, const char *board, const char *link, cJSON **view,
                  struct error *error);

/* For staff: each student's id, public name and private link. */
bool view_links(struct database *database, const char *board, cJSON **view, struct error *error);

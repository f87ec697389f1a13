/* Which row of a board stands for an id. An id is the same in any letter case, unless the board or
 * an upload has both spellings. A student's pseudonym and private link are made once, here, so they
 * outlive any run folder. */
#pragma once

#include "grader/api/upload_body.h"
#include "grader/server/db/database.h"

/* A forgotten student is known by these alone: keyed digests of the id, as typed and folded. */
struct student_marks {
    struct secret exact, folded;
};
struct student_marks student_marks_of(struct database *database, const char *board, const char *id);

/* Follows FROM, to find the row of `forgotten` for board ?1 and the two marks. */
#define FORGOTTEN_SQL(exact, folded) \
    "forgotten WHERE board = ?1 AND (mark IN (" exact ", " folded ") OR folded_mark = " folded ")"

/* Sets `*key` to the student's row, or to 0. Another spelling is not taken if it is among the keys
 * of `other_ids`, which may be NULL, or if this very spelling was forgotten. */
bool student_find(struct database *database, const char *board, const char *id,
                  GHashTable *other_ids, int64_t *key, struct error *error);

/* The digest by which a student's id at the course site is kept; "" if they have none. */
struct secret student_site_mark(struct database *database, const char *board,
                                const struct upload_student *student);

/* Makes a row for a student who has none. `*key` is 0 if staff have had them forgotten.
 *
 * A roster may have given them another id. So they are also forgotten, or hidden, if that was done
 * to somebody with their id at the course site who is not among the keys of `other_ids`. */
bool student_enrol(struct database *database, const char *board,
                   const struct upload_student *student, GHashTable *other_ids, int64_t *key,
                   struct error *error);

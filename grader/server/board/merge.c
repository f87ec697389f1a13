#include "grader/server/board/merge.h"

#include <math.h>
#include <string.h>

struct merging {
    struct database *database;
    const struct merge *merge;
    struct timestamp now;
    const char *setup; /* with the device, so that no client can mix two */
    int64_t number;    /* this upload's, among those that changed the board */
};

/* `board` is the row of the board's last upload, with the last sequence number of this run. */
static bool order_check(const cJSON *board, const struct upload *upload, struct error *error)
{
    const struct board_head *head = &upload->head;
    if (strcmp(json_member_text(board, "device"), head->device) != 0)
        return error_input(error, "this board holds times from %s, and these are from %s",
                           json_member_text(board, "device"), head->device);
    double sequence = row_number(board, "sequence");
    if (!isnan(sequence) && upload->sequence <= sequence)
        return error_input(error, "this board has taken a newer upload than number %d of this run",
                           upload->sequence);
    if (strcmp(json_member_text(board, "run"), upload->run) != 0 &&
        strcmp(head->measured.text, json_member_text(board, "measured")) < 0)
        return error_input(error, "this board holds a newer run, measured at %s; this one is of %s",
                           json_member_text(board, "measured"), head->measured.text);
    return true;
}

static bool merge_admit(struct merging *merging, struct merge_outcome *outcome, struct error *error)
{
    const struct merge *merge = merging->merge;
    g_autoptr(cJSON) board = NULL;
    if (!sql_row(merging->database,
                 "SELECT run, digest, uploads, json_extract(head, '$.device') device,"
                 "  json_extract(head, '$.measured') measured,"
                 "  (SELECT sequence FROM runs WHERE board = ?1 AND run = ?2) sequence"
                 " FROM boards WHERE name = ?1",
                 SQL_VALUES(SQL_TEXT(merge->board), SQL_TEXT(merge->upload->run)), &board, error))
        return false;
    outcome->receipt.repeated = strcmp(merge->digest.text, json_member_text(board, "digest")) == 0;
    outcome->conflict = board && !outcome->receipt.repeated && !merge->force &&
                        !order_check(board, merge->upload, error);
    merging->number =
        (board ? (int64_t)row_number(board, "uploads") : 0) + !outcome->receipt.repeated;
    return !outcome->conflict;
}

static bool board_store(const struct merging *merging, struct error *error)
{
    const struct merge *merge = merging->merge;
    const struct upload *upload = merge->upload;
    g_autoptr(cJSON) json = fields_write(board_head_fields, &upload->head);
    char *head = cJSON_PrintUnformatted(json);
    if (!head)
        return error_memory(error);
    bool ok = sql_run(merging->database,
                      "INSERT INTO boards (name, head, setup, run, digest, uploads)"
                      " VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (name) DO UPDATE"
                      " SET head = ?2, setup = ?3, run = ?4, digest = ?5, uploads = ?6",
                      SQL_VALUES(SQL_TEXT(merge->board), SQL_TEXT(head), SQL_TEXT(merging->setup),
                                 SQL_TEXT(upload->run), SQL_TEXT(merge->digest.text),
                                 SQL_INTEGER(merging->number)),
                      error) &&
              sql_run(merging->database, "INSERT OR REPLACE INTO runs VALUES (?1, ?2, ?3)",
                      SQL_VALUES(SQL_TEXT(merge->board), SQL_TEXT(upload->run),
                                 SQL_INTEGER(upload->sequence)),
                      error);
    cJSON_free(head);
    return ok;
}

/* Sets `*key` to the student's row, made if need be, or to 0 if staff have deleted them. */
static bool student_enrol(const struct merging *merging, const char *id, int64_t *key,
                          struct error *error)
{
    const char *board = merging->merge->board;
    struct secret mark = secret_of_student(database_key(merging->database), board, id);
    for (int choice = 0;; choice++) {
        g_autoptr(cJSON) row = NULL;
        if (!sql_row(merging->database,
                     "SELECT key FROM students WHERE board = ?1 AND id = ?2 UNION ALL"
                     " SELECT 0 FROM forgotten WHERE board = ?1 AND mark = ?3",
                     SQL_VALUES(SQL_TEXT(board), SQL_TEXT(id), SQL_TEXT(mark.text)), &row, error))
            return false;
        if (row) {
            *key = (int64_t)row_number(row, "key");
            return true;
        }
        struct short_text pseudonym = secret_pseudonym(&mark, choice);
        struct secret link = secret_random();
        if (!sql_run(merging->database,
                     "INSERT INTO students (board, id, pseudonym, link) VALUES (?1, ?2, ?3, ?4)"
                     " ON CONFLICT (board, pseudonym) DO NOTHING",
                     SQL_VALUES(SQL_TEXT(board), SQL_TEXT(id), SQL_TEXT(pseudonym.text),
                                SQL_TEXT(link.text)),
                     error))
            return false;
    }
}

/* A kernel that is still the student's current one keeps its place in their history. */
static const char attempt_sql[] =
    "INSERT INTO attempts VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, nullif(?12, ''))"
    " ON CONFLICT (student, setup, source) DO UPDATE"
    " SET verdict = ?6, score = ?7, gflops = ?8, gflops_low = ?9, gflops_high = ?10, cases = ?11,"
    "  submitted = coalesce(min(submitted, excluded.submitted), submitted, excluded.submitted)";
static const char return_sql[] =
    "UPDATE attempts SET upload = ?4, uploaded = ?5"
    " WHERE student = ?1 AND setup = ?2 AND source = ?3"
    "  AND upload < (SELECT max(upload) FROM attempts WHERE student = ?1 AND setup = ?2)";

static bool attempt_store(const struct merging *merging, int64_t key,
                          const struct upload_student *student, struct error *error)
{
    char *cases = student->cases ? cJSON_PrintUnformatted(student->cases) : NULL;
    if (student->cases && !cases)
        return error_memory(error);
    const struct sql_value *values =
        SQL_VALUES(SQL_INTEGER(key), SQL_TEXT(merging->setup), SQL_TEXT(student->source),
                   SQL_INTEGER(merging->number), SQL_TEXT(merging->now.text),
                   SQL_TEXT(verdict_names[student->verdict]), SQL_NUMBER(student->score),
                   SQL_NUMBER(student->speed.gflops), SQL_NUMBER(student->speed.low),
                   SQL_NUMBER(student->speed.high), SQL_TEXT(cases ? cases : "{}"),
                   SQL_TEXT(student->submitted.text));
    bool ok = sql_run(merging->database, attempt_sql, values, error) &&
              sql_run(merging->database, return_sql, values, error);
    cJSON_free(cases);
    return ok;
}

/* What holds of a student whether or not they were measured. */
static bool terms_store(const struct merging *merging, const struct upload_student *student,
                        struct error *error)
{
    return sql_run(merging->database,
                   "UPDATE students SET nickname = ?3, off_board = ?4, run = ?5,"
                   " cutoff = nullif(?6, '') WHERE board = ?1 AND id = ?2",
                   SQL_VALUES(SQL_TEXT(merging->merge->board), SQL_TEXT(student->id),
                              SQL_TEXT(student->nickname), SQL_INTEGER(student->off_board),
                              SQL_TEXT(merging->merge->upload->run),
                              SQL_TEXT(student->cutoff.text)),
                   error);
}

static bool student_store(const struct merging *merging, const struct upload_student *student,
                          struct merge_outcome *outcome, struct error *error)
{
    /* A fault of the machine replaces no result, but must not keep anyone on the board. */
    if (student->verdict == VERDICT_SYSTEM_ERROR)
        return terms_store(merging, student, error);
    int64_t key = 0;
    if (!student_enrol(merging, student->id, &key, error))
        return false;
    if (key == 0) {
        outcome->receipt.forgotten++;
        return true;
    }
    outcome->receipt.stored++;
    return sql_run(merging->database,
                   "UPDATE students SET verdict = ?2, score = ?3, maximum = ?4, feedback = ?5"
                   " WHERE key = ?1",
                   SQL_VALUES(SQL_INTEGER(key), SQL_TEXT(verdict_names[student->verdict]),
                              SQL_NUMBER(student->score), SQL_NUMBER(student->maximum),
                              SQL_TEXT(student->feedback)),
                   error) &&
           terms_store(merging, student, error) && attempt_store(merging, key, student, error);
}

/* A run loses an id when the roster gives a student another, and they must not then be listed
 * twice. So the run's students are unmarked first, and those whom it does not name again are
 * dropped. */
static const char unmark_sql[] = "UPDATE students SET run = '' WHERE board = ?1 AND run = ?2";
static const char drop_sql[] =
    "UPDATE students SET run = NULL, off_board = 1, nickname = '' WHERE board = ?1 AND run = ''";

static bool students_store(const struct merging *merging, struct merge_outcome *outcome,
                           struct error *error)
{
    const struct upload *upload = merging->merge->upload;
    const struct sql_value *values =
        SQL_VALUES(SQL_TEXT(merging->merge->board), SQL_TEXT(upload->run));
    bool ok = !upload->complete || sql_run(merging->database, unmark_sql, values, error);
    for (size_t i = 0; ok && i < upload->student_count; i++)
        ok = student_store(merging, &upload->students[i], outcome, error);
    if (!ok || !upload->complete)
        return ok;
    ok = sql_run(merging->database, drop_sql, values, error);
    outcome->receipt.dropped = sql_changes(merging->database);
    return ok;
}

/* Nobody may pose as somebody else: a nickname that is any student's id or pseudonym, or an
 * earlier student's nickname, gives way to the pseudonym. */
static const char naming_sql[] =
    "UPDATE students AS s SET name = CASE"
    "  WHEN ?2 THEN id"
    "  WHEN ?3 AND nickname <> ''"
    "   AND NOT EXISTS (SELECT 1 FROM students WHERE board = ?1 AND id = s.nickname COLLATE NOCASE)"
    "   AND NOT EXISTS (SELECT 1 FROM students WHERE board = ?1 AND pseudonym = s.nickname)"
    "   AND NOT EXISTS (SELECT 1 FROM students WHERE board = ?1 AND nickname = s.nickname"
    "                   AND key < s.key)"
    "  THEN nickname ELSE pseudonym END"
    " WHERE board = ?1";

bool merge_upload(struct database *database, const struct merge *merge,
                  struct merge_outcome *outcome, struct error *error)
{
    const struct upload *upload = merge->upload;
    g_autofree char *setup = g_strjoin("\n", upload->head.device, upload->setup, NULL);
    struct merging merging = {database, merge, timestamp_now(), setup, 0};
    *outcome = (struct merge_outcome){0};
    bool ok = sql_begin(database, error) && merge_admit(&merging, outcome, error) &&
              board_store(&merging, error) && students_store(&merging, outcome, error) &&
              sql_run(database, naming_sql,
                      SQL_VALUES(SQL_TEXT(merge->board), SQL_INTEGER(upload->names == NAMES_ID),
                                 SQL_INTEGER(upload->names == NAMES_NICKNAME)),
                      error);
    return sql_finish(database, ok, error);
}

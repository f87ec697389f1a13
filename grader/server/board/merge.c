#include "grader/server/board/merge.h"

#include "grader/server/board/history.h"
#include "grader/server/board/public_names.h"
#include "grader/server/board/students.h"

#include <string.h>

struct merging {
    struct database *database;
    const char *board;
    const struct upload *upload;
    GHashTable *students; /* the upload's, by id */
    const char *setup;    /* with the device, so that no client can mix two */
    struct timestamp now;
    struct merge_outcome *outcome;
};

/* `board` is the row of the board's last upload, with the last sequence number of this run. */
static bool order_check(const cJSON *board, const struct upload *upload, struct error *error)
{
    const struct board_head *head = &upload->head;
    const char *device = json_member_text(board, "device");
    if (*device && strcmp(device, head->device) != 0)
        return error_input(error, "this board holds times from %s, and these are from %s", device,
                           *head->device ? head->device : "no device yet");
    if (upload->excerpt)
        return row_flag(board, "sequence") ||
               error_input(error, "this board has not had a whole upload of this run");
    if (upload->sequence <= row_key(board, "sequence"))
        return error_input(error, "this board has taken a newer upload than number %d of this run",
                           upload->sequence);
    if (strcmp(json_member_text(board, "run"), upload->run) != 0 &&
        strcmp(head->measured.text, json_member_text(board, "measured")) < 0)
        return error_input(error, "this board holds a newer run, measured at %s; this one is of %s",
                           json_member_text(board, "measured"),
                           *head->measured.text ? head->measured.text : "no results yet");
    return true;
}

static bool student_awaits_measuring(const struct upload_student *student)
{
    bool awaits = student->graded.verdict == VERDICT_SYSTEM_ERROR;
    for (size_t i = 0; i < student->history_count; i++) {
        enum verdict verdict = student->history[i].verdict;
        if (verdict != VERDICT_SYSTEM_ERROR && verdict != VERDICT_MISSING)
            return false;
        awaits |= verdict == VERDICT_SYSTEM_ERROR;
    }
    return awaits;
}

/* Under a new setup no earlier result counts, so whoever has not been measured again would go. */
static bool setup_check(const struct merging *merging, struct error *error)
{
    g_autoptr(cJSON) measured = sql_rows(
        merging->database,
        "SELECT id FROM boards b JOIN students ON board = b.name"
        " WHERE b.name = ?1 AND b.setup <> ?2 AND NOT dropped AND EXISTS (SELECT 1 FROM attempts"
        "  WHERE student = key AND setup = b.setup AND verdict NOT IN (?3, ?4))",
        SQL_VALUES(SQL_TEXT(merging->board), SQL_TEXT(merging->setup),
                   SQL_TEXT(verdict_names[VERDICT_SYSTEM_ERROR]),
                   SQL_TEXT(verdict_names[VERDICT_MISSING])),
        error);
    if (!measured)
        return false;
    int waiting = 0;
    for (const cJSON *row = measured->child; row; row = row->next) {
        const struct upload_student *student =
            g_hash_table_lookup(merging->students, json_member_text(row, "id"));
        waiting += student ? student_awaits_measuring(student) : merging->upload->excerpt;
    }
    merging->outcome->conflict = waiting > 0;
    return waiting == 0 ||
           error_input(error,
                       "the cases or limits have changed, and %d of the board's students "
                       "have not been measured since; run \"gemm-grader grade\", then upload",
                       waiting);
}

static bool conflicts_check(const struct merging *merging, const cJSON *board, struct error *error)
{
    merging->outcome->conflict = !order_check(board, merging->upload, error);
    return !merging->outcome->conflict && setup_check(merging, error);
}

/* A freeze holds the names too, unless the course has stopped showing that kind of name. */
static const char frozen_names_sql[] =
    "UPDATE frozen_entries SET name = renamed.pseudonym FROM ("
    "  SELECT key, first_value(pseudonym) OVER (PARTITION BY f.name ORDER BY key) pseudonym"
    "  FROM frozen_entries f JOIN students ON key = student WHERE board = ?1) renamed"
    " WHERE renamed.key = student AND (SELECT names FROM boards WHERE name = ?1) <> ?5";
static const char choices_sql[] =
    "UPDATE students SET shown = NULL WHERE board = ?1 AND EXISTS (SELECT 1 FROM boards"
    " WHERE name = ?1 AND (setup <> ?3 OR json_extract(head, '$.keep') <> json_extract(?2, "
    "'$.keep')))";
static const char head_sql[] =
    "INSERT INTO boards (name, head, setup, run, names, digest) VALUES (?1, ?2, ?3, ?4, ?5, '')"
    " ON CONFLICT DO UPDATE SET head = ?2, setup = ?3, run = ?4, names = ?5";

static bool head_store(const struct merging *merging, struct error *error)
{
    const struct upload *upload = merging->upload;
    g_autoptr(cJSON) json = fields_write(board_head_fields, &upload->head);
    g_autofree char *head = cJSON_PrintUnformatted(json);
    return (head || error_memory(error)) &&
           sql_run_each(merging->database,
                        (const char *const[]){frozen_names_sql, choices_sql, head_sql, NULL},
                        SQL_VALUES(SQL_TEXT(merging->board), SQL_TEXT(head),
                                   SQL_TEXT(merging->setup), SQL_TEXT(upload->run),
                                   SQL_TEXT(board_names_names[upload->names])),
                        error);
}

/* When an older upload is forced, no student may stay ahead of it. */
static const char *const order_sql[] = {
    "UPDATE boards SET digest = ?4 WHERE name = ?1",
    "INSERT OR REPLACE INTO runs VALUES (?1, ?2, ?3)",
    "UPDATE students SET sequence = 0 WHERE board = ?1 AND run = ?2 AND ?5",
    NULL,
};

/* Stores what holds of a student whether or not they were measured. It changes no row if an excerpt
 * has brought later news of them. */
static bool terms_store(const struct merging *merging, int64_t key,
                        const struct upload_student *student, struct error *error)
{
    struct secret site_mark = student_site_mark(merging->database, merging->board, student);
    return sql_run(merging->database,
                   "UPDATE students SET id = ?2, nickname = ?3, team = ?4, off_board = ?5,"
                   "  excused = ?6, cutoff = nullif(?7, ''), run = ?8, sequence = ?9, dropped = 0,"
                   "  due = nullif(?10, ''), shown = NULL,"
                   "  site_mark = coalesce(nullif(?11, ''), site_mark)"
                   " WHERE key = ?1 AND NOT (run IS ?8 AND sequence > ?9)",
                   SQL_VALUES(SQL_INTEGER(key), SQL_TEXT(student->id), SQL_TEXT(student->nickname),
                              SQL_TEXT(student->team), SQL_INTEGER(student->off_board),
                              SQL_INTEGER(student->excused), SQL_TEXT(student->cutoff.text),
                              SQL_TEXT(merging->upload->run),
                              SQL_INTEGER(merging->upload->sequence), SQL_TEXT(student->due.text),
                              SQL_TEXT(site_mark.text)),
                   error);
}

static bool results_store(const struct merging *merging, int64_t key,
                          const struct upload_student *student, struct error *error)
{
    const struct upload_attempt *graded = &student->graded;
    return (student->history_only ||
            sql_run(merging->database,
                    "UPDATE students SET verdict = ?2, score = ?3, maximum = ?4, gflops = ?5,"
                    " feedback = ?6 WHERE key = ?1",
                    SQL_VALUES(SQL_INTEGER(key), SQL_TEXT(verdict_names[graded->verdict]),
                               SQL_NUMBER(graded->score), SQL_NUMBER(student->maximum),
                               SQL_NUMBER(graded->speed.gflops), SQL_TEXT(student->feedback)),
                    error)) &&
           history_store(merging->database,
                         &(struct history_change){key, student, merging->setup, merging->now},
                         error);
}

static bool student_store(const struct merging *merging, const struct upload_student *student,
                          struct error *error)
{
    struct database *database = merging->database;
    /* With no history, a fault of the machine leaves nothing to add. */
    bool has_results = student->history || student->graded.verdict != VERDICT_SYSTEM_ERROR;
    int64_t key = 0;
    if (!student_find(database, merging->board, student->id, merging->students, &key, error) ||
        (!key && has_results &&
         !student_enrol(database, merging->board, student, merging->students, &key, error)))
        return false;
    merging->outcome->receipt.stored += has_results && key;
    merging->outcome->receipt.forgotten += has_results && !key;
    return terms_store(merging, key, student, error) &&
           (!has_results || sql_changes(database) == 0 ||
            results_store(merging, key, student, error));
}

/* A run loses an id when the roster gives a student another, and they must not then be listed
 * twice. Version 1 of the database marked such rows by having no run. */
static bool unnamed_drop(const struct merging *merging, struct error *error)
{
    g_autoptr(cJSON) dropped =
        sql_rows(merging->database,
                 "UPDATE students SET dropped = 1 WHERE board = ?1 AND NOT dropped"
                 " AND coalesce(run, ?2) = ?2 AND sequence < ?3 RETURNING hidden",
                 SQL_VALUES(SQL_TEXT(merging->board), SQL_TEXT(merging->upload->run),
                            SQL_INTEGER(merging->upload->sequence)),
                 error);
    for (const cJSON *row = dropped ? dropped->child : NULL; row; row = row->next) {
        merging->outcome->receipt.dropped++;
        merging->outcome->receipt.dropped_hidden += row_flag(row, "hidden");
    }
    return dropped != NULL;
}

static bool board_store(const struct merging *merging, const struct merge *merge,
                        struct error *error)
{
    const struct upload *upload = merge->upload;
    const struct sql_value *values =
        SQL_VALUES(SQL_TEXT(merge->board), SQL_TEXT(upload->run), SQL_INTEGER(upload->sequence),
                   SQL_TEXT(merge->digest.text), SQL_INTEGER(merge->force));
    g_autoptr(cJSON) board = NULL;
    if (!sql_row(merging->database,
                 "SELECT run, digest, json_extract(head, '$.device') device,"
                 "  json_extract(head, '$.measured') measured,"
                 "  (SELECT sequence FROM runs WHERE board = ?1 AND run = ?2) sequence"
                 " FROM boards WHERE name = ?1",
                 values, &board, error))
        return false;
    bool repeated = board && strcmp(merge->digest.text, json_member_text(board, "digest")) == 0;
    merging->outcome->receipt.repeated = repeated;
    if (!repeated && !merge->force && !conflicts_check(merging, board, error))
        return false;
    if (upload->excerpt)
        return upload->sequence <= row_key(board, "sequence") || head_store(merging, error);
    return (repeated && !merge->force) ||
           (head_store(merging, error) &&
            sql_run_each(merging->database, order_sql, values, error));
}

bool merge_upload(struct database *database, const struct merge *merge,
                  struct merge_outcome *outcome, struct error *error)
{
    const struct upload *upload = merge->upload;
    g_autofree char *setup = g_strjoin("\n", upload->head.device, upload->setup, NULL);
    g_autoptr(GHashTable) students = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < upload->student_count; i++)
        g_hash_table_insert(students, upload->students[i].id, &upload->students[i]);
    struct merging merging = {database, merge->board,    upload, students,
                              setup,    timestamp_now(), outcome};
    *outcome = (struct merge_outcome){0};
    bool ok = sql_begin(database, error) && board_store(&merging, merge, error);
    for (size_t i = 0; ok && i < upload->student_count; i++)
        ok = student_store(&merging, &upload->students[i], error);
    ok = ok && (!upload->complete || unnamed_drop(&merging, error)) &&
         histories_choose(database, merge->board, error) &&
         public_names_assign(database, merge->board, error);
    return sql_finish(database, ok, error);
}

#include "tests/studies/rush/fairness.h"

#include "grader/server/db/database.h"
#include "tests/support/support.h"

#include <string.h>

/* Times are places in the log, from 1; 0 is never. */
struct history {
    int waiting, running; /* jobs */
    int ready_since;      /* with a job waiting and none running */
    int leased;           /* last */
    int served;           /* the lease of the last job that was answered */
};

void fairness_log_start(const char *database_path)
{
    static const char *const statements[] = {
        "CREATE TABLE changes (student, was, state)",
        "CREATE TRIGGER made AFTER INSERT ON jobs"
        " BEGIN INSERT INTO changes VALUES (new.student, '', new.state); END",
        "CREATE TRIGGER changed AFTER UPDATE OF state ON jobs"
        " BEGIN INSERT INTO changes VALUES (new.student, old.state, new.state); END",
        NULL};
    struct error error;
    struct database *database = database_open(database_path, DATABASE_EXISTING, &error);
    assert_ok(database && sql_run_each(database, statements, NULL, &error), error);
    database_close(database);
}

static int is(const cJSON *change, const char *column, const char *state)
{
    return strcmp(json_member_text(change, column), state) == 0;
}

static bool somebody_waits_since(const struct history *all, int students, int moment)
{
    for (int i = 1; i <= students; i++)
        if (all[i].ready_since && all[i].ready_since < moment)
            return true;
    return false;
}

struct fairness fairness_check(const char *database_path, int students)
{
    struct error error;
    struct database *database = database_open(database_path, DATABASE_EXISTING, &error);
    assert_ok(database, error);
    g_autoptr(cJSON) changes =
        sql_rows(database, "SELECT * FROM changes ORDER BY rowid", NULL, &error);
    assert_ok(changes, error);
    database_close(database);
    struct history *all = test_keep(g_new0(struct history, students + 1));
    struct fairness fairness = {0};
    int now = 1;
    for (const cJSON *change = changes->child; change; change = change->next, now++) {
        ck_assert_int_le(row_key(change, "student"), students);
        struct history *own = &all[row_key(change, "student")];
        own->waiting += is(change, "state", "waiting") - is(change, "was", "waiting");
        own->running += is(change, "state", "running") - is(change, "was", "running");
        bool ready = own->waiting > 0 && own->running == 0;
        own->ready_since = !ready ? 0 : own->ready_since ? own->ready_since : now;
        if (is(change, "state", "done"))
            own->served = own->leased;
        if (!is(change, "state", "running"))
            continue;
        own->leased = now;
        fairness.leases++;
        fairness.second_turns += own->served > 0;
        fairness.unfair += somebody_waits_since(all, students, own->served);
    }
    return fairness;
}

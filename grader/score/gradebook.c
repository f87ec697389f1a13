#include "grader/score/gradebook.h"

#include "grader/base/json_tree.h"
#include "grader/base/notes.h"
#include "grader/course/edition.h"
#include "grader/roll/doubts.h"
#include "grader/roll/roll.h"
#include "grader/score/warnings.h"
#include "grader/store/queued.h"
#include "grader/store/setups.h"
#include "harness/report/report.h"

#include <math.h>
#include <string.h>

struct gradebook_view {
    bool with_proposed;
    bool public_only;
    bool last_measured;
    struct student_selection selection;
};

struct gradebook_inner {
    struct policy policy;
    struct manifest manifest;
    struct roll roll;
    struct setups setups;
    struct baseline measured_baseline;
    GHashTable *by_source; /* the book's measurements */
    GHashTable *histories; /* from a history on the roll to its GArray of struct graded_attempt */
    GHashTable *by_id;     /* the book's grades */
    GStringChunk *texts;
    struct gradebook_view view;
};

static void gradebook_take_cases(struct gradebook *book)
{
    for (size_t i = 0; i < book->assignment.case_count; i++) {
        const struct test_case *test_case = &book->assignment.cases[i];
        if (!case_runs_on(test_case, book->device.type))
            continue;
        book->maximum += test_case->points;
        if (test_case->group == GROUP_TIMED)
            book->timed[book->timed_count++] = test_case;
    }
    book->maximum += assignment_part_points(&book->assignment);
}

/* The result that counts, or in a regrade's view the one proposed. Free it whatever happens. */
static bool gradebook_fetch(const struct gradebook *book, struct hash source, case_set cases,
                            struct stored_result *found, bool *proposed, struct error *error)
{
    const struct setups *setups = &book->inner->setups;
    *proposed = false;
    if (book->inner->view.with_proposed) {
        if (!setups_find(setups, source, STANDING_PROPOSED, cases, found, error))
            return false;
        *proposed = found->record.name[0] != '\0';
    }
    return *proposed || setups_find(setups, source, STANDING_COUNTS, cases, found, error);
}

static bool gradebook_take_baseline(struct gradebook *book, struct error *error)
{
    book->baseline = assignment_baseline(&book->assignment, &book->device);
    book->baseline_stated = book->baseline != NULL;
    struct hash reference = book->store.references[book->device.type];
    if (book->timed_count == 0 || !reference.text[0])
        return true;
    struct stored_result found;
    bool proposed;
    bool ok = gradebook_fetch(book, reference, timed_cases_on(&book->assignment, book->device.type),
                              &found, &proposed, error);
    book->reference_is_timed = ok && !found.lacking;
    if (book->reference_is_timed && !book->baseline) {
        book->baseline = &book->inner->measured_baseline;
        book->baseline_measured = found.record.measured;
        ok = baseline_from_result(&found.result, &book->inner->measured_baseline, error);
    }
    result_free(&found.result);
    return ok;
}

static void measurement_score(const struct gradebook *book, const struct stored_result *found,
                              struct measurement *measurement)
{
    struct points points;
    points_award(&book->assignment, &found->result, book->baseline, &points);
    /* CUDA on a CPU has a score only where a GPU could add nothing to it. */
    bool is_whole = result_is_emulated(&found->result)
                        ? !result_awaits_gpu(&found->result)
                        : points.speed_scored || book->timed_count == 0;
    measurement_take(measurement, &found->result, &found->record, is_whole ? &points : NULL);
    for (size_t i = 0; i < book->timed_count; i++) {
        const struct case_result *timed = result_case(&found->result, book->timed[i]->name);
        if (timed && timed->verdict == VERDICT_PASSED)
            measurement->timed[i] = timed->speed;
    }
}

static bool measurement_load(const struct gradebook *book, struct measurement *measurement,
                             struct error *error)
{
    case_set cases = cases_on(&book->assignment, book->device.type);
    struct stored_result found;
    bool ok =
        gradebook_fetch(book, measurement->source, cases, &found, &measurement->proposed, error);
    if (ok && found.record.name[0] && !found.lacking) {
        measurement_score(book, &found, measurement);
    } else if (ok) {
        result_free(&found.result);
        ok = setups_find(&book->inner->setups, measurement->source, STANDING_FAILED, cases, &found,
                         error);
    }
    if (ok && found.record.name[0])
        measurement->message = g_string_chunk_insert(
            book->inner->texts, result_awaits_gpu(&found.result)
                                    ? AWAITS_GPU
                                    : report_message(&book->assignment, &found.result));
    measurement->awaits_gpu = ok && found.record.name[0] && result_awaits_gpu(&found.result);
    result_free(&found.result);
    return ok;
}

/* Each source is loaded once, however many handed it in. `attempt` may be NULL. */
static struct measurement *measurement_of(struct gradebook *book, const struct attempt *attempt,
                                          const char *label, struct error *error)
{
    struct hash source = attempt ? attempt_source(attempt) : (struct hash){""};
    struct measurement *measurement = g_hash_table_lookup(book->inner->by_source, source.text);
    if (measurement)
        return measurement;
    measurement = measurement_new(source, book->timed_count);
    measurement->label = label;
    g_ptr_array_add(book->measurements, measurement);
    g_hash_table_insert(book->inner->by_source, measurement->source.text, measurement);
    bool has_results = source.text[0] && setups_know(&book->inner->setups, source);
    return !has_results || measurement_load(book, measurement, error) ? measurement : NULL;
}

/* Scores every attempt of the student's team, so that the roll can choose among them. */
static GArray *history_grade(struct gradebook *book, const struct student *student,
                             const struct grade *grade, struct error *error)
{
    const struct assignment *assignment = &book->assignment;
    bool best_counts = assignment->counts == KEEP_BEST || assignment->board.keep == KEEP_BEST;
    GArray *history = g_array_new(FALSE, FALSE, sizeof(struct graded_attempt));
    g_hash_table_insert(book->inner->histories, student->history, history);
    for (guint i = 0; i < student->history->len; i++) {
        struct dated_attempt *dated = &g_array_index(student->history, struct dated_attempt, i);
        struct measurement *measurement = measurement_of(book, dated->attempt, student->id, error);
        if (!measurement)
            return NULL;
        struct graded_attempt graded = attempt_grade(dated, &student->rule, measurement);
        dated->facts.merit = grade_merit_of(grade, assignment, &graded);
        measurement->is_needed |=
            best_counts && !dated->attempt->practice && !graded.late.past_cutoff;
        if (!dated->attempt->job[0] || measurement_has_result(measurement))
            g_array_append_val(history, graded);
    }
    return history;
}

static bool gradebook_take_grade(struct gradebook *book, struct student *student,
                                 struct grade *grade, struct error *error)
{
    const struct assignment *assignment = &book->assignment;
    struct gradebook_inner *inner = book->inner;
    grade_begin(grade, student, assignment, inner->texts);
    const GArray *history = g_hash_table_lookup(inner->histories, student->history);
    if (!history && !(history = history_grade(book, student, grade, error)))
        return false;
    grade->history = (const struct graded_attempt *)(const void *)history->data;
    grade->history_count = history->len;
    grade->maximum = book->maximum;

    student_choose(student, assignment->counts);
    struct measurement *measurement =
        measurement_of(book, student->chosen ? student->chosen->attempt : NULL, student->id, error);
    if (!measurement)
        return false;
    measurement->is_needed = true;
    grade_finish(grade, student, assignment, measurement);

    g_autoptr(GString) notes = g_string_new("");
    grade->review[REVIEW_INTAKE_CHOICE] = student_explain(student, assignment->counts, notes);
    grade->review[REVIEW_NOT_IN_ROSTER] = student_is_stranger(&inner->roll, student);
    grade->review[REVIEW_LATE_DISPUTED] = student_has_disputed_time(student, &inner->policy);
    grade->notes = g_string_chunk_insert(inner->texts, notes->str);
    return true;
}

/* Teammates share one history. NULL stands for all. */
static GHashTable *histories_wanted(const struct gradebook *book)
{
    if (!book->inner->view.selection.ids)
        return NULL;
    GHashTable *wanted = g_hash_table_new(NULL, NULL);
    g_autoptr(GList) ids = g_hash_table_get_keys(book->inner->view.selection.ids);
    for (const GList *id = ids; id; id = id->next) {
        const struct student *student = roll_find(&book->inner->roll, SITE_PLAIN, id->data);
        if (student)
            g_hash_table_add(wanted, student->history);
    }
    return wanted;
}

static bool gradebook_take_grades(struct gradebook *book, struct error *error)
{
    const GPtrArray *students = book->inner->roll.students;
    book->grades = g_new0(struct grade, students->len + 1);
    g_autoptr(GHashTable) wanted = histories_wanted(book);
    for (guint i = 0; i < students->len; i++) {
        struct student *student = students->pdata[i];
        if (wanted && !g_hash_table_contains(wanted, student->history))
            continue;
        struct grade *grade = &book->grades[book->count++];
        if (!gradebook_take_grade(book, student, grade, error))
            return false;
        book->measured = MAX_OF(book->measured, grade->measured);
    }
    grades_rank(book->grades, book->count);
    for (size_t i = 0; i < book->count; i++)
        g_hash_table_insert(book->inner->by_id, (char *)book->grades[i].id, &book->grades[i]);
    return true;
}

static bool gradebook_keep_public(struct gradebook *book, struct error *error)
{
    g_autoptr(cJSON) json =
        edition_load(store_copy_path(&book->store, COPY_ASSIGNMENT).text, error);
    struct buffer text = buffer_with_cap(2 * ASSIGNMENT_LARGEST);
    buffer_add(&text, book->device.name);
    bool ok = json && assignment_from_json(json, &book->assignment, error) &&
              json_print(json, &text, error);
    book->edition = hash_of(buffer_text(&text), text.length);
    buffer_free(&text);
    return ok;
}

struct wanted_students {
    const struct roll *roll;
    GHashTable *histories;
};

static bool id_is_wanted(const char *id, void *context)
{
    const struct wanted_students *wanted = context;
    const struct student *student = roll_find(wanted->roll, SITE_PLAIN, id);
    return !student || g_hash_table_contains(wanted->histories, student->history);
}

/* A download may make teams, so it takes a first roll call to tell whose attempts are needed. */
static bool gradebook_take_queued(struct gradebook *book, struct error *error)
{
    struct gradebook_inner *inner = book->inner;
    const struct student_selection *selection = &inner->view.selection;
    if (selection->ids && !roll_call(&inner->policy, &inner->manifest, &inner->roll, error))
        return false;
    g_autoptr(GHashTable) histories = histories_wanted(book);
    struct queued_filter filter = {selection->seen, histories ? id_is_wanted : NULL,
                                   &(struct wanted_students){&inner->roll, histories}};
    bool ok = queued_attempts_load(&book->store, selection->seen ? &filter : NULL,
                                   inner->manifest.attempts, error);
    roll_free(&inner->roll);
    return ok;
}

static bool gradebook_fill(struct gradebook *book, struct error *error)
{
    struct gradebook_inner *inner = book->inner;
    struct policy_paths paths;
    policy_paths_in(&book->store, &paths);
    if (!manifest_load_intakes(&book->store, &inner->manifest, error) ||
        !policy_load(&paths, &inner->policy, error) || !gradebook_take_queued(book, error) ||
        !roll_call(&inner->policy, &inner->manifest, &inner->roll, error))
        return false;
    if (inner->roll.students->len == 0)
        return error_input(error, "%s has no submissions yet: \"gemm-grader grade\" takes them in",
                           book->store.folder);
    book->assignment = inner->policy.assignment;
    book->roster = &inner->policy.roster;
    book->intake_notes = inner->manifest.notes;
    book->device = book->store.device;
    if ((inner->view.public_only && !gradebook_keep_public(book, error)) ||
        !setups_open(&inner->setups, &book->store, &book->assignment, &book->device, error) ||
        (inner->view.last_measured && !setups_go_back(&inner->setups, &book->assignment, error)))
        return false;
    book->setup = inner->setups.own;
    book->measured = book->baseline_measured = TIME_NONE;
    gradebook_take_cases(book);
    if (!gradebook_take_baseline(book, error) || !gradebook_take_grades(book, error))
        return false;
    book->warnings = inner->roll.warnings;
    gradebook_add_warnings(book, inner->setups.has_changed);
    return true;
}

static struct gradebook *gradebook_read(const char *folder, struct gradebook_view view,
                                        struct error *error)
{
    struct gradebook *book = g_new0(struct gradebook, 1);
    book->measurements = g_ptr_array_new_with_free_func(g_free);
    book->inner = g_new0(struct gradebook_inner, 1);
    book->inner->by_source = g_hash_table_new(g_str_hash, g_str_equal);
    book->inner->by_id = g_hash_table_new(g_str_hash, g_str_equal);
    book->inner->histories = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    book->inner->texts = g_string_chunk_new(4 * KIB);
    book->inner->view = view;
    if (store_open(&book->store, folder, STORE_READ, error) && gradebook_fill(book, error))
        return book;
    gradebook_free(book);
    return NULL;
}

struct gradebook *gradebook_load(const char *run_folder, struct error *error)
{
    return gradebook_read(run_folder, (struct gradebook_view){0}, error);
}

struct gradebook *gradebook_load_proposed(const char *run_folder, struct error *error)
{
    return gradebook_read(run_folder, (struct gradebook_view){.with_proposed = true}, error);
}

struct gradebook *gradebook_load_last_measured(const char *run_folder, struct error *error)
{
    return gradebook_read(run_folder, (struct gradebook_view){.last_measured = true}, error);
}

struct gradebook *gradebook_load_public(const char *run_folder,
                                        const struct student_selection *selection,
                                        struct error *error)
{
    struct gradebook_view view = {.public_only = true};
    if (selection)
        view.selection = *selection;
    return gradebook_read(run_folder, view, error);
}

struct gradebook *gradebook_open(const char *run_folder, struct error *error)
{
    struct gradebook *book = gradebook_load(run_folder, error);
    if (book)
        warnings_print(book->warnings);
    return book;
}

void gradebook_free(struct gradebook *book)
{
    if (!book)
        return;
    setups_close(&book->inner->setups);
    g_hash_table_unref(book->inner->by_source);
    g_hash_table_unref(book->inner->by_id);
    g_hash_table_unref(book->inner->histories);
    roll_free(&book->inner->roll);
    manifest_free(&book->inner->manifest);
    policy_free(&book->inner->policy);
    g_string_chunk_free(book->inner->texts);
    g_free(book->inner);
    g_ptr_array_unref(book->measurements);
    g_free(book->grades);
    g_free(book);
}

bool gradebook_check_whole(const struct gradebook *book, struct error *error)
{
    for (size_t i = 0; i < book->count; i++) {
        const struct grade *grade = &book->grades[i];
        const struct measurement *measured =
            g_hash_table_lookup(book->inner->by_source, grade->source.text);
        if (grade->review[REVIEW_UNMEASURED])
            return error_system(
                error,
                "not every submission has a score (%s: %s); grading again measures only those",
                grade->id,
                grade_has_result(grade) && !(measured && measured->awaits_gpu)
                    ? "the baseline is not measured"
                    : grade->message);
    }
    return true;
}

const struct grade *gradebook_find(const struct gradebook *book, const char *id)
{
    const GPtrArray *team = roll_find_team(&book->inner->roll, id);
    const struct student *student =
        team ? team->pdata[0] : roll_find(&book->inner->roll, SITE_PLAIN, id);
    return student ? g_hash_table_lookup(book->inner->by_id, student->id) : NULL;
}

const struct grade *gradebook_require(const struct gradebook *book, const char *id,
                                      struct error *error)
{
    const struct grade *grade = gradebook_find(book, id);
    if (grade)
        return grade;
    struct suggestion suggestion = {.typed = id};
    for (size_t i = 0; i < book->count; i++)
        suggestion_offer(&suggestion, book->grades[i].id);
    g_autofree char *typed_name = name_key(id);
    for (size_t i = 0; *typed_name && i < book->count; i++) {
        g_autofree char *name = name_key(book->grades[i].name);
        if (strcmp(name, typed_name) == 0)
            suggestion.best = book->grades[i].id;
    }
    if (suggestion.best)
        error_set(error, ERROR_INPUT, "nobody in this run has the id \"%s\"; did you mean \"%s\"?",
                  id, suggestion.best);
    else
        error_set(error, ERROR_INPUT,
                  "nobody in this run has the id \"%s\"; \"gemm-grader rank\" lists the ids", id);
    return NULL;
}

struct attempt *gradebook_attempt(const struct gradebook *book, const struct grade *grade)
{
    const struct student *student = roll_find(&book->inner->roll, SITE_PLAIN, grade->id);
    return student->chosen ? student->chosen->attempt : NULL;
}

const struct measurement *gradebook_measurement(const struct gradebook *book, struct hash source)
{
    return g_hash_table_lookup(book->inner->by_source, source.text);
}

GPtrArray *gradebook_all_attempts(const struct gradebook *book, const struct grade *grade)
{
    const struct roll *roll = &book->inner->roll;
    g_autoptr(GHashTable) theirs = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < roll->students->len; i++) {
        const struct student *student = roll->students->pdata[i];
        bool shares =
            student->id == grade->id || (*grade->team && strcmp(student->team, grade->team) == 0);
        for (guint j = 0; shares && j < student->attempts->len; j++)
            g_hash_table_add(theirs, student_attempt(student, j)->attempt);
    }
    GPtrArray *attempts = g_ptr_array_new();
    for (guint i = 0; i < book->inner->manifest.attempts->len; i++)
        if (g_hash_table_contains(theirs, book->inner->manifest.attempts->pdata[i]))
            g_ptr_array_add(attempts, book->inner->manifest.attempts->pdata[i]);
    return attempts;
}

const struct manifest *gradebook_manifest(const struct gradebook *book)
{
    return &book->inner->manifest;
}

static bool result_find(const struct gradebook *book, struct hash source, enum standing standing,
                        const char *label, struct result *result, struct error *error)
{
    struct stored_result found;
    bool ok = setups_find(&book->inner->setups, source, standing,
                          cases_on(&book->assignment, book->device.type), &found, error) &&
              (!found.lacking || error_input(error, "%s has no result", label));
    *result = found.result;
    return ok;
}

bool gradebook_result(const struct gradebook *book, const struct grade *grade,
                      struct result *result, struct error *error)
{
    return result_find(book, grade->source, grade->proposed ? STANDING_PROPOSED : STANDING_COUNTS,
                       grade->id, result, error);
}

bool gradebook_source_result(const struct gradebook *book, struct hash source,
                             struct result *result, struct error *error)
{
    return result_find(book, source, STANDING_COUNTS, source.text, result, error);
}

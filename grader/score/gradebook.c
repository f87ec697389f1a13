#include "grader/score/gradebook.h"

#include "grader/roll/roll_text.h"
#include "harness/report/report.h"

#include <math.h>
#include <string.h>

struct gradebook_inner {
    struct policy policy;
    struct manifest manifest;
    struct roll roll;
    struct baseline measured_baseline;
    struct speed *timed;
    GStringChunk *texts;
    bool with_proposed;
    struct result result; /* the one being read */
};

#define gradebook_warn(book, ...) g_ptr_array_add((book)->warnings, g_strdup_printf(__VA_ARGS__))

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
}

/* Loads into the book's one result. */
static bool gradebook_fetch(struct gradebook *book, struct hash source, enum standing standing,
                            struct record *record, struct error *error)
{
    result_free(&book->inner->result);
    return results_latest(&book->store, (struct result_key){book->setup, source}, standing,
                          &book->inner->result, record, error);
}

static bool gradebook_fetch_counted(struct gradebook *book, struct hash source,
                                    struct record *record, bool *proposed, struct error *error)
{
    if (book->inner->with_proposed &&
        !gradebook_fetch(book, source, STANDING_PROPOSED, record, error))
        return false;
    *proposed = book->inner->with_proposed && record->name[0];
    return *proposed || gradebook_fetch(book, source, STANDING_COUNTS, record, error);
}

static bool gradebook_take_baseline(struct gradebook *book, struct error *error)
{
    book->baseline = assignment_baseline(&book->assignment, &book->device);
    book->baseline_stated = book->baseline != NULL;
    struct hash reference = book->store.references[book->device.type];
    if (book->baseline || book->timed_count == 0 || !reference.text[0])
        return true;
    struct record record;
    bool proposed;
    if (!gradebook_fetch_counted(book, reference, &record, &proposed, error))
        return false;
    if (!record.name[0])
        return true;
    book->baseline = &book->inner->measured_baseline;
    book->baseline_measured = record.measured;
    return baseline_from_result(&book->inner->result, &book->inner->measured_baseline, error);
}

/* Scores the book's one result. */
static void gradebook_score(const struct gradebook *book, struct grade *grade,
                            const struct record *record, struct speed *timed)
{
    const struct result *result = &book->inner->result;
    grade_take_result(grade, result, record);
    for (size_t i = 0; i < book->timed_count; i++) {
        const struct case_result *measured = result_case(result, book->timed[i]->name);
        if (measured && measured->verdict == VERDICT_PASSED)
            timed[i] = measured->speed;
    }
    struct points points;
    points_award(&book->assignment, result, book->baseline, &points);
    if (book->baseline || book->timed_count == 0)
        grade_award(grade, &points);
}

static bool gradebook_take_result(struct gradebook *book, struct grade *grade, struct speed *timed,
                                  struct error *error)
{
    const struct result *result = &book->inner->result;
    struct record record;
    if (!gradebook_fetch_counted(book, grade->source, &record, &grade->proposed, error))
        return false;
    if (record.name[0])
        gradebook_score(book, grade, &record, timed);
    else if (!gradebook_fetch(book, grade->source, STANDING_FAILED, &record, error))
        return false;
    if (record.name[0])
        grade->message =
            g_string_chunk_insert(book->inner->texts, report_message(&book->assignment, result));
    return true;
}

static bool gradebook_take_grades(struct gradebook *book, struct error *error)
{
    const struct roll *roll = &book->inner->roll;
    book->grades = g_new0(struct grade, roll->students->len + 1);
    book->inner->timed = g_new(struct speed, roll->students->len * book->timed_count + 1);
    for (guint i = 0; i < roll->students->len; i++) {
        const struct student *student = roll->students->pdata[i];
        struct grade *grade = &book->grades[book->count++];
        struct speed *timed = book->inner->timed + i * book->timed_count;
        for (size_t j = 0; j < book->timed_count; j++)
            timed[j] = (struct speed){NAN, NAN, NAN};
        grade_begin(grade, student, book->maximum);
        grade->timed = timed;
        grade->review[REVIEW_NOT_IN_ROSTER] = student_is_stranger(roll, student);
        if (grade->source.text[0] && !gradebook_take_result(book, grade, timed, error))
            return false;
        grade_finish(grade, student->override);
        book->measured = MAX_OF(book->measured, grade->measured);
    }
    grades_rank(book->grades, book->count);
    return true;
}

static void gradebook_take_warnings(struct gradebook *book)
{
    const GPtrArray *of_roll = book->inner->roll.warnings;
    for (guint i = 0; i < of_roll->len; i++)
        gradebook_warn(book, "%s", (const char *)of_roll->pdata[i]);
    size_t unmeasured = 0;
    for (size_t i = 0; i < book->count; i++) {
        const struct grade *grade = &book->grades[i];
        unmeasured += grade->review[REVIEW_UNMEASURED];
        if (grade->override > grade->maximum)
            gradebook_warn(book, "the override gives %s %g, which is more than the maximum of %g",
                           grade->id, grade->override, grade->maximum);
    }
    if (unmeasured == 0)
        return;
    if (book->measured == TIME_NONE && results_have_other_setup(&book->store, book->setup))
        gradebook_warn(book, "the cases, the limits or the device have changed, so the earlier "
                             "results do not count");
    gradebook_warn(book,
                   "submissions that have no score until they are measured: %zu. Run: "
                   "gemm-grader grade --out %s",
                   unmeasured, book->store.folder);
}

static bool gradebook_fill(struct gradebook *book, struct error *error)
{
    struct gradebook_inner *inner = book->inner;
    struct policy_paths paths;
    policy_paths_in(&book->store, &paths);
    if (!manifest_load(&book->store, &inner->manifest, error))
        return false;
    if (inner->manifest.attempts->len == 0)
        return error_input(error, "%s has no submissions yet: \"gemm-grader grade\" takes them in",
                           book->store.folder);
    if (!policy_load(&paths, &inner->policy, error) ||
        !roll_call(&inner->policy, &inner->manifest, &inner->roll, error))
        return false;
    book->assignment = inner->policy.assignment;
    book->roster = &inner->policy.roster;
    book->intake_notes = inner->manifest.notes;
    book->device = book->store.device;
    book->setup = setup_of(&book->assignment, &book->device);
    book->measured = book->baseline_measured = TIME_NONE;
    gradebook_take_cases(book);
    if (!gradebook_take_baseline(book, error) || !gradebook_take_grades(book, error))
        return false;
    gradebook_take_warnings(book);
    return true;
}

static struct gradebook *gradebook_read(const char *folder, bool with_proposed, struct error *error)
{
    struct gradebook *book = g_new0(struct gradebook, 1);
    book->warnings = g_ptr_array_new_with_free_func(g_free);
    book->inner = g_new0(struct gradebook_inner, 1);
    book->inner->texts = g_string_chunk_new(4 * KIB);
    book->inner->with_proposed = with_proposed;
    if (store_open(&book->store, folder, STORE_READ, error) && gradebook_fill(book, error))
        return book;
    gradebook_free(book);
    return NULL;
}

struct gradebook *gradebook_load(const char *run_folder, struct error *error)
{
    return gradebook_read(run_folder, false, error);
}

struct gradebook *gradebook_load_proposed(const char *run_folder, struct error *error)
{
    return gradebook_read(run_folder, true, error);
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
    result_free(&book->inner->result);
    roll_free(&book->inner->roll);
    manifest_free(&book->inner->manifest);
    policy_free(&book->inner->policy);
    g_string_chunk_free(book->inner->texts);
    g_free(book->inner->timed);
    g_free(book->inner);
    g_ptr_array_unref(book->warnings);
    g_free(book->grades);
    g_free(book);
}

bool gradebook_check_whole(const struct gradebook *book, struct error *error)
{
    for (size_t i = 0; i < book->count; i++) {
        const struct grade *grade = &book->grades[i];
        if (grade->review[REVIEW_UNMEASURED])
            return error_system(
                error,
                "not every submission has a score (%s: %s); grading again measures only those",
                grade->id,
                grade_has_result(grade) ? "the baseline is not measured" : grade->message);
    }
    return true;
}

const struct grade *gradebook_find(const struct gradebook *book, const char *id)
{
    const struct student *student = roll_find(&book->inner->roll, SITE_PLAIN, id);
    for (size_t i = 0; student && i < book->count; i++)
        if (book->grades[i].id == student->id)
            return &book->grades[i];
    return NULL;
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
    return roll_find(&book->inner->roll, SITE_PLAIN, grade->id)->chosen;
}

const struct manifest *gradebook_manifest(const struct gradebook *book)
{
    return &book->inner->manifest;
}

bool gradebook_result(const struct gradebook *book, const struct grade *grade,
                      struct result *result, struct error *error)
{
    struct record record;
    return results_latest(&book->store, (struct result_key){book->setup, grade->source},
                          grade->proposed ? STANDING_PROPOSED : STANDING_COUNTS, result, &record,
                          error) &&
           (record.name[0] || error_input(error, "%s has no result", grade->id));
}

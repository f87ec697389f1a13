#include "grader/client/collect.h"

#include "grader/score/feedback.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* About as much as an attempt can take in the body, without its cases and for each of them. */
#define ATTEMPT_BYTES 300
#define CASE_BYTES 40
#define CUT_NOTICE "\n[The rest is too long to show here: ask the course's staff for it.]\n"

static bool case_is_public(const struct gradebook *book, const struct test_case *timed)
{
    return !assignment_hides(&book->assignment, book->device.type, timed->name);
}

static struct timestamp moment_stamp(int64_t moment)
{
    return moment == TIME_NONE ? (struct timestamp){""} : timestamp_of(moment);
}

static void head_collect(const struct gradebook *book, struct board_head *head)
{
    const struct baseline *baseline = book->baseline;
    text_copy(head->title, sizeof head->title, book->assignment.title);
    text_copy(head->device, sizeof head->device, book->device.name);
    head->measured = moment_stamp(book->measured);
    head->keep = book->assignment.board.keep;
    double logarithms = 0;
    for (size_t i = 0; i < book->timed_count; i++) {
        const struct test_case *timed = book->timed[i];
        double gflops = baseline ? baseline_gflops_at(baseline, timed->shape) : NAN;
        logarithms += log(gflops);
        if (!case_is_public(book, timed))
            continue;
        struct board_case *shown = &head->cases[head->case_count++];
        text_copy(shown->name, sizeof shown->name, timed->name);
        text_copy(shown->shape, sizeof shown->shape, shape_spelled(timed->shape).text);
        shown->baseline_gflops = gflops;
    }
    head->baseline_gflops = book->timed_count ? exp(logarithms / (double)book->timed_count) : NAN;
    if (baseline) {
        memcpy(head->rungs, baseline->rungs, sizeof head->rungs);
        head->rung_count = baseline->rung_count;
    }
}

static bool speeds_collect(const struct gradebook *book, const struct measurement *measurement,
                           struct upload_attempt *attempt)
{
    attempt->speed = measurement->speed;
    bool ok = (attempt->cases = cJSON_CreateObject()) != NULL;
    for (size_t i = 0; ok && i < book->timed_count; i++)
        if (case_is_public(book, book->timed[i]))
            ok = cJSON_AddNumberToObject(attempt->cases, book->timed[i]->name,
                                         measurement->timed[i].gflops);
    return ok;
}

/* The server is given the very facts by which the gradebook chose the attempt to rank. */
static bool attempt_collect(const struct gradebook *book, const struct graded_attempt *graded,
                            struct upload_attempt *attempt)
{
    text_copy(attempt->source, sizeof attempt->source, graded->measurement->source.text);
    attempt->submitted = moment_stamp(graded->facts.time);
    attempt->verdict = graded->measurement->verdict;
    attempt->score = graded->score;
    attempt->holds = graded->facts.holds;
    attempt->chosen = graded->facts.staff_chose;
    attempt->practice = graded->attempt->practice;
    return isnan(graded->facts.merit) || speeds_collect(book, graded->measurement, attempt);
}

static bool attempts_collect(const struct gradebook *book, const struct grade *grade,
                             struct upload_student *student)
{
    text_copy(student->graded.source, sizeof student->graded.source, grade->source.text);
    student->graded.submitted = moment_stamp(grade->submitted);
    student->graded.verdict = grade->verdict;
    student->graded.score = grade->score;
    const struct attempt *counted = gradebook_attempt(book, grade);
    upload_history_init(student, grade->history_count);
    bool ok = true;
    for (size_t i = 0; ok && i < grade->history_count; i++) {
        const struct graded_attempt *graded = &grade->history[i];
        bool gives_speed =
            graded->attempt == counted && grade->ranked && !isnan(graded->facts.merit);
        ok = attempt_collect(book, graded, &student->history[i]) &&
             (!gives_speed || speeds_collect(book, graded->measurement, &student->graded));
    }
    return ok;
}

static bool student_collect(const struct gradebook *book, const struct grade *grade,
                            struct upload_student *student, struct error *error)
{
    if (!text_copy(student->id, sizeof student->id, grade->id))
        return error_input(error, "the id %.60s… is too long to upload", grade->id);
    if (!text_copy(student->team, sizeof student->team, grade->team))
        return error_input(error, "the team's name %.60s… is too long to upload", grade->team);
    if (strcmp(grade->site_id, grade->id) != 0)
        text_copy(student->site_id, sizeof student->site_id, grade->site_id);
    if (book->assignment.board.names == NAMES_NICKNAME && !grade->off_board)
        text_copy(student->nickname, sizeof student->nickname, grade->nickname);
    student->off_board = grade->off_board;
    student->excused = grade->state == GRADE_EXCUSED;
    if (grade->late.due != TIME_NONE)
        student->due =
            timestamp_of(grade->late.due + (int64_t)(60 * book->assignment.late.grace_minutes));
    student->cutoff = moment_stamp(grade->late.closing);
    student->maximum = grade->maximum;
    struct buffer feedback = buffer_with_cap(FEEDBACK_LONGEST);
    bool ok = gradebook_feedback(book, grade, &feedback, error) &&
              (((student->feedback = strdup(buffer_text(&feedback))) &&
                attempts_collect(book, grade, student)) ||
               error_memory(error));
    buffer_free(&feedback);
    return ok;
}

/* Half of what the histories leave. The rest is for JSON's escapes and for everything else. */
static size_t feedback_room(const struct upload *upload)
{
    size_t histories = 0;
    for (size_t i = 0; i < upload->student_count; i++)
        histories += upload->students[i].history_count *
                     (ATTEMPT_BYTES + CASE_BYTES * upload->head.case_count);
    return (UPLOAD_LARGEST - MIN_OF(histories, UPLOAD_LARGEST)) / 2;
}

static size_t feedback_total(const struct upload *upload, size_t longest)
{
    size_t total = 0;
    for (size_t i = 0; i < upload->student_count; i++)
        total += strnlen(upload->students[i].feedback, longest);
    return total;
}

/* Cuts only the longest texts, and only as far as the body's limit calls for. */
static void feedback_fit(struct upload *upload)
{
    size_t longest = UPLOAD_FEEDBACK_LONGEST, room = feedback_room(upload);
    while (longest > 2 * sizeof CUT_NOTICE && feedback_total(upload, longest) > room)
        longest -= longest / 4;
    for (size_t i = 0; i < upload->student_count; i++) {
        char *text = upload->students[i].feedback;
        if (strlen(text) > longest)
            memcpy(text + text_valid_prefix(text, longest - sizeof CUT_NOTICE), CUT_NOTICE,
                   sizeof CUT_NOTICE);
    }
}

bool upload_collect(const struct gradebook *book, struct upload *upload, struct error *error)
{
    if (!upload_init(upload, book->count, error))
        return false;
    if (!book->device.name[0] && !gradebook_check_whole(book, error))
        return error_input(error, "%s has not been graded yet", book->store.folder);
    text_copy(upload->run, sizeof upload->run, book->store.id);
    text_copy(upload->setup, sizeof upload->setup, book->setup.text);
    upload->complete = true;
    upload->names = book->assignment.board.names;
    head_collect(book, &upload->head);
    for (const struct grade *grade = book->grades; grade < book->grades + book->count; grade++)
        if (!student_collect(book, grade, &upload->students[upload->student_count++], error))
            return false;
    feedback_fit(upload);
    return true;
}

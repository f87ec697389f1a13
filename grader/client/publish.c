#include "grader/client/publish.h"

#include "grader/client/collect.h"

#include <math.h>
#include <stdlib.h>

/* Held from reading the run to numbering it, so that a higher number never has older news. */
#define LOCK_NAME "publication"

static void queue_describe(const struct gradebook *book, struct board_queue *queue)
{
    queue->per_hour = book->assignment.submit.per_hour;
    queue->hands_in = book->assignment.submit.hands_in;
    text_copy(queue->edition, sizeof queue->edition, book->edition.text);
    const struct language_list *taken = &book->assignment.languages;
    for (size_t i = 0; queue->per_hour > 0 && i < taken->count; i++)
        text_join(queue->kernels, sizeof queue->kernels, " ", languages[taken->ids[i]].kernel_file);
}

static void grade_withhold(struct upload_student *student)
{
    student->history_only = true;
    student->graded.score = NAN;
    g_clear_pointer(&student->feedback, free);
}

static bool upload_number(const struct store *store, struct upload *upload, struct error *error)
{
    struct buffer body = buffer_with_cap(UPLOAD_LARGEST);
    bool ok = upload_print(upload, &body, error) &&
              store_sequence(store, body.data, body.length, &upload->sequence, error);
    if (body.truncated || upload->student_count > UPLOAD_STUDENTS_MOST)
        ok = error_input(error, "an upload holds at most %d students and %zu MiB",
                         UPLOAD_STUDENTS_MOST, UPLOAD_LARGEST / MIB);
    buffer_free(&body);
    return ok;
}

/* Both uploads have their students in the order of their books' grades. */
static void histories_swap(struct publication *graded, struct publication *board)
{
    for (size_t i = 0; i < board->book->count; i++) {
        const struct grade *grade = gradebook_find(graded->book, board->book->grades[i].id);
        if (!grade)
            continue;
        struct upload_student *to = &graded->upload.students[grade - graded->book->grades];
        struct upload_student *from = &board->upload.students[i], old = *to;
        to->history = from->history;
        to->history_count = from->history_count;
        from->history = old.history;
        from->history_count = old.history_count;
    }
}

static bool publication_read(struct publication *publication, struct gradebook *book,
                             struct error *error)
{
    publication->book = book;
    if (!book || !upload_collect(book, &publication->upload, error))
        return false;
    queue_describe(book, &publication->upload.head.submit);
    return true;
}

static bool board_make_public(struct publication *graded, struct error *error)
{
    struct publication board = {0};
    bool ok = publication_read(
        &board, gradebook_load_public(graded->book->store.folder, NULL, error), error);
    if (ok) {
        histories_swap(graded, &board);
        graded->upload.head = board.upload.head;
        text_copy(graded->upload.setup, sizeof graded->upload.setup, board.upload.setup);
    }
    publication_free(&board);
    /* A run that has only just opened its queue has nothing to grade. */
    for (size_t i = 0; !graded->book->device.name[0] && i < graded->upload.student_count; i++)
        grade_withhold(&graded->upload.students[i]);
    return ok;
}

bool publication_for_staff(const char *run, struct publication *publication, struct error *error)
{
    *publication = (struct publication){0};
    struct store store;
    struct store_state lock;
    if (!store_open(&store, run, STORE_READ, error))
        return false;
    bool ok = store_state_open(&store, LOCK_NAME, &lock, error) &&
              publication_read(publication, gradebook_open(run, error), error) &&
              (publication->book->assignment.submit.per_hour == 0 ||
               board_make_public(publication, error)) &&
              upload_number(&store, &publication->upload, error);
    store_state_close(&lock);
    store_close(&store);
    return ok;
}

bool publication_for_queue(const struct store *store, const struct student_selection *selection,
                           struct publication *publication, struct error *error)
{
    *publication = (struct publication){0};
    struct upload *upload = &publication->upload;
    struct store_state lock;
    bool ok = store_state_open(store, LOCK_NAME, &lock, error) &&
              publication_read(publication, gradebook_load_public(store->folder, selection, error),
                               error);
    upload->complete = !selection->ids;
    upload->excerpt = !upload->complete;
    for (size_t i = 0; ok && i < upload->student_count; i++) {
        const struct attempt *graded =
            gradebook_attempt(publication->book, &publication->book->grades[i]);
        if (upload->complete || !graded || !graded->job[0])
            grade_withhold(&upload->students[i]);
    }
    ok = ok && upload_number(store, upload, error);
    store_state_close(&lock);
    return ok;
}

void publication_free(struct publication *publication)
{
    upload_free(&publication->upload);
    gradebook_free(publication->book);
}

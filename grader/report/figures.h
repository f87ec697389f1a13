/* A class's grades and results, counted up for staff. Only graded submissions are in the figures:
 * a missing, excused or unmeasured one is never counted as a zero or as a failure. */
#pragma once

#include "grader/report/histogram.h"
#include "grader/score/gradebook.h"

/* The students who have one kind of fault, or of advice from their profile. */
struct kind_count {
    int kind; /* an enum finding_kind, or an enum advice_kind */
    const char *label;
    GPtrArray *grades; /* of struct grade: each student once, however many cases it broke */
};

struct case_count {
    const struct test_case *test_case;
    size_t ran; /* kernels that got as far as this case */
    size_t failed;
    size_t verdicts[VERDICT_COUNT]; /* of those that failed */
    enum verdict commonest;
};

/* It points into the gradebook, which must outlive it. */
struct class_figures {
    const struct gradebook *book;
    size_t states[GRADE_STATE_COUNT];
    size_t verdicts[VERDICT_COUNT];
    size_t ranked;
    size_t for_review;
    struct histogram scores;
    struct histogram speeds;                      /* of the ranked */
    struct kind_count faults[FINDING_KIND_COUNT]; /* commonest first, once finished */
    struct kind_count advice[ADVICE_KIND_COUNT];  /* the same */
    size_t profiled;
    struct case_count cases[CASES_MOST]; /* hardest first, once finished */
    size_t case_count;
};

/* Start, add each graded submission's result, finish, and at last free. */
void figures_start(struct class_figures *figures, const struct gradebook *book);
void figures_add(struct class_figures *figures, const struct grade *grade,
                 const struct result *result);
void figures_finish(struct class_figures *figures);
void figures_free(struct class_figures *figures);

/* The first three steps, with results from the run folder. Free it whether or not this succeeds. */
bool figures_take(struct class_figures *figures, const struct gradebook *book, struct error *error);

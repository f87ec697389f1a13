/* One student's grade, as a pure function of their place on the roll and their result. */
#ifndef SCORE_GRADE_H
#define SCORE_GRADE_H

#include "grader/roll/roll.h"
#include "grader/score/gradebook.h"
#include "grader/store/results.h"

/* Starts the grade as missing or ungraded. Its text points into the member. `timed` has room for
 * the book's timed cases. */
void grade_begin(struct grade *grade, const struct gradebook *book, const struct member *member,
                 struct speed *timed);

/* Takes in a result that is no system error. The caller sets the message. */
void grade_take_result(struct grade *grade, const struct gradebook *book,
                       const struct result *result, const struct record *record,
                       struct speed *timed);

/* Applies the late rule, then the override, which may be NULL. */
void grade_finish(struct grade *grade, const struct override *override);

/* Sets the ranks, and sorts best first. */
void grades_rank(struct grade *grades, size_t count);

/* Whether the result says that its times are not to be trusted. */
bool result_is_disturbed(const struct result *result);

#endif

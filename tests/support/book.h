/* The gradebook of the scratch folder's run/, for tests that edit its files and look at grades. */
#pragma once

#include "tests/support/class.h"

extern struct gradebook *book;

void book_reload(void);
void book_close(void);

/* Fails the test if there is no such student. */
const struct grade *grade_for(const char *id);

/* The book's warnings, as lines. */
const char *warnings(void);

#define assert_grade(id, wanted_rank, wanted_score)              \
    do {                                                         \
        ck_assert_int_eq(grade_for(id)->rank, wanted_rank);      \
        ck_assert_double_eq(grade_for(id)->score, wanted_score); \
    } while (0)

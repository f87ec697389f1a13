/* Moodle's grading worksheet. Its headings and even its ids are translated, so its columns are
 * known by what they hold, and by their order. */
#pragma once

#include "grader/sheet/table.h"

/* The ids are in column 0. A column that is not there is -1. */
struct worksheet {
    bool is_recognised; /* otherwise the columns are only where they would be, were it one */
    int name;
    int grade, maximum;
    int submitted;
    int comments;
};

struct worksheet worksheet_find(const struct table *table);

/* The "123" of "Participant 123", whatever the word before it; the whole id if it has no number. */
const char *worksheet_number(const char *id);

/* When students handed in, from a sheet with the columns id and time, or from a site's own sheet.
 */
#pragma once

#include "grader/sheet/date.h"
#include "grader/sheet/site.h"
#include "grader/sheet/table.h"

struct listed_time {
    const char *id; /* look it up with roster_find, or compare by id_key */
    int line;
    int64_t time;
};

/* All zeros is the empty list. */
struct times {
    enum site site;            /* whose ids these are */
    struct listed_time *items; /* one for each id, its latest; rows with no time are left out */
    size_t count;
    GStringChunk *texts;
};

enum times_need {
    TIMES_REQUIRED,
    TIMES_OPTIONAL, /* in a site's grade sheet: one with no times gives the empty list */
};

/* Free them whether or not this succeeds. */
bool times_load(const struct sheet_file *file, enum times_need need, struct times *times,
                struct error *error);
void times_free(struct times *times);

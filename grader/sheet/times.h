/* When students handed in, from a sheet with the columns id and time, or Moodle's worksheet. */
#ifndef SHEET_TIMES_H
#define SHEET_TIMES_H

#include "grader/sheet/date.h"
#include "grader/sheet/site.h"

#include <glib.h>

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

/* Free them whether or not this succeeds. */
bool times_load(const char *path, const char *zone, struct times *times, struct error *error);

/* The same for any site's grade sheet: one with no times gives the empty list. */
bool times_load_sheet(const char *path, const char *zone, struct times *times, struct error *error);

void times_free(struct times *times);

#endif

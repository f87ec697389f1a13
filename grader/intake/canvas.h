/* Takes apart Canvas's NAME_[LATE_]USERID_UPLOAD_FILE. A group's NAME may hold numbers between
 * underscores, and so may FILE, so that one name can have several readings. Pure. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* What a site's name for a file says. No text is NULL. */
struct name_reading {
    char *name, *id;
    char *upload;    /* Canvas's number for it, which is higher for a later one */
    char *file;      /* the student's own name for it */
    char *other_ids; /* those of the other readings, as lines */
    bool is_late;
};
void name_reading_free(struct name_reading *reading);

/* If the name has only one reading, adds the lengths of its two numbers to the set `lengths`. */
void canvas_name_learn(const char *name, GHashTable *lengths);

/* Takes the likeliest reading, preferring numbers as long as those of other names. `lengths` may be
 * NULL. Returns false if there is none. */
bool canvas_name_read(const char *name, GHashTable *lengths, struct name_reading *reading);

/* Who is in the class. docs/sheets.md lists the columns; a Canvas, Moodle, Blackboard or GitHub
 * Classroom sheet serves as it is. */
#pragma once

#include "grader/sheet/site.h"
#include "grader/sheet/table.h"

/* No text is NULL; "" is none. */
struct roster_entry {
    const char *id;
    const char *name;
    const char *nickname;
    const char *other_ids; /* its row's other ids and addresses, as lines that end in "\n" */
    const char *team;
    const char *section;
    int free_days;  /* -1 where the assignment's number holds */
    bool off_board; /* asked to be left off the leaderboard */
};

/* Students who could have handed in together: those with one team, one group in a site's sheet, or
 * one Gradescope submission. */
struct roster_group {
    const char *name;
    GPtrArray *entries; /* of struct roster_entry */
    bool is_ambiguous;  /* a file's name could not tell it from another group */
};

/* All zeros is the empty roster. */
struct roster {
    struct roster_entry *students; /* in the file's order */
    size_t count;
    /* The rest is the roster's own. */
    GStringChunk *texts;
    GHashTable *by_site[SITE_COUNT];
    GHashTable *by_alias;
    GHashTable *by_name;
    GHashTable *by_group;
};

/* Free the roster whether or not this succeeds. Two students with one id are an error. */
bool roster_load(const struct sheet_file *file, struct roster *roster, struct error *error);
void roster_free(struct roster *roster);

/* Whether it gives the ids by which that site knows the students. */
bool roster_has_column(const struct roster *roster, enum site site);

/* The student whom `site` calls `id`, or NULL. If the roster has a column for that site, only it is
 * searched, since sites' numbers collide. Otherwise, as for SITE_PLAIN, the student's own id is
 * tried, then any other id or e-mail address that belongs to one student alone. */
const struct roster_entry *roster_find(const struct roster *roster, enum site site, const char *id);

/* The only student with this name, by name_key, or NULL. Tell the user of such a match. */
const struct roster_entry *roster_find_name(const struct roster *roster, const char *name);

/* The group that a file's name could mean by `name`, or NULL. Gradescope's is "submission NUMBER".
 */
const struct roster_group *roster_find_group(const struct roster *roster, const char *name);

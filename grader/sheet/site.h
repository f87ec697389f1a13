/* The course sites, each of which knows a student by an id of its own. */
#pragma once

#include <stdbool.h>

enum site {
    SITE_PLAIN, /* none: the course's own ids */
    SITE_CANVAS,
    SITE_MOODLE,
    SITE_BLACKBOARD,
    SITE_GITHUB,
    SITE_GRADESCOPE,
    SITE_COUNT,
};

/* "plain", "canvas"...: for files and flags. Ends with NULL. */
extern const char *const site_names[SITE_COUNT + 1];

/* "plain", "Canvas", "GitHub Classroom"...: for people. */
extern const char *const site_titles[SITE_COUNT];

/* Whether its ids are numbers of its own, which may by chance be someone's id in the course. */
bool site_invents_ids(enum site site);

/* The "123" of Moodle's "Participant 123", in its commoner languages; NULL for any other text. */
const char *participant_number(const char *id);

/* Text in lower case, with one form of each character and no outer spaces. Free it with g_free. */
char *text_fold(const char *text);

/* What two spellings of one id share: letter case, the form of accents, leading zeros, a
 * spreadsheet's ".0" or thousands marks, and Moodle's "Participant " make no difference. Free it
 * with g_free. */
char *id_key(const char *id);

/* The same for a team's name, in which spaces and underscores make no difference either. */
char *team_key(const char *team);

/* The same for a person's name, whatever its accents and the order of its words. */
char *name_key(const char *name);

/* Only the letters and digits of a name, as a site may write it in a file's name. */
char *name_squeeze(const char *name);

enum likeness {
    NAMES_ALIKE,         /* one holds a word of the other, or one is empty or hidden by the site */
    NAMES_OTHER_SCRIPTS, /* so they may still be one person's */
    NAMES_UNLIKE,
};

/* Whether a name in a download and a name on record could be one person's. */
enum likeness names_compare_words(const char *in_download, const char *on_record);

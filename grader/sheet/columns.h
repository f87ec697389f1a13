/* Finding a table's columns by their headings, and reading their cells as people fill them.
 *
 * `names` is a list such as "score|final score", best first. A heading matches a name whatever its
 * letter case, spaces and punctuation. */
#pragma once

#include "grader/sheet/date.h"
#include "grader/sheet/table.h"

/* The headings of a column that says who a row is about. */
#define ID_HEADINGS                                                                                \
    "id|identifier|identifiant|identificador|식별자|username|student id|student number|"        \
    "student no|id number|학번|sid|user id|sis user id|sis login id|login|netid|matrikelnummer|" \
    "nom d'utilisateur|benutzername|nombre de usuario|사용자명|email|email address|이메일"

#define NAME_HEADINGS \
    "full name|name|student name|student|nom complet|vollständiger name|nombre completo|이름|성명"

#define CANVAS_ID_HEADINGS "canvas|canvas id|canvas user id"

bool heading_is(const char *heading, const char *names);
bool heading_is_percentage(const char *heading);
bool heading_is_among(const char *heading, const char *const *lists, size_t count);

/* The column with the best of the names, or -1. Two columns with that name are an error. */
bool column_find(const struct table *table, const char *names, int *column, struct error *error);

/* The same, and no such column is an error too. */
bool column_require(const struct table *table, const char *names, int *column, struct error *error);

/* For a column that release 1.0 ignored: sets it to -1, with a warning, in a file from then. */
void column_drop_if_new(const struct table *table, int *column);

/* Fails if the heading of a column, which is not known, looks like a slip for `word`. */
bool heading_check_spelling(const struct table *table, int column, const char *word,
                            struct error *error);

/* Fails if a column of points is headed as one of percentages, as "Score (%)" is. */
bool column_check_points(const struct table *table, int column, struct error *error);

/* The column that gives each row's time zone, known by its heading or by what it holds; or -1. */
int column_of_zones(const struct table *table);

/* The rules with the row's own zone, if `zones` gives it one. */
struct date_rules row_date_rules(const struct table *table, size_t row, int zones,
                                 struct date_rules rules);

/* Sets `rules->order` to what the column's dates prove. Dates that disagree are an error. */
bool column_settle_dates(const struct table *table, int column, struct date_rules *rules,
                         struct error *error);

/* Whether a cell says that it has no value: "", "-" or "n/a". */
bool cell_is_blank(const char *text);

/* Fails for a blank id, and for one that a spreadsheet has rounded to the like of 2.02E+11. */
bool id_check_intact(const char *id, struct error *error);

/* Reads "87.5", "87,5" or "1,000.00"; "1,000" could be either, and is an error. */
bool number_parse(const char *text, double *value, struct error *error);

/* Reads "yes", "TRUE", "x", "0" and the like; a blank is no. */
bool yes_no_parse(const char *text, bool *value, struct error *error);

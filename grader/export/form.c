#include "grader/export/form.h"

#include "grader/base/pattern.h"
#include "grader/sheet/columns.h"
#include "grader/sheet/worksheet.h"

#include <math.h>
#include <string.h>

#define GRADE_HEADINGS \
    "grade|score|note|bewertung|calificación|nota|valutazione|cijfer|성적|점수|評点|成绩"
#define USERNAME_HEADINGS "username|nom d'utilisateur|benutzername|nombre de usuario|사용자명"

static bool is_canvas_item(const char *heading)
{
    static struct pattern item = {.text = "(\\(|（)[0-9]+(\\)|）)$"};
    return pattern_matches(&item, heading);
}

/* Totals that Blackboard computes are out of "up to" some number. */
static bool is_blackboard_item(const char *heading)
{
    static struct pattern item = {.text = "^(?!.*: up to ).*\\| *[0-9_]+$"};
    return pattern_matches(&item, heading);
}

static bool is_grade_heading(const char *heading)
{
    return heading_is(heading, GRADE_HEADINGS);
}

static bool heading_is_known(const char *heading)
{
    return heading_is(heading, ID_HEADINGS "|" GRADE_HEADINGS "|" NAME_HEADINGS) ||
           is_canvas_item(heading) || is_blackboard_item(heading);
}

static bool maximum_parse(const struct form *form, size_t row, const char *text, double *maximum,
                          struct error *error)
{
    *maximum = NAN;
    if (cell_is_blank(text) || number_parse(text, maximum, error))
        return true;
    error_add_context(error, "the maximum grade");
    return table_blame(&form->table, row, error);
}

/* Rows with no id come before the students; "Points Possible" is the one with a number. */
static bool canvas_maximum_find(struct form *form, struct error *error)
{
    for (; form->first_row < table_height(&form->table) && !*form_id(form, form->first_row);
         form->first_row++) {
        const char *text = table_text(&form->table, form->first_row, form->grade_column);
        g_autofree char *folded = text_fold(text);
        if (strpbrk(folded, "0123456789") &&
            !maximum_parse(form, form->first_row, text, &form->maximum, error))
            return false;
    }
    return true;
}

static bool plain_maximum_find(struct form *form, struct error *error)
{
    (void)error;
    if (heading_is_percentage(table_text(&form->table, 0, form->grade_column)))
        form->maximum = 100;
    return true;
}

static bool moodle_maximum_find(struct form *form, struct error *error)
{
    static struct pattern number = {.text = "^[0-9][0-9.,' ]*$"};
    const struct table *table = &form->table;
    int next = form->grade_column + 1;
    if (heading_is(table_text(table, 0, next), "scale"))
        return error_input(error,
                           "%s grades on a scale of words; set the assignment to points in Moodle",
                           table->file.path);
    if (!column_find(table, "maximum grade", &form->maximum_column, error))
        return false;
    /* In any language, Moodle puts it next to the grade. */
    bool holds_numbers = false;
    for (size_t row = 1; row < table_height(table); row++)
        holds_numbers |= pattern_matches(&number, table_text(table, row, next));
    if (form->maximum_column < 0 &&
        (holds_numbers || !is_grade_heading(table_text(table, 0, form->grade_column))))
        form->maximum_column = next;
    return true;
}

static bool blackboard_maximum_find(struct form *form, struct error *error)
{
    static struct pattern total = {
        .text = "\\[[^\\[\\]:]*: *(?<points>[0-9][0-9.,]*)[^\\[\\]]*\\][^\\[\\]]*$"};
    g_autoptr(GMatchInfo) match =
        pattern_match(&total, table_text(&form->table, 0, form->grade_column));
    g_autofree char *points = match ? match_group(match, "points") : g_strdup("");
    return maximum_parse(form, 0, points, &form->maximum, error);
}

static const struct site_form {
    const char *id_headings;
    int id_place; /* where the site puts that column, for a language that we do not know; or -1 */
    heading_test *takes_grades;
    bool (*maximum_find)(struct form *form, struct error *error);
} site_forms[SITE_COUNT] = {
    [SITE_PLAIN] = {ID_HEADINGS, -1, is_grade_heading, plain_maximum_find},
    [SITE_CANVAS] = {"id", 1, is_canvas_item, canvas_maximum_find},
    [SITE_MOODLE] = {"identifier|identifiant|identificador|식별자|id", 0, is_grade_heading,
                     moodle_maximum_find},
    [SITE_BLACKBOARD] = {USERNAME_HEADINGS, 2, is_blackboard_item, blackboard_maximum_find},
};

/* "hw 1" is no part of "hw 10". */
static bool heading_holds(const char *heading, const char *part)
{
    size_t length = strlen(part);
    for (const char *at = strstr(heading, part); length > 0 && at; at = strstr(at + 1, part))
        if (!g_ascii_isdigit(part[length - 1]) || !g_ascii_isdigit(at[length]))
            return true;
    return length == 0;
}

/* The only heading that passes `test` (if any) and holds `part`, or is it if `whole`; else -1. */
static int heading_seek(const struct table *table, heading_test *test, const char *part, bool whole)
{
    g_autofree char *wanted = text_fold(part);
    int found = -1;
    for (int i = 0; i < table_width(table); i++) {
        g_autofree char *heading = text_fold(table_text(table, 0, i));
        bool fits = whole ? strcmp(heading, wanted) == 0 : heading_holds(heading, wanted);
        if (!fits || !*heading || (test && !test(table_text(table, 0, i))))
            continue;
        if (found >= 0)
            return -1;
        found = i;
    }
    return found;
}

static int grade_column_seek(const struct table *table, const struct form_request *request)
{
    heading_test *test = site_forms[request->site].takes_grades;
    if (request->column) {
        int whole = heading_seek(table, NULL, request->column, true);
        return whole >= 0 ? whole : heading_seek(table, test, request->column, false);
    }
    int found = heading_seek(table, test, "", false);
    if (found < 0)
        found = heading_seek(table, test, request->title, false);
    return found >= 0 ? found : heading_seek(table, test, request->name, false);
}

static bool grade_column_fail(const struct table *table, const struct form_request *request,
                              struct error *error)
{
    g_autoptr(GString) choices = g_string_new(NULL);
    for (int i = 0; i < table_width(table); i++)
        if (site_forms[request->site].takes_grades(table_text(table, 0, i)))
            g_string_append_printf(choices, "%s\"%s\"", choices->len > 0 ? ", " : "",
                                   table_text(table, 0, i));
    if (choices->len == 0)
        return error_input(error,
                           "%s has no grade column of a %s sheet; check --format, or give the "
                           "column's whole heading with --column",
                           table->file.path, site_titles[request->site]);
    return error_input(error, "%s: which column takes the grades? Give --column with one of %s",
                       table->file.path, choices->str);
}

static bool id_column_find(struct form *form, struct error *error)
{
    const struct site_form *site = &site_forms[form->site];
    if (form->site == SITE_MOODLE && worksheet_find(&form->table).is_recognised) {
        form->id_column = 0;
        return true;
    }
    if (!column_find(&form->table, site->id_headings, &form->id_column, error))
        return false;
    const char *in_its_place = table_text(&form->table, 0, site->id_place);
    if (form->id_column < 0 && *in_its_place && !heading_is_known(in_its_place))
        form->id_column = site->id_place;
    return form->id_column >= 0 ||
           column_require(&form->table, site->id_headings, &form->id_column, error);
}

/* A site reads numbers back as it wrote them. */
static bool commas_mark_decimals(const struct table *table)
{
    static struct pattern decimal = {.text = "^[0-9]+[.,][0-9]{1,2}$"};
    int commas = 0;
    for (size_t row = 1; row < table_height(table); row++) {
        for (size_t column = 0; column < table_row(table, row)->cell_count; column++) {
            const char *text = table_text(table, row, (int)column);
            if (pattern_matches(&decimal, text))
                commas += strchr(text, ',') ? 1 : -1;
        }
    }
    return commas > 0;
}

bool form_load(const struct form_request *request, struct form *form, struct error *error)
{
    *form = (struct form){.site = request->site,
                          .maximum_column = -1,
                          .comment_column = -1,
                          .maximum = NAN,
                          .first_row = 1,
                          .unscaled = request->unscaled};
    if (!table_load(&request->file, heading_is_known, &form->table, error))
        return false;
    form->grade_column = grade_column_seek(&form->table, request);
    struct worksheet worksheet = worksheet_find(&form->table);
    bool is_moodle = form->site == SITE_MOODLE;
    if (is_moodle && form->grade_column < 0 && !request->column)
        form->grade_column = worksheet.grade;
    if (form->grade_column < 0)
        return grade_column_fail(&form->table, request, error);
    if (!id_column_find(form, error) ||
        !column_find(&form->table, NAME_HEADINGS, &form->name_column, error))
        return false;
    if (is_moodle && form->name_column < 0)
        form->name_column = worksheet.name;
    if (is_moodle && !column_find(&form->table, "feedback comments", &form->comment_column, error))
        return false;
    if (is_moodle && form->comment_column < 0)
        form->comment_column = worksheet.comments;
    if (form->grade_column == form->id_column || form->grade_column == form->name_column)
        return error_input(error,
                           "%s: that column says who the students are, so it cannot take grades",
                           request->file.path);
    form->decimal_comma = commas_mark_decimals(&form->table);
    const struct site_form *site = &site_forms[form->site];
    return site->maximum_find(form, error);
}

bool form_maximum(const struct form *form, size_t row, double *maximum, struct error *error)
{
    *maximum = form->maximum;
    if (form->maximum_column < 0)
        return true;
    const char *text = table_text(&form->table, row, form->maximum_column);
    if (!cell_is_blank(text))
        return maximum_parse(form, row, text, maximum, error);
    error_set(error, ERROR_INPUT, "the maximum grade is blank, so the score cannot be scaled");
    return table_blame(&form->table, row, error);
}

const char *form_id(const struct form *form, size_t row)
{
    const char *id = table_text(&form->table, row, form->id_column);
    return form->site == SITE_MOODLE ? worksheet_number(id) : id;
}

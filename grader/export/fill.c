#include "grader/export/fill.h"

#include "grader/base/text_table.h"
#include "grader/export/match.h"
#include "grader/sheet/columns.h"
#include "grader/sheet/writer.h"

#include <math.h>
#include <string.h>

enum remark {
    REMARK_BY_NAME,
    REMARK_REPLACED,
    REMARK_ABOVE,
    REMARK_ZERO,
    REMARK_EXCUSED,
    REMARK_SITE_EXCUSED,
    REMARK_UNGRADED,
    REMARK_UNMARKED,
    REMARK_COMMENT_KEPT,
    REMARK_ROW_UNMATCHED,
    REMARK_GRADE_UNMATCHED,
    REMARK_COUNT,
};

static const char *const remark_titles[REMARK_COUNT] = {
    [REMARK_BY_NAME] = "Matched by name alone",
    [REMARK_REPLACED] = "The sheet held another grade, now replaced",
    [REMARK_ABOVE] = "Above the sheet's maximum, which the site may refuse",
    [REMARK_ZERO] = "Given 0, with no kernel to grade",
    [REMARK_EXCUSED] = "Excused, which this sheet cannot say: left as they were",
    [REMARK_SITE_EXCUSED] =
        "Excused in the sheet, and given no score by an override: left as they were",
    [REMARK_UNGRADED] = "Not graded yet: left as they were",
    [REMARK_UNMARKED] = "With a part that has no mark yet: left as they were",
    [REMARK_COMMENT_KEPT] =
        "The sheet holds another comment, which stays in place of the override's",
    [REMARK_ROW_UNMATCHED] = "In the sheet but not in the run: left as they were",
    [REMARK_GRADE_UNMATCHED] = "In the run but not in the sheet: their grades are NOT in it",
};

struct filling {
    const struct form *form;
    GArray *edits;
    size_t row_count; /* of students */
    size_t filled_count;
    struct site_scale *scale;         /* that of the last row filled */
    GPtrArray *remarks[REMARK_COUNT]; /* of char * */
};

static void remark_add(struct filling *filling, enum remark remark, const char *id,
                       const char *name, const char *detail)
{
    g_ptr_array_add(filling->remarks[remark], g_strstrip(g_strjoin("  ", id, name, detail, NULL)));
}

static bool cell_differs(const char *before, const char *after)
{
    struct error ignored;
    double old_value = NAN;
    double new_value = NAN;
    if (number_parse(before, &old_value, &ignored) && number_parse(after, &new_value, &ignored))
        return old_value != new_value;
    return !cell_is_blank(before) && strcmp(before, after) != 0 &&
           !heading_is(before, "needs grading|needs marking|in progress");
}

static void cell_set(struct filling *filling, size_t row, const struct grade *grade,
                     const char *text)
{
    const struct form *form = filling->form;
    struct cell_edit edit = {row, form->grade_column, g_strdup(text)};
    if (form->decimal_comma)
        g_strdelimit(edit.text, ".", ',');
    g_array_append_val(filling->edits, edit);
    filling->filled_count++;
    const char *before = table_text(&form->table, row, form->grade_column);
    g_autofree char *change = g_strdup_printf("%s, now %s", before, edit.text);
    if (cell_differs(before, edit.text))
        remark_add(filling, REMARK_REPLACED, grade->id, grade->name, change);
}

static void comment_set(struct filling *filling, size_t row, const struct grade *grade)
{
    const struct form *form = filling->form;
    const char *before = table_text(&form->table, row, form->comment_column);
    if (!*grade->comment || form->comment_column <= form->grade_column ||
        strcmp(before, grade->comment) == 0)
        return;
    if (!cell_is_blank(before)) {
        remark_add(filling, REMARK_COMMENT_KEPT, grade->id, grade->name, "");
        return;
    }
    /* Moodle reads the cell as HTML. */
    struct cell_edit edit = {row, form->comment_column, g_markup_escape_text(grade->comment, -1)};
    g_array_append_val(filling->edits, edit);
}

static bool score_set(struct filling *filling, size_t row, const struct grade *grade,
                      struct error *error)
{
    double maximum = NAN;
    if (!form_maximum(filling->form, row, &maximum, error))
        return false;
    filling->scale->maximum = maximum > 0 ? maximum : NAN;
    double score = site_score(filling->scale, grade);
    cell_set(filling, row, grade, points_shown(score).text);
    comment_set(filling, row, grade);
    if (score > filling->scale->maximum)
        remark_add(filling, REMARK_ABOVE, grade->id, grade->name, points_shown(score).text);
    if (grade->verdict == VERDICT_MISSING && grade->score == 0)
        remark_add(filling, REMARK_ZERO, grade->id, grade->name, grade->message);
    return true;
}

static bool row_fill(struct filling *filling, size_t row, struct row_match match,
                     struct error *error)
{
    const struct form *form = filling->form;
    const struct grade *grade = match.grade;
    if (!*form_id(form, row) && !*table_text(&form->table, row, form->name_column))
        return true;
    filling->row_count++;
    char line[32];
    text_format(line, sizeof line, "(line %d)", table_row(&form->table, row)->line);
    if (!grade) {
        remark_add(filling, REMARK_ROW_UNMATCHED, form_id(form, row),
                   table_text(&form->table, row, form->name_column), line);
        return true;
    }
    if (match.by_name)
        remark_add(filling, REMARK_BY_NAME, grade->id, grade->name, line);
    if (grade->state == GRADE_EXCUSED && form->site == SITE_CANVAS)
        cell_set(filling, row, grade, "EX");
    else if (isnan(grade->override) &&
             heading_is(table_text(&form->table, row, form->grade_column), "ex|excused|exempt"))
        remark_add(filling, REMARK_SITE_EXCUSED, grade->id, grade->name, "");
    else if (isnan(grade->score))
        remark_add(filling, grade->state == GRADE_EXCUSED ? REMARK_EXCUSED : REMARK_UNGRADED,
                   grade->id, grade->name, grade->review[REVIEW_UNUSABLE] ? grade->message : "");
    else if (grade->review[REVIEW_UNMARKED])
        remark_add(filling, REMARK_UNMARKED, grade->id, grade->name, "");
    else
        return score_set(filling, row, grade, error);
    return true;
}

static bool rows_fill(struct filling *filling, const struct gradebook *book, struct error *error)
{
    const struct form *form = filling->form;
    struct matches matches = matches_find(form, book);
    bool ok = true;
    for (size_t row = form->first_row; ok && row < table_height(&form->table); row++)
        ok = row_fill(filling, row, matches.rows[row], error);
    for (size_t i = 0; i < book->count; i++)
        if (!matches.placed[i])
            remark_add(filling, REMARK_GRADE_UNMATCHED, book->grades[i].id, book->grades[i].name,
                       "");
    matches_free(&matches);
    if (ok && filling->remarks[REMARK_GRADE_UNMATCHED]->len == book->count)
        return error_input(
            error,
            "no row of %s is a student of this run. Is it this assignment's sheet? If its "
            "ids are of another kind, grade with a --roster that gives both",
            form->table.file.path);
    return ok;
}

static void account_write(const struct filling *filling, const struct gradebook *book,
                          struct buffer *account)
{
    const struct form *form = filling->form;
    safe_printf(account, "Filled %zu of %zu rows in the column \"%s\"", filling->filled_count,
                filling->row_count, table_text(&form->table, 0, form->grade_column));
    double maximum = filling->scale->maximum;
    if (isnan(maximum))
        safe_printf(account, ", out of %s: the sheet states no maximum.\n",
                    points_shown(book->maximum).text);
    else if (maximum != book->maximum && form->unscaled)
        safe_printf(account, ", unscaled: the assignment is out of %s, and the sheet out of %s.\n",
                    points_shown(book->maximum).text, points_shown(maximum).text);
    else if (maximum != book->maximum)
        safe_printf(account, ", scaled from %s to %s.\n", points_shown(book->maximum).text,
                    points_shown(maximum).text);
    else
        safe_printf(account, ", out of %s.\n", points_shown(book->maximum).text);
    for (size_t i = 0; i < REMARK_COUNT; i++) {
        const GPtrArray *lines = filling->remarks[i];
        if (lines->len > 0)
            buffer_printf(account, "%s (%u):\n", remark_titles[i], lines->len);
        for (guint j = 0; j < lines->len; j++)
            safe_printf(account, "  %s\n", (const char *)lines->pdata[j]);
    }
}

static void edit_clear(void *edit)
{
    g_free(((struct cell_edit *)edit)->text);
}

bool sheet_fill(const struct form *form, const struct gradebook *book, struct buffer *out,
                struct buffer *account, struct site_scale *scale, struct error *error)
{
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(struct cell_edit));
    g_array_set_clear_func(edits, edit_clear);
    struct filling filling = {.form = form, .edits = edits, .scale = scale};
    *scale = (struct site_scale){form->site, NAN, form->unscaled};
    for (size_t i = 0; i < REMARK_COUNT; i++)
        filling.remarks[i] = g_ptr_array_new_with_free_func(g_free);
    bool ok =
        matches_check_teams(form, book, error) && rows_fill(&filling, book, error) &&
        table_write(&form->table, (const struct cell_edit *)edits->data, edits->len, out, error);
    if (ok)
        account_write(&filling, book, account);
    for (size_t i = 0; i < REMARK_COUNT; i++)
        g_ptr_array_unref(filling.remarks[i]);
    return ok;
}

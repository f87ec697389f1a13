#include "grader/export/match.h"

#include "grader/base/index.h"
#include "grader/sheet/columns.h"

#include <string.h>

struct matcher {
    const struct form *form;
    const struct gradebook *book;
    struct matches matches;
    GHashTable *by_id;        /* exactly as the gradebook spells it */
    GHashTable *by_site_id;   /* those whose download came from the sheet's site */
    GHashTable *by_course_id; /* those known by an id that means something outside their site */
    GHashTable *by_name;
    GHashTable *rows_by_name;
};

static void grade_index(struct matcher *matcher, const struct grade *grade)
{
    enum site site = matcher->form->site;
    (void)index_add(&matcher->by_id, g_strdup(grade->id), grade);
    if (*grade->site_id && grade->site == site && site != SITE_PLAIN)
        (void)index_add(&matcher->by_site_id, id_key(grade->site_id), grade);
    if (site == SITE_PLAIN || !site_invents_ids(grade->site) ||
        strcmp(grade->id, grade->site_id) != 0)
        (void)index_add(&matcher->by_course_id, id_key(grade->id), grade);
    if (*grade->name)
        (void)index_add(&matcher->by_name, name_key(grade->name), grade);
}

/* The site has already said that such a student is in another row, or in none. */
static bool grade_is_pinned(const struct matcher *matcher, const struct grade *grade)
{
    return *grade->site_id && grade->site == matcher->form->site && site_invents_ids(grade->site);
}

static const struct grade *grade_known_as(const struct matcher *matcher, enum site site,
                                          const char *id)
{
    if (cell_is_blank(id))
        return NULL;
    const struct roster_entry *student = roster_find(matcher->book->roster, site, id);
    if (student)
        return index_find(matcher->by_id, student->id);
    g_autofree char *key = id_key(id);
    return roster_has_column(matcher->book->roster, site) ? NULL
                                                          : index_find(matcher->by_course_id, key);
}

static const struct grade *row_by_download(const struct matcher *matcher, size_t row)
{
    g_autofree char *key = id_key(form_id(matcher->form, row));
    const struct grade *grade = index_find(matcher->by_site_id, key);
    /* Moodle's number for a team may also be a participant's. A roster has settled that already. */
    const char *name = table_text(&matcher->form->table, row, matcher->form->name_column);
    bool is_anothers = grade && grade->site == SITE_MOODLE &&
                       !roster_find(matcher->book->roster, SITE_PLAIN, grade->id) &&
                       names_compare_words(grade->name, name) != NAMES_ALIKE;
    return is_anothers ? NULL : grade;
}

static const struct grade *row_by_own_id(const struct matcher *matcher, size_t row)
{
    return grade_known_as(matcher, matcher->form->site, form_id(matcher->form, row));
}

static const struct grade *row_by_other_ids(const struct matcher *matcher, size_t row,
                                            const GArray *columns)
{
    const struct grade *found = NULL;
    for (guint i = 0; i < columns->len; i++) {
        const char *id = table_text(&matcher->form->table, row, g_array_index(columns, int, i));
        const struct grade *grade = grade_known_as(matcher, SITE_PLAIN, id);
        if (grade && found && grade != found)
            return NULL;
        found = grade ? grade : found;
    }
    return found;
}

static const struct grade *row_by_name(const struct matcher *matcher, size_t row)
{
    g_autofree char *key =
        name_key(table_text(&matcher->form->table, row, matcher->form->name_column));
    return index_find(matcher->rows_by_name, key) ? index_find(matcher->by_name, key) : NULL;
}

static void row_claim(struct matcher *matcher, size_t row, const struct grade *grade, bool by_name)
{
    if (!grade || matcher->matches.rows[row].grade || !*form_id(matcher->form, row))
        return;
    bool *placed = &matcher->matches.placed[grade - matcher->book->grades];
    if (*placed)
        return;
    *placed = true;
    matcher->matches.rows[row] = (struct row_match){grade, by_name};
}

static const struct grade *unless_pinned(const struct matcher *matcher, const struct grade *grade)
{
    return grade && !grade_is_pinned(matcher, grade) ? grade : NULL;
}

static void rows_match(struct matcher *matcher)
{
    const struct form *form = matcher->form;
    const struct table *table = &form->table;
    size_t height = table_height(table);
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(int));
    for (int column = 0; column < table_width(table); column++)
        if (column != form->id_column && heading_is(table_text(table, 0, column), ID_HEADINGS))
            g_array_append_val(others, column);

    for (size_t row = form->first_row; row < height; row++) {
        row_claim(matcher, row, row_by_download(matcher, row), false);
        (void)index_add(&matcher->rows_by_name, name_key(table_text(table, row, form->name_column)),
                        table_row(table, row));
    }
    /* A number that the site made up may by chance be someone's id in the course, so it goes last
     * unless the roster vouches for it. */
    if (!site_invents_ids(form->site) || roster_has_column(matcher->book->roster, form->site))
        for (size_t row = form->first_row; row < height; row++)
            row_claim(matcher, row, unless_pinned(matcher, row_by_own_id(matcher, row)), false);
    for (size_t row = form->first_row; row < height; row++)
        row_claim(matcher, row, unless_pinned(matcher, row_by_other_ids(matcher, row, others)),
                  false);
    for (size_t row = form->first_row; form->site == SITE_MOODLE && row < height; row++) {
        const struct grade *named = unless_pinned(matcher, row_by_name(matcher, row));
        row_claim(matcher, row, named, named != row_by_own_id(matcher, row));
    }
    for (size_t row = form->first_row; row < height; row++)
        row_claim(matcher, row, unless_pinned(matcher, row_by_own_id(matcher, row)), false);
}

struct matches matches_find(const struct form *form, const struct gradebook *book)
{
    struct matcher matcher = {.form = form,
                              .book = book,
                              .matches = {g_new0(struct row_match, table_height(&form->table)),
                                          g_new0(bool, book->count)}};
    for (size_t i = 0; i < book->count; i++)
        grade_index(&matcher, &book->grades[i]);
    rows_match(&matcher);
    GHashTable *indexes[] = {matcher.by_id, matcher.by_site_id, matcher.by_course_id,
                             matcher.by_name, matcher.rows_by_name};
    for (size_t i = 0; i < COUNT_OF(indexes); i++)
        g_clear_pointer(&indexes[i], g_hash_table_unref);
    return matcher.matches;
}

bool matches_check_teams(const struct form *form, const struct gradebook *book, struct error *error)
{
    g_autoptr(GHashTable) unjoined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const struct grade *grade = book->grades; grade < book->grades + book->count; grade++)
        if (form->site == SITE_MOODLE && grade->site == SITE_MOODLE && !*grade->site_team &&
            *grade->name)
            g_hash_table_add(unjoined, name_squeeze(grade->name));
    const struct table *table = &form->table;
    for (size_t row = form->first_row; g_hash_table_size(unjoined) > 0 && row < table_height(table);
         row++) {
        g_autofree char *name = name_squeeze(table_text(table, row, form->name_column));
        g_hash_table_remove(unjoined, name);
    }
    for (size_t row = form->first_row; g_hash_table_size(unjoined) > 0 && row < table_height(table);
         row++)
        for (int column = MAX_OF(form->name_column, 0) + 1; column < form->grade_column; column++) {
            g_autofree char *group = name_squeeze(table_text(table, row, column));
            if (g_hash_table_contains(unjoined, group))
                return error_input(error,
                                   "\"%s\" is a team, and the run does not know its students. Tell "
                                   "it with: gemm-grader grade --out %s --sheet %s",
                                   table_text(table, row, column), book->store.folder,
                                   table->file.path);
        }
    return true;
}

void matches_free(struct matches *matches)
{
    g_free(matches->rows);
    g_free(matches->placed);
}

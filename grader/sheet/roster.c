#include "grader/sheet/roster.h"

#include "grader/base/index.h"
#include "grader/sheet/columns.h"

#include <string.h>

enum {
    COLUMN_NAME = SITE_COUNT,
    COLUMN_FIRST_NAME,
    COLUMN_LAST_NAME,
    COLUMN_NICKNAME,
    COLUMN_OFF_BOARD,
    COLUMN_ON_BOARD,
    COLUMN_COUNT,
};

static const char *const headings[COLUMN_COUNT] = {
    [SITE_PLAIN] = (ID_HEADINGS),
    [SITE_CANVAS] = "canvas|canvas id|canvas user id",
    [SITE_MOODLE] = "moodle|moodle id|participant|participant id|moodle participant id",
    [SITE_BLACKBOARD] = "blackboard|blackboard id|blackboard username",
    [SITE_GITHUB] = "github|github username|github login|github user|github handle|github id",
    [SITE_GRADESCOPE] =
        "gradescope|gradescope submission|gradescope submission id|submission id|gradescope id",
    [COLUMN_NAME] = NAME_HEADINGS,
    [COLUMN_FIRST_NAME] = "first name|given name|prénom|vorname",
    [COLUMN_LAST_NAME] = "last name|family name|surname|nom|nachname",
    [COLUMN_NICKNAME] = "nickname|board name|별명",
    [COLUMN_OFF_BOARD] = "off board|left off board|opt out|opted out|hide|hidden",
    [COLUMN_ON_BOARD] = "on board|board|leaderboard",
};

struct roster_sheet {
    struct table table;
    int columns[COLUMN_COUNT];
    GArray *alias_columns; /* of int */
};

static bool heading_is_known(const char *heading)
{
    return heading_is_among(heading, headings, COLUMN_COUNT);
}

static bool id_add(struct roster *roster, enum site site, const char *id,
                   struct roster_entry *student, struct error *error)
{
    if (cell_is_blank(id))
        return true;
    (void)index_add(&roster->by_alias, id_key(id), student);
    return index_add(&roster->by_site[site], id_key(id), student) ||
           error_input(error, "an earlier row has the id \"%s\" too", id);
}

static const char *row_text(const struct roster_sheet *sheet, size_t row, int column)
{
    return table_text(&sheet->table, row, sheet->columns[column]);
}

/* A student with no id of the course's own goes by a site's. */
static const char *row_id(const struct roster_sheet *sheet, size_t row)
{
    for (int site = 0; site < SITE_COUNT; site++)
        if (!cell_is_blank(row_text(sheet, row, site)))
            return row_text(sheet, row, site);
    return NULL;
}

static char *row_name(const struct roster_sheet *sheet, size_t row)
{
    const char *name = row_text(sheet, row, COLUMN_NAME);
    const char *last = row_text(sheet, row, COLUMN_LAST_NAME);
    if (*name && !*last)
        return g_strdup(name);
    const char *first = row_text(sheet, row, COLUMN_FIRST_NAME);
    if (*name && (*first || strstr(name, last)))
        return g_strdup(name);
    return g_strstrip(g_strjoin(" ", *first ? first : name, last, NULL));
}

static bool board_read(const struct roster_sheet *sheet, size_t row, struct roster_entry *student,
                       struct error *error)
{
    const char *wish = row_text(sheet, row, COLUMN_ON_BOARD);
    bool on_board = true;
    if (!yes_no_parse(row_text(sheet, row, COLUMN_OFF_BOARD), &student->off_board, error) ||
        (!cell_is_blank(wish) && !yes_no_parse(wish, &on_board, error)))
        return false;
    student->off_board |= !on_board;
    return true;
}

static bool ids_add(struct roster *roster, const struct roster_sheet *sheet, size_t row,
                    struct roster_entry *student, struct error *error)
{
    if (participant_number(row_text(sheet, row, SITE_PLAIN)) &&
        !id_add(roster, SITE_MOODLE, student->id, student, error))
        return false;
    for (enum site site = 0; site < SITE_COUNT; site++)
        if (!id_add(roster, site,
                    site == SITE_PLAIN ? student->id : row_text(sheet, row, (int)site), student,
                    error))
            return false;
    g_autoptr(GString) others = g_string_new(NULL);
    for (guint i = 0; i < sheet->alias_columns->len; i++) {
        int column = g_array_index(sheet->alias_columns, int, i);
        const char *alias = table_text(&sheet->table, row, column);
        if (cell_is_blank(alias) || column == sheet->columns[SITE_PLAIN])
            continue;
        (void)index_add(&roster->by_alias, id_key(alias), student);
        g_string_append_printf(others, "%s\n", alias);
    }
    student->other_ids = g_string_chunk_insert(roster->texts, others->str);
    return true;
}

static bool row_read(struct roster *roster, const struct roster_sheet *sheet, size_t row,
                     struct error *error)
{
    const char *id = row_id(sheet, row);
    g_autofree char *name = row_name(sheet, row);
    /* Canvas puts "Points Possible", in the user's language, under its header. */
    bool is_preamble = roster->count == 0 && heading_is(table_text(&sheet->table, 0, 2),
                                                        "sis user id|sis login id|section");
    if (!id)
        return !*name || is_preamble || heading_is(name, "points possible") ||
               error_input(error, "\"%s\" has no id", name);
    if (!id_check_intact(id, error))
        return false;
    struct roster_entry *student = &roster->students[roster->count++];
    *student = (struct roster_entry){.id = participant_number(id) ? participant_number(id) : id,
                                     .name = g_string_chunk_insert(roster->texts, name),
                                     .nickname = row_text(sheet, row, COLUMN_NICKNAME)};
    if (*name)
        (void)index_add(&roster->by_name, name_key(name), student);
    return board_read(sheet, row, student, error) && ids_add(roster, sheet, row, student, error);
}

static bool columns_find(struct roster_sheet *sheet, struct error *error)
{
    const struct table *table = &sheet->table;
    bool has_id = false;
    for (int i = 0; i < COLUMN_COUNT; i++) {
        if (!column_find(table, headings[i], &sheet->columns[i], error))
            return false;
        has_id |= i < SITE_COUNT && sheet->columns[i] >= 0;
    }
    for (int column = 0; column < table_width(table); column++)
        if (heading_is(table_text(table, 0, column), ID_HEADINGS))
            g_array_append_val(sheet->alias_columns, column);
    /* A wish to stay off a public board must not be lost to a slip. */
    return (has_id || column_require(table, ID_HEADINGS, &sheet->columns[SITE_PLAIN], error)) &&
           (sheet->columns[COLUMN_OFF_BOARD] >= 0 ||
            headings_check_spelling(table, "off_board", heading_is_known, error));
}

bool roster_load(const struct sheet_file *file, struct roster *roster, struct error *error)
{
    g_autoptr(GArray) aliases = g_array_new(FALSE, FALSE, sizeof(int));
    struct roster_sheet sheet = {.alias_columns = aliases};
    bool ok =
        table_load(file, heading_is_known, &sheet.table, error) && columns_find(&sheet, error);
    *roster = (struct roster){.students = g_new0(struct roster_entry, table_height(&sheet.table)),
                              .texts = g_steal_pointer(&sheet.table.texts)};
    for (size_t row = 1; ok && row < table_height(&sheet.table); row++)
        ok = row_read(roster, &sheet, row, error) || table_blame(&sheet.table, row, error);
    table_free(&sheet.table);
    return ok && (roster->count > 0 || error_input(error, "%s lists no students", file->path));
}

void roster_free(struct roster *roster)
{
    g_free(roster->students);
    g_clear_pointer(&roster->texts, g_string_chunk_free);
    for (size_t site = 0; site < SITE_COUNT; site++)
        g_clear_pointer(&roster->by_site[site], g_hash_table_unref);
    g_clear_pointer(&roster->by_alias, g_hash_table_unref);
    g_clear_pointer(&roster->by_name, g_hash_table_unref);
    *roster = (struct roster){0};
}

bool roster_has_column(const struct roster *roster, enum site site)
{
    return site != SITE_PLAIN && roster->by_site[site];
}

const struct roster_entry *roster_find(const struct roster *roster, enum site site, const char *id)
{
    g_autofree char *key = id_key(id);
    if (roster_has_column(roster, site))
        return index_find(roster->by_site[site], key);
    const struct roster_entry *student = index_find(roster->by_site[SITE_PLAIN], key);
    return student ? student : index_find(roster->by_alias, key);
}

const struct roster_entry *roster_find_name(const struct roster *roster, const char *name)
{
    g_autofree char *key = name_key(name);
    return index_find(roster->by_name, key);
}

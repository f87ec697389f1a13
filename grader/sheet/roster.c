#include "grader/sheet/roster.h"

#include "grader/base/index.h"
#include "grader/sheet/columns.h"
#include "grader/sheet/worksheet.h"

#include <math.h>
#include <string.h>

#define FREE_DAYS_MOST 366
#define TEAM_USUAL_MOST 8

enum {
    COLUMN_NAME = SITE_COUNT,
    COLUMN_FIRST_NAME,
    COLUMN_LAST_NAME,
    COLUMN_NICKNAME,

    COLUMN_TEAM,
    COLUMN_SECTION,
    COLUMN_FREE_DAYS,
    COLUMN_OFF_BOARD,
    COLUMN_ON_BOARD,
    COLUMN_COUNT,
};

static const char *const headings[COLUMN_COUNT] = {
    [SITE_PLAIN] = (ID_HEADINGS),
    [SITE_CANVAS] = CANVAS_ID_HEADINGS,
    [SITE_MOODLE] = "moodle|moodle id|participant|participant id|moodle participant id",
    [SITE_BLACKBOARD] = "blackboard|blackboard id|blackboard username",
    [SITE_GITHUB] = "github|github username|github login|github user|github handle|github id",
    [SITE_GRADESCOPE] =
        "gradescope|gradescope submission|gradescope submission id|submission id|gradescope id",
    [COLUMN_NAME] = NAME_HEADINGS,
    [COLUMN_FIRST_NAME] = "first name|given name|prénom|vorname",
    [COLUMN_LAST_NAME] = "last name|family name|surname|nom|nachname",
    [COLUMN_NICKNAME] = "nickname|board name|별명",
    [COLUMN_TEAM] = "team|team name|team id|team number|팀",
    [COLUMN_SECTION] = "section|sections|분반",
    [COLUMN_FREE_DAYS] = "free days|free late days",
    [COLUMN_OFF_BOARD] = "off board|left off board|opt out|opted out|hide|hidden",
    [COLUMN_ON_BOARD] = "on board|board|leaderboard",
};

struct roster_sheet {
    struct table table;
    int columns[COLUMN_COUNT];
    GArray *alias_columns; /* of int */
    GArray *group_columns;
    bool is_worksheet;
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
    /* Gradescope's number is a submission's, which partners share. */
    return index_add(&roster->by_site[site], id_key(id), student) || site == SITE_GRADESCOPE ||
           error_input(error, "an earlier row has the id \"%s\" too", id);
}

static const char *row_text(const struct roster_sheet *sheet, size_t row, int column)
{
    return table_text(&sheet->table, row, sheet->columns[column]);
}

/* A student with no id of the course's own goes by a site's. Gradescope's is nobody's own, so any
 * other id in the row comes before it. */
static const char *row_id(const struct roster_sheet *sheet, size_t row)
{
    for (int site = 0; site < SITE_COUNT; site++)
        if (site != SITE_GRADESCOPE && !cell_is_blank(row_text(sheet, row, site)))
            return row_text(sheet, row, site);
    for (guint i = 0; sheet->columns[SITE_GRADESCOPE] >= 0 && i < sheet->alias_columns->len; i++) {
        const char *alias =
            table_text(&sheet->table, row, g_array_index(sheet->alias_columns, int, i));
        if (!cell_is_blank(alias))
            return alias;
    }
    return cell_is_blank(row_text(sheet, row, SITE_GRADESCOPE))
               ? NULL
               : row_text(sheet, row, SITE_GRADESCOPE);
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

static bool is_participant(const struct roster_sheet *sheet, const char *id)
{
    return sheet->is_worksheet || participant_number(id);
}

static bool ids_add(struct roster *roster, const struct roster_sheet *sheet, size_t row,
                    struct roster_entry *student, struct error *error)
{
    if (is_participant(sheet, row_text(sheet, row, SITE_PLAIN)) &&
        !id_add(roster, SITE_MOODLE, student->id, student, error))
        return false;
    for (enum site site = 0; site < SITE_COUNT; site++)
        if (!id_add(roster, site,
                    site == SITE_PLAIN ? student->id : row_text(sheet, row, (int)site), student,
                    error))
            return false;
    for (int site = 0; site < SITE_COUNT; site++) {
        struct error damage;
        if (!cell_is_blank(row_text(sheet, row, site)) &&
            !id_check_intact(row_text(sheet, row, site), &damage))
            table_warn(&sheet->table, row, "%s", damage.message);
    }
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

static bool free_days_read(const char *text, struct roster_entry *student, struct error *error)
{
    double days = -1;
    if (!cell_is_blank(text) && (!number_parse(text, &days, error) || days < 0 ||
                                 days > FREE_DAYS_MOST || days != floor(days)))
        return error_input(error, "free_days is a whole number from 0 to %d, not \"%s\"",
                           FREE_DAYS_MOST, text);
    student->free_days = (int)days;
    return true;
}

/* Students who are marked as having no team must not become one. */
static const char *group_name(const char *text)
{
    bool is_none =
        cell_is_blank(text) || strcmp(text, "?") == 0 ||
        heading_is(text,
                   "none|no|na|null|no team|no group|solo|alone|individual|tbd|unassigned|없음");
    return is_none ? "" : text;
}

static void group_free(void *pointer)
{
    struct roster_group *group = pointer;
    g_ptr_array_unref(group->entries);
    g_free(group);
}

static const struct roster_group *group_join(struct roster *roster, const char *name,
                                             struct roster_entry *student)
{
    g_autofree char *key = name_squeeze(name);
    struct roster_group *group = g_hash_table_lookup(roster->by_group, key);
    if (!group) {
        group = g_new(struct roster_group, 1);
        *group = (struct roster_group){.name = g_string_chunk_insert(roster->texts, name),
                                       .entries = g_ptr_array_new()};
        g_hash_table_insert(roster->by_group, g_strdup(key), group);
    }
    g_autofree char *own = team_key(name);
    g_autofree char *first = team_key(group->name);
    group->is_ambiguous |= strcmp(own, first) != 0;
    if (group->entries->len == 0 || group->entries->pdata[group->entries->len - 1] != student)
        g_ptr_array_add(group->entries, student);
    return group;
}

static void groups_join(struct roster *roster, const struct roster_sheet *sheet, size_t row,
                        struct roster_entry *student)
{
    if (*student->team &&
        group_join(roster, student->team, student)->entries->len == TEAM_USUAL_MOST + 1)
        table_warn(
            &sheet->table, row,
            "more than %d students are in the team \"%s\", and will share one kernel's score",
            TEAM_USUAL_MOST, student->team);
    g_autofree char *submission =
        g_strconcat("submission ", row_text(sheet, row, SITE_GRADESCOPE), NULL);
    if (!cell_is_blank(row_text(sheet, row, SITE_GRADESCOPE)))
        group_join(roster, submission, student);
    for (guint i = 0; i < sheet->group_columns->len; i++) {
        const char *name =
            group_name(table_text(&sheet->table, row, g_array_index(sheet->group_columns, int, i)));
        if (*name)
            group_join(roster, name, student);
    }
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
    *student = (struct roster_entry){.id = is_participant(sheet, id) ? worksheet_number(id) : id,
                                     .name = g_string_chunk_insert(roster->texts, name),
                                     .nickname = row_text(sheet, row, COLUMN_NICKNAME),
                                     .team = group_name(row_text(sheet, row, COLUMN_TEAM)),
                                     .section = group_name(row_text(sheet, row, COLUMN_SECTION))};
    groups_join(roster, sheet, row, student);
    if (*name)
        (void)index_add(&roster->by_name, name_key(name), student);
    return board_read(sheet, row, student, error) &&
           free_days_read(row_text(sheet, row, COLUMN_FREE_DAYS), student, error) &&
           ids_add(roster, sheet, row, student, error);
}

/* A worksheet's e-mail addresses and groups lie, under translated headings, before its grades. */
static void other_columns_find(struct roster_sheet *sheet, const struct worksheet *worksheet)
{
    const struct table *table = &sheet->table;
    for (int column = 0; column < table_width(table); column++) {
        const char *heading = table_text(table, 0, column);
        bool is_unknown = sheet->is_worksheet && column > 0 &&
                          column != sheet->columns[COLUMN_NAME] &&
                          (column < worksheet->grade || worksheet->grade < 0);
        if (heading_is(heading, ID_HEADINGS "|login id") ||
            (is_unknown && strchr(table_text(table, 1, column), '@')))
            g_array_append_val(sheet->alias_columns, column);
        else if (is_unknown || heading_is(heading, "group|groups|group name"))
            g_array_append_val(sheet->group_columns, column);
    }
}

/* Teams, free days and a wish to stay off a public board must not be lost to a slip. */
static bool slips_check(const struct roster_sheet *sheet, struct error *error)
{
    const struct table *table = &sheet->table;
    for (int column = 0; column < table_width(table); column++) {
        const char *heading = table_text(table, 0, column);
        if (heading_is(heading, "teams|partner|partners|pair|teammate|teammates|late days|slip "
                                "days|grace days|free day"))
            table_warn(table, 0,
                       "the column \"%s\" is not used; teams go under \"team\", and days that cost "
                       "nothing under \"free_days\"",
                       heading);
        if (sheet->columns[COLUMN_OFF_BOARD] < 0 && !heading_is_known(heading) &&
            !heading_check_spelling(table, column, "off_board", error))
            return false;
    }
    return true;
}

static bool columns_find(struct roster_sheet *sheet, struct error *error)
{
    const struct table *table = &sheet->table;
    for (int i = 0; i < COLUMN_COUNT; i++)
        if (!column_find(table, headings[i], &sheet->columns[i], error))
            return false;
    column_drop_if_new(table, &sheet->columns[COLUMN_TEAM]);
    column_drop_if_new(table, &sheet->columns[COLUMN_FREE_DAYS]);
    struct worksheet worksheet = worksheet_find(table);
    /* A worksheet to which staff added the course's own ids goes by those. */
    bool has_own_ids = sheet->columns[SITE_MOODLE] == 0 ||
                       (sheet->columns[SITE_PLAIN] > 0 &&
                        heading_is(table_text(table, 0, sheet->columns[SITE_PLAIN]), "id"));
    sheet->is_worksheet = worksheet.is_recognised && !has_own_ids;
    if (sheet->is_worksheet) {
        sheet->columns[SITE_PLAIN] = 0;
        if (sheet->columns[COLUMN_NAME] < 0 && sheet->columns[COLUMN_LAST_NAME] < 0)
            sheet->columns[COLUMN_NAME] = worksheet.name;
    }
    other_columns_find(sheet, &worksheet);
    bool has_id = false;
    for (int site = 0; site < SITE_COUNT; site++)
        has_id |= sheet->columns[site] >= 0;
    return (has_id || column_require(table, ID_HEADINGS, &sheet->columns[SITE_PLAIN], error)) &&
           slips_check(sheet, error);
}

bool roster_load(const struct sheet_file *file, struct roster *roster, struct error *error)
{
    g_autoptr(GArray) aliases = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(int));
    struct roster_sheet sheet = {.alias_columns = aliases, .group_columns = groups};
    bool ok =
        table_load(file, heading_is_known, &sheet.table, error) && columns_find(&sheet, error);
    *roster = (struct roster){
        .students = g_new0(struct roster_entry, table_height(&sheet.table)),
        .texts = g_steal_pointer(&sheet.table.texts),
        .by_group = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, group_free)};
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
    g_clear_pointer(&roster->by_group, g_hash_table_unref);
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

const struct roster_group *roster_find_group(const struct roster *roster, const char *name)
{
    g_autofree char *key = name_squeeze(name);
    const struct roster_group *group = *key ? index_find(roster->by_group, key) : NULL;
    return group && !group->is_ambiguous ? group : NULL;
}

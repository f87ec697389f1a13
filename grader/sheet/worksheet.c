#include "grader/sheet/worksheet.h"

#include "grader/base/pattern.h"
#include "grader/sheet/columns.h"
#include "grader/sheet/site.h"

#include <string.h>

const char *worksheet_number(const char *id)
{
    size_t start = strlen(id);
    while (start > 0 && g_ascii_isdigit(id[start - 1]))
        start--;
    return id[start] ? id + start : id;
}

/* Whether every id is one and the same word, and a number. */
static bool ids_share_a_word(const struct table *table)
{
    const char *first = table_text(table, 1, 0);
    size_t length = (size_t)(worksheet_number(first) - first);
    for (size_t row = 2; row < table_height(table); row++) {
        const char *id = table_text(table, row, 0);
        if (worksheet_number(id) != id + length || strncmp(id, first, length) != 0)
            return false;
    }
    return length > 0;
}

static size_t cells_matching(const struct table *table, int column, struct pattern *cell)
{
    size_t count = 0;
    for (size_t row = 1; row < table_height(table); row++)
        count += pattern_matches(cell, table_text(table, row, column));
    return count;
}

static bool column_holds(const struct table *table, int column, struct pattern *cell)
{
    return cells_matching(table, column, cell) == table_height(table) - 1;
}

/* The maximum is one number in every row, and follows the grades. */
static bool is_maximum(const struct table *table, int column)
{
    static struct pattern grade = {.text = "^(-|[0-9][0-9.,' ]*)?$"};
    static struct pattern positive = {.text = "^[0.,]*[1-9][0-9.,' ]*$"};
    const char *first = table_text(table, 1, column);
    for (size_t row = 2; row < table_height(table); row++)
        if (strcmp(table_text(table, row, column), first) != 0)
            return false;
    return pattern_matches(&positive, first) && column_holds(table, column - 1, &grade);
}

/* The first column from `column` on that mostly holds times, or -1. A time that is absent is a
 * dash, and a status may end in the date of an extension. */
static int time_column(const struct table *table, int column)
{
    static struct pattern time = {
        .text = "^-$|^[0-9]{5}[.,][0-9]+$|^(?!.*(: |：| - )).{0,60}[0-9]:[0-9]{2}"};
    for (; column < table_width(table); column++)
        if (2 * cells_matching(table, column, &time) >= table_height(table) - 1)
            return column;
    return -1;
}

struct worksheet worksheet_find(const struct table *table)
{
    static struct pattern name = {.text = "^[^@]*\\p{L}[^@]*$"};
    struct worksheet sheet = {false, -1, -1, -1, -1, -1};
    if (table_height(table) < 2 || !ids_share_a_word(table))
        return sheet;
    /* The time of the submission comes first, and the time of the grade second. */
    int first_time = time_column(table, 1);
    /* At most one column lies between the maximum and that time. */
    for (int column = MAX_OF(first_time - 2, 2);
         column < (first_time < 0 ? table_width(table) : first_time); column++)
        if (is_maximum(table, column)) {
            sheet.grade = column - 1;
            sheet.maximum = column;
        }
    int second_time = first_time < 0 ? -1 : time_column(table, first_time + 1);
    if (!heading_is(table_text(table, 0, first_time), "last modified (grade)"))
        sheet.submitted = first_time;
    if (second_time >= 0 && second_time + 2 == table_width(table))
        sheet.comments = second_time + 1;
    /* Under blind marking there are no names, and one status repeats in their place. */
    bool repeats = table_height(table) > 3 &&
                   strcmp(table_text(table, 1, 1), table_text(table, 2, 1)) == 0 &&
                   strcmp(table_text(table, 1, 1), table_text(table, 3, 1)) == 0;
    if (first_time != 1 && !repeats && column_holds(table, 1, &name))
        sheet.name = 1;
    /* Ids such as s101 share a word too, so a word that we do not know needs more evidence. */
    const char *id = table_text(table, 1, 0);
    int signs = (sheet.maximum >= 0) + (second_time >= 0) + !g_str_is_ascii(id);
    sheet.is_recognised = participant_number(id) || signs >= 2;
    return sheet;
}

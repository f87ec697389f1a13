/* Writing CSV: a new sheet cell by cell, or a table again with a few cells changed. */
#pragma once

#include "grader/sheet/table.h"

/* Appends a cell, quoted if need be. Text that a spreadsheet would run as a formula gets a leading
 * apostrophe, which table_load takes off again. */
void cell_write(struct buffer *out, const char *text, char separator);

struct cell_edit {
    size_t row;
    int column;
    char *text;
};

/* Appends the table's file, byte for byte but for the edits, which must be in the file's order. */
bool table_write(const struct table *table, const struct cell_edit *edits, size_t edit_count,
                 struct buffer *out, struct error *error);

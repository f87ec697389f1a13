/* A CSV file as spreadsheets and course sites save it: any usual encoding, separator and line
 * ending, with titles above the header and empty rows anywhere. */
#pragma once

#include "harness/base/text.h"

#include <glib.h>

#define TABLE_LARGEST (16 * MIB)
#define TABLE_CELLS_MOST 2000000
#define TABLE_COLUMNS_MOST 16384 /* as in a spreadsheet */

/* A sheet to read. Only the path is needed. */
struct sheet_file {
    const char *path;
    const char *encoding;    /* see text_from_bytes */
    const char *zone;        /* of its dates: see date.h */
    GPtrArray *warnings;     /* of char *: receives what the reader had to assume or leave out */
    bool from_first_release; /* so the columns that have been added since do not count */
};

struct table_cell {
    const char *text;  /* safe to show, on one line, without quotes or outer spaces */
    size_t start, end; /* where it lies in the table's `source`, quotes included */
};

struct table_row {
    int line;
    size_t first_cell;
    size_t cell_count;
};

struct table {
    struct sheet_file file;
    const char *encoding; /* the one that it was read in */
    char separator;
    char *source; /* the whole file as UTF-8, with its byte-order mark if it had one */
    size_t source_length;
    GArray *rows; /* of struct table_row. Row 0 is the header; empty rows are left out */
    GArray *cells;
    GStringChunk *texts; /* of the cells; a reader that keeps them takes this over */
};

/* Says whether a heading is one that the caller looks for. */
typedef bool heading_test(const char *heading);

/* The header is the row near the top, and the separator the one, that gives most known headings;
 * with none, it is the widest. Free the table whether or not this succeeds. */
bool table_load(const struct sheet_file *file, heading_test *is_known, struct table *table,
                struct error *error);
void table_free(struct table *table);

size_t table_height(const struct table *table); /* counts the header */
int table_width(const struct table *table);     /* of the header */
const struct table_row *table_row(const struct table *table, size_t row);

/* NULL for column -1, or past the row's end. */
const struct table_cell *table_cell(const struct table *table, size_t row, int column);

/* The same cell's text, or "". */
const char *table_text(const struct table *table, size_t row, int column);

/* Puts "PATH, line N: " before the error's message, and returns false. */
bool table_blame(const struct table *table, size_t row, struct error *error);

/* Adds "PATH, line N: " and the text to the file's warnings. */
void table_warn(const struct table *table, size_t row, const char *format, ...) PRINTF_LIKE(3);

/* Whether a spreadsheet would run this text. */
bool text_is_formula(const char *text);

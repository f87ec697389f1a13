#include "grader/sheet/writer.h"

#include <csv.h>
#include <string.h>

void cell_write(struct buffer *out, const char *text, char separator)
{
    g_autofree char *guarded = g_strconcat(text_is_formula(text) ? "'" : "", text, NULL);
    /* Semicolons and tabs split cells for a spreadsheet in another locale, whatever we chose. */
    if (!strpbrk(guarded, "\";\t\r\n") && !strchr(guarded, separator)) {
        buffer_add(out, guarded);
        return;
    }
    size_t size = csv_write(NULL, 0, guarded, strlen(guarded));
    g_autofree char *quoted = g_malloc(size);
    buffer_append(out, quoted, csv_write(quoted, size, guarded, strlen(guarded)));
}

/* Copies the source from `*copied` to the edit's cell, and writes the cell. A row that ends before
 * the cell is lengthened; `*width` is how many cells the row has so far. */
static void edit_apply(const struct table *table, const struct cell_edit *edit, size_t *copied,
                       int *width, struct buffer *out)
{
    const struct table_cell *cell = table_cell(table, edit->row, edit->column);
    int last = (int)table_row(table, edit->row)->cell_count - 1;
    size_t start = cell ? cell->start : table_cell(table, edit->row, last)->end;
    buffer_append(out, table->source + *copied, start - *copied);
    for (; *width <= edit->column; ++*width)
        buffer_append(out, &table->separator, 1);
    cell_write(out, edit->text, table->separator);
    *copied = cell ? cell->end : start;
}

static bool text_encode(const struct table *table, const struct buffer *text, struct buffer *out,
                        struct error *error)
{
    size_t size = 0;
    g_autofree char *bytes = g_convert(buffer_text(text), (gssize)text->length, table->encoding,
                                       "UTF-8", NULL, &size, NULL);
    if (!bytes)
        return error_input(error, "%s cannot be written back in %s; save it as CSV in UTF-8",
                           table->file.path, table->encoding);
    buffer_append(out, bytes, size);
    return buffer_check(out, error);
}

bool table_write(const struct table *table, const struct cell_edit *edits, size_t edit_count,
                 struct buffer *out, struct error *error)
{
    struct buffer text = buffer_with_cap(out->cap);
    size_t copied = 0;
    int width = 0;
    for (size_t i = 0; i < edit_count; i++) {
        if (i == 0 || edits[i].row != edits[i - 1].row)
            width = (int)table_row(table, edits[i].row)->cell_count;
        edit_apply(table, &edits[i], &copied, &width, &text);
    }
    buffer_append(&text, table->source + copied, table->source_length - copied);
    bool ok = buffer_check(&text, error) && text_encode(table, &text, out, error);
    buffer_free(&text);
    return ok;
}

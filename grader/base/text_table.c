#include "grader/base/text_table.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

struct text_table text_table_new(const char *alignment)
{
    return (struct text_table){alignment, g_ptr_array_new_with_free_func(g_free)};
}

void text_table_add(struct text_table *table, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = g_strdup_vprintf(format, values);
    va_end(values);
    text_make_safe_line(text);
    g_ptr_array_add(table->cells, text);
}

void text_table_add_headings(struct text_table *table, const char *headings)
{
    g_auto(GStrv) parts = g_strsplit(headings, "|", -1);
    for (char **part = parts; *part; part++)
        text_table_add(table, "%s", *part);
}

static int text_width(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar letter = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(letter) ? 0 : g_unichar_iswide(letter) ? 2 : 1;
    }
    return width;
}

/* 0 if the column has only its heading. */
static int column_width(const struct text_table *table, size_t column)
{
    size_t count = strlen(table->alignment);
    int width = 0;
    for (size_t i = count + column; i < table->cells->len; i += count)
        width = MAX_OF(width, text_width(table->cells->pdata[i]));
    return width > 0 ? MAX_OF(width, text_width(table->cells->pdata[column])) : 0;
}

void text_table_finish(struct text_table *table, struct buffer *out)
{
    size_t count = strlen(table->alignment);
    int *widths = g_new0(int, count);
    for (size_t column = 0; column < count; column++)
        widths[column] = column_width(table, column);
    g_autoptr(GString) line = g_string_new("");
    for (size_t row = 0; row + count <= table->cells->len; row += count) {
        for (size_t column = 0; column < count; column++) {
            const char *text = table->cells->pdata[row + column];
            int spare = widths[column] - text_width(text);
            int before = table->alignment[column] == 'r' ? spare : 0;
            if (widths[column] > 0)
                g_string_append_printf(line, "  %*s%s%*s", before, "", text, spare - before, "");
        }
        if (line->len > 0)
            buffer_printf(out, "%s\n", g_strchomp(line->str));
        g_string_truncate(line, 0);
    }
    g_free(widths);
    g_clear_pointer(&table->cells, g_ptr_array_unref);
}

void safe_printf(struct buffer *out, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    text_append_safe(out, text, strlen(text));
}

struct short_text points_shown(double points)
{
    struct short_text shown = {"-"};
    if (!isnan(points))
        text_format(shown.text, sizeof shown.text, "%.12g", round(points * 100) / 100);
    return shown;
}

struct short_text speed_shown(double gflops)
{
    return isnan(gflops) ? (struct short_text){""} : text_of_gflops(gflops);
}

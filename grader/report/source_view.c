#include "grader/report/source_view.h"

#include "grader/report/markup.h"

#include <stdlib.h>
#include <string.h>

#define LINE_SIZE 400
#define LINES_ROUND_A_MARK 12

struct file_marks {
    const char *file;
    const struct line_mark *all;
    size_t count;
};

static bool mark_is_within(const struct file_marks *marks, size_t index, int line, int distance)
{
    const struct line_mark *mark = &marks->all[index];
    return mark->line > 0 && strcmp(mark->file, marks->file) == 0 &&
           abs(mark->line - line) <= distance;
}

static bool line_is_near_mark(const struct file_marks *marks, int line, int distance)
{
    for (size_t i = 0; i < marks->count; i++)
        if (mark_is_within(marks, i, line, distance))
            return true;
    return false;
}

static void line_write(const struct file_marks *marks, int number, const char *text, size_t length,
                       struct buffer *out)
{
    char line[LINE_SIZE];
    text_format(line, sizeof line, "%4d  %.*s", number, (int)MIN_OF(length, sizeof line), text);
    if (!line_is_near_mark(marks, number, 0)) {
        markup_text(out, "", line, "\n");
        return;
    }
    markup_text(out, "<mark>", line, "");
    for (size_t i = 0; i < marks->count; i++)
        if (mark_is_within(marks, i, number, 0))
            markup_text(out, "\n<b>      ↑ ", marks->all[i].label, "</b>");
    buffer_add(out, "</mark>");
}

static void file_write_lines(const struct source_file *file, const struct file_marks *marks,
                             size_t room, struct buffer *out)
{
    const char *text = buffer_text(&file->text);
    bool in_gap = false;
    int number = 1;
    for (const char *line = text; *line; number++) {
        size_t length = strcspn(line, "\n");
        bool shown =
            (size_t)(line - text) < room || line_is_near_mark(marks, number, LINES_ROUND_A_MARK);
        if (shown)
            line_write(marks, number, line, length, out);
        else if (!in_gap)
            buffer_add(out, "      [lines left out]\n");
        in_gap = !shown;
        line += length + (line[length] == '\n');
    }
}

void source_view_write(const struct source *source, const struct line_mark *marks,
                       size_t mark_count, size_t room, struct buffer *out)
{
    size_t size = 0;
    for (size_t i = 0; i < source->file_count; i++)
        size += source->files[i].text.length;
    for (size_t i = 0; i < source->file_count; i++) {
        const struct source_file *file = &source->files[i];
        markup_text(out, "<h3>", file->name, "</h3><pre>");
        file_write_lines(file, &(struct file_marks){file->name, marks, mark_count},
                         size > room ? room / source->file_count : room, out);
        buffer_add(out, "</pre>\n");
    }
}

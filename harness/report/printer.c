#include "harness/report/printer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void page_text(const struct page *page, const char *format, ...)
{
    char text[8 * KIB];
    va_list list;
    va_start(list, format);
    if (vsnprintf(text, sizeof text, format, list) >= 0)
        text_append_safe(page->out, text, strlen(text));
    va_end(list);
}

void page_inked(const struct page *page, enum ink ink, const char *text)
{
    if (page->report->colour)
        buffer_printf(page->out, "\033[%dm", (int)ink);
    page_text(page, "%s", text);
    if (page->report->colour)
        buffer_add(page->out, "\033[0m");
}

void page_indented(const struct page *page, const char *lines)
{
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        page_text(page, "%s%.*s\n", length > 0 ? "    " : "", (int)MIN_OF(length, 400), lines);
        lines += length + (lines[length] == '\n');
    }
}

bool page_hides(const struct page *page, const char *case_name)
{
    return assignment_hides(page->report->assignment, page->report->result->device.type, case_name);
}

#include "harness/report/printer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void print_text(const struct printer *printer, const char *format, ...)
{
    char text[8 * KIB];
    va_list list;
    va_start(list, format);
    if (vsnprintf(text, sizeof text, format, list) >= 0)
        text_append_safe(printer->out, text, strlen(text));
    va_end(list);
}

void print_inked(const struct printer *printer, enum ink ink, const char *text)
{
    ink_append(printer->out, printer->report->colour ? ink : INK_NONE, text, strlen(text));
}

void print_summary(const struct printer *printer, const char *file, int line, const char *summary)
{
    print_inked(printer, INK_BOLD, place_shown(file, line).text);
    print_text(printer, "%s\n", summary);
}

void print_advice(const struct printer *printer, const char *advice)
{
    char text[2 * KIB];
    text_copy(text, sizeof text, advice);
    language_reword(printer->report->result->language, text, sizeof text);
    print_text(printer, "%s\n", text);
}

void print_indented(const struct printer *printer, const char *lines)
{
    for (char line[401]; text_take_line(&lines, line, sizeof line);)
        print_text(printer, "%s%s\n", *line ? "    " : "", line);
}

bool printer_hides(const struct printer *printer, const char *case_name)
{
    return assignment_hides(printer->report->assignment, printer->report->result->device.type,
                            case_name);
}

#include "harness/report/printer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void print_text(const struct printer *printer, const char *format, ...)
{
    char text[8 * KIB];
    va_list list;
    va_start(list, format);
    if (vsnprintf(text, sizeof text, format, list) >= 0) {
        language_reword(printer->report->result->language, text, sizeof text);
        text_append_safe(printer->out, text, strlen(text));
    }
    va_end(list);
}

void print_inked(const struct printer *printer, enum ink ink, const char *text)
{
    if (printer->report->colour)
        buffer_printf(printer->out, "\033[%dm", (int)ink);
    print_text(printer, "%s", text);
    if (printer->report->colour)
        buffer_add(printer->out, "\033[0m");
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

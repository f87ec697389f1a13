#include "grader/base/notes.h"

#include "harness/base/text.h"

#include <stdio.h>

void note_add(GPtrArray *notes, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_ptr_array_add(notes, g_strdup_vprintf(format, values));
    va_end(values);
}

void warnings_print(const GPtrArray *warnings)
{
    for (guint i = 0; i < warnings->len; i++) {
        g_autofree char *line = g_strdup(warnings->pdata[i]);
        text_make_safe_line(line);
        fprintf(stderr, "warning: %s\n", line);
    }
}

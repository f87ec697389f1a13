#include "harness/base/error.h"

#include "harness/base/format.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Formats into a copy, since an argument may be the message that is being replaced. */
static void error_format(struct error *error, const char *cause, const char *format, va_list list)
{
    char head[sizeof error->message];
    char whole[sizeof error->message];
    if (vsnprintf(head, sizeof head, format, list) < 0)
        head[0] = '\0';
    text_format(whole, sizeof whole, "%s%s%s", head, cause ? ": " : "", cause ? cause : "");
    text_copy(error->message, sizeof error->message, whole);
}

void error_set(struct error *error, enum error_kind kind, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    error_format(error, NULL, format, list);
    va_end(list);
    error->kind = kind;
}

void error_set_errno(struct error *error, const char *format, ...)
{
    int code = errno;
    va_list list;
    va_start(list, format);
    error_format(error, strerror(code), format, list);
    va_end(list);
    bool bad_name = code == ENOENT || code == EACCES || code == ENOTDIR || code == EISDIR ||
                    code == ENAMETOOLONG || code == ELOOP;
    error->kind = bad_name ? ERROR_INPUT : ERROR_SYSTEM;
}

void error_add_context(struct error *error, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    error_format(error, error->message, format, list);
    va_end(list);
}

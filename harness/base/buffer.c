#include "harness/base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct buffer buffer_with_cap(size_t cap)
{
    return (struct buffer){.cap = cap};
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = buffer_with_cap(buffer->cap);
}

void buffer_clear(struct buffer *buffer)
{
    buffer->length = 0;
    buffer->truncated = buffer->out_of_memory = false;
    if (buffer->data)
        buffer->data[0] = '\0';
}

/* Makes room for as much of `*count` as the cap allows, and a NUL. */
static bool buffer_reserve(struct buffer *buffer, size_t *count)
{
    if (*count > buffer->cap - buffer->length) {
        *count = buffer->cap - buffer->length;
        buffer->truncated = true;
    }
    size_t needed = buffer->length + *count + 1;
    if (buffer->data && needed <= buffer->allocated)
        return true;
    size_t size = MAX_OF(needed, buffer->allocated * 2 + 64);
    char *grown = realloc(buffer->data, size);
    if (!grown) {
        buffer->out_of_memory = true;
        return false;
    }
    buffer->data = grown;
    buffer->allocated = size;
    return true;
}

void buffer_append(struct buffer *buffer, const void *bytes, size_t count)
{
    if (!buffer_reserve(buffer, &count))
        return;
    if (count > 0)
        memcpy(buffer->data + buffer->length, bytes, count);
    buffer->length += count;
    buffer->data[buffer->length] = '\0';
}

void buffer_add(struct buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list measuring;
    va_list writing;
    va_start(measuring, format);
    va_copy(writing, measuring);
    int length = vsnprintf(NULL, 0, format, measuring);
    size_t count = length > 0 ? (size_t)length : 0;
    if (length < 0)
        buffer->truncated = true;
    else if (buffer_reserve(buffer, &count) &&
             vsnprintf(buffer->data + buffer->length, count + 1, format, writing) >= 0)
        buffer->length += count;
    va_end(writing);
    va_end(measuring);
}

const char *buffer_text(const struct buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

bool buffer_check(const struct buffer *buffer, struct error *error)
{
    if (buffer->out_of_memory)
        return error_memory(error);
    if (buffer->truncated)
        return error_system(error, "text grew past its limit of %zu bytes", buffer->cap);
    return true;
}

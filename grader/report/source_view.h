/* A student's source as HTML, numbered, with some of its lines marked. */
#pragma once

#include "harness/source/source.h"

struct line_mark {
    const char *file;
    int line;
    const char *label; /* shown under the line */
};

/* A source of more than `room` bytes is cut down to the start of each file and the lines round each
 * mark. The HTML has elements only at the marks, so that thousands of sources fit in one page. */
void source_view_write(const struct source *source, const struct line_mark *marks,
                       size_t mark_count, size_t room, struct buffer *out);

#include "harness/worker/cuda/site_lines.h"

#include "harness/base/file.h"
#include "harness/base/text.h"
#include "harness/source/cuda_text.h"
#include "harness/worker/cuda/tool.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define IN_UNIT CUDA_UNIT_FILE ":"

/* The line of a place such as "unit.cu:12", or 0 if it is in another file. */
static int unit_line_of(const char *place)
{
    long line = text_starts_with(place, IN_UNIT) ? strtol(place + strlen(IN_UNIT), NULL, 10) : 0;
    return line > 0 && line <= INT_MAX ? (int)line : 0;
}

/* For each offset, addr2line prints the offset and then a place for each inlined call, innermost
 * first. The first place in the unit is the student's. */
void site_lines_read(const char *output, size_t count, int *lines)
{
    size_t begun = 0;
    for (size_t i = 0; i < count; i++)
        lines[i] = 0;
    for (const char *next = output; *next;) {
        size_t length = strcspn(next, "\n");
        if (text_starts_with(next, "0x") && begun < count)
            begun++;
        else if (begun > 0 && lines[begun - 1] == 0)
            lines[begun - 1] = unit_line_of(next);
        next += length + (next[length] == '\n');
    }
}

bool site_lines_find(const char *library, const uintptr_t *offsets, size_t count, int *lines,
                     struct error *error)
{
    struct buffer list = buffer_with_cap(4 * MIB), output = buffer_with_cap(16 * MIB);
    for (size_t i = 0; i < count; i++)
        buffer_printf(&list, "%" PRIxPTR "\n", offsets[i]);
    const char *words[] = {"addr2line", "-a", "-i", "-s", "-e", library, "@sites", NULL};
    bool ok = count == 0 || (buffer_check(&list, error) &&
                             file_write("sites", buffer_text(&list), list.length, error) &&
                             tool_run(words, &output, error));
    site_lines_read(buffer_text(&output), count, lines);
    buffer_free(&list);
    buffer_free(&output);
    return ok;
}

#include "harness/worker/cuda/cpu/symbols.h"

#include "harness/base/text.h"
#include "harness/worker/cuda/tool.h"

#include <stdlib.h>
#include <string.h>

#define LISTING_LARGEST (16 * MIB)

/* The columns that follow the name in `nm -f sysv`, each after a bar. */
enum column {
    COLUMN_VALUE,
    COLUMN_CLASS,
    COLUMN_TYPE,
    COLUMN_SIZE,
    COLUMN_LINE,
    COLUMN_SECTION,
    COLUMN_COUNT
};

/* Cuts the line up from its end, since a name such as `operator|` has a bar of its own. Fails on a
 * heading. */
static bool line_read(char *line, struct library_symbol *symbol)
{
    const char *columns[COLUMN_COUNT];
    char *bar = NULL;
    for (int column = COLUMN_COUNT; column-- > 0;) {
        if (!(bar = strrchr(line, '|')))
            return false;
        *bar = '\0';
        columns[column] = bar + 1 + strspn(bar + 1, " ");
    }
    while (bar > line && bar[-1] == ' ')
        *--bar = '\0';
    *symbol = (struct library_symbol){line, strtoull(columns[COLUMN_VALUE], NULL, 16),
                                      strtoull(columns[COLUMN_SIZE], NULL, 16),
                                      text_starts_with(columns[COLUMN_TYPE], "TLS")};
    return true;
}

bool symbols_read(struct library_symbols *symbols, struct error *error)
{
    struct buffer *text = &symbols->text;
    size_t lines = (size_t)text_line_at(buffer_text(text), text->length);
    if (!(symbols->items = calloc(lines, sizeof *symbols->items)))
        return error_memory(error);
    for (char *rest, *line = text->data ? strtok_r(text->data, "\n", &rest) : NULL; line;
         line = strtok_r(NULL, "\n", &rest))
        symbols->count += line_read(line, &symbols->items[symbols->count]);
    return true;
}

bool symbols_list(const char *library_path, struct library_symbols *symbols, struct error *error)
{
    const char *words[] = {"nm", "-C", "-f", "sysv", "--defined-only", library_path, NULL};
    *symbols = (struct library_symbols){.text = buffer_with_cap(LISTING_LARGEST)};
    return tool_run(words, &symbols->text, error) && buffer_check(&symbols->text, error) &&
           symbols_read(symbols, error);
}

void symbols_free(struct library_symbols *symbols)
{
    free(symbols->items);
    buffer_free(&symbols->text);
}

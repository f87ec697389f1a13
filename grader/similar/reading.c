#include "grader/similar/reading.h"

#include "harness/source/code.h"

#include <stdlib.h>

/* One that takes every fast path, and one that takes none. */
static const struct shape shapes[] = {{4096, 4096, 4096}, {67, 45, 29}};

struct reader {
    struct source *source;
    GArray *words;
    GHashTable *passes_by_line; /* the pass that first read a line */
    GString *device_macros;     /* definitions of the compilers' own macros that the code tests */
    unsigned pass;
};

/* Follows the unit's lines through a pass. An expanded token keeps the line of its #define, so the
 * place of use is found from the written tokens round it. */
struct cursor {
    const struct code *code;
    int *next_lines; /* for each written token: 0 in a directive, else the next code token's line */
    const struct token *reached;
    int line, next_line;
    const struct unit_section *section;
};

static struct cursor cursor_start(const struct code *code)
{
    const struct tokens *written = &code->written;
    struct cursor cursor = {code, g_new0(int, written->count + 1), code->tokens.items,
                            .section = code->unit.sections};
    bool in_directive = false;
    int *previous = &cursor.next_line;
    for (size_t i = 0; i < written->count; i++) {
        const struct token *token = &written->items[i];
        if (token->opens_line)
            in_directive = token_is(token, "#");
        if (!in_directive) {
            *previous = cursor.next_lines[i] = token->line;
            previous = &cursor.next_lines[i];
        }
    }
    return cursor;
}

static int tokens_compare_place(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const struct token *)left)->text;
    uintptr_t b = (uintptr_t)((const struct token *)right)->text;
    return (a > b) - (a < b);
}

static void cursor_advance(struct cursor *cursor, const struct token *to)
{
    const struct tokens *written = &cursor->code->written;
    for (; cursor->reached <= to; cursor->reached++) {
        const struct token *found = bsearch(cursor->reached, written->items, written->count,
                                            sizeof *found, tokens_compare_place);
        int next_line = found ? cursor->next_lines[found - written->items] : 0;
        cursor->line = MAX_OF(cursor->line, next_line ? found->line : cursor->next_line);
        cursor->next_line = MAX_OF(cursor->next_line, next_line);
    }
    const struct unit *unit = &cursor->code->unit;
    while (cursor->section + 1 < unit->sections + unit->section_count &&
           cursor->section[1].first_line <= cursor->line)
        cursor->section++;
}

/* A later pass adds only the lines that no earlier one had. */
static bool line_claim(struct reader *reader, const struct word *word)
{
    void *key = GINT_TO_POINTER(word->line * SOURCE_FILES_MOST + word->file);
    unsigned first = GPOINTER_TO_UINT(g_hash_table_lookup(reader->passes_by_line, key));
    if (first == 0)
        g_hash_table_insert(reader->passes_by_line, key, GUINT_TO_POINTER(reader->pass));
    return first == 0 || first == reader->pass;
}

static void words_add(struct reader *reader, const struct code *code)
{
    GArray *words = reader->words;
    struct cursor cursor = cursor_start(code);
    const struct unit_section *current = NULL;
    uint16_t part = words->len ? g_array_index(words, struct word, words->len - 1).part : 0;
    struct span rest = span_of(&code->tokens);
    struct word word;
    for (const struct token *token; words->len < WORDS_MOST && (token = word_take(&rest, &word));) {
        cursor_advance(&cursor, token);
        const struct unit_section *section = cursor.section;
        if (!section->file)
            continue;
        word.file = (uint8_t)(section->file - reader->source->files);
        word.line = section->file_line + cursor.line - section->first_line;
        if (!line_claim(reader, &word)) {
            current = NULL;
            continue;
        }
        word.part = section == current ? part : ++part;
        current = section;
        g_array_append_val(words, word);
    }
    g_free(cursor.next_lines);
}

/* Every unit's prelude tests __clang__, which must not cost every kernel a second reading. */
static bool name_is_compilers(const struct token *name)
{
    return (text_starts_with(name->text, "__") || g_ascii_strncasecmp(name->text, "cl_", 3) == 0) &&
           !token_is(name, "__clang__") && name->length < 100;
}

static void device_macros_note(GString *definitions, const struct code *code)
{
    struct span rest = span_of(&code->written);
    while (rest.at != rest.end && definitions->len < 4 * KIB) {
        bool directive = token_is(span_take(&rest), "#");
        struct span line = span_take_line(&rest);
        if (!directive || !token_among(span_take(&line), "if ifdef ifndef elif"))
            continue;
        for (const struct token *name = line.at; name != line.end; name++)
            if (name_is_compilers(name))
                g_string_append_printf(definitions, "\n#define %.*s 9999\n", name->length,
                                       name->text);
    }
}

static bool shapes_read(struct reader *reader, struct error *error)
{
    for (size_t i = 0; i < (reader->source->per_shape ? COUNT_OF(shapes) : 1); i++) {
        struct code *code = code_read(reader->source, shapes[i], error);
        if (!code)
            return false;
        reader->pass++;
        words_add(reader, code);
        if (reader->pass == 1)
            device_macros_note(reader->device_macros, code);
        code_free(code);
    }
    return true;
}

/* launch.h is read first, so what is added to it moves no line of the kernel. */
static bool device_macros_define(struct reader *reader, struct error *error)
{
    struct source *source = reader->source;
    const struct source_file *found = source_find(source, LAUNCH_HEADER);
    if (!found && source->file_count == SOURCE_FILES_MOST)
        return true;
    size_t place = found ? (size_t)(found - source->files) : source->file_count++;
    if (!found)
        source->files[place] =
            (struct source_file){LAUNCH_HEADER, buffer_with_cap(SOURCE_LARGEST), .once = true};
    buffer_add(&source->files[place].text, reader->device_macros->str);
    return buffer_check(&source->files[place].text, error);
}

bool reading_take(struct source *source, GArray *words, struct error *error)
{
    g_autoptr(GHashTable) passes_by_line = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) device_macros = g_string_new("");
    struct reader reader = {source, words, passes_by_line, device_macros, 0};
    return shapes_read(&reader, error) &&
           (device_macros->len == 0 ||
            (device_macros_define(&reader, error) && shapes_read(&reader, error)));
}

#include "harness/source/unit.h"

#include "harness/source/preprocess.h"

#include <stdlib.h>
#include <string.h>

#define LINE_SIZE 160
#define MOVED_HOSTS_MOST 8
#define COMPUTED_INCLUDES_MOST 32

static const char warnings_prelude[] =
    "#ifdef __clang__\n"
    "#pragma clang diagnostic ignored \"-Wunknown-warning-option\"\n"
    "#pragma clang diagnostic warning \"-Wuninitialized\"\n"
    "#pragma clang diagnostic warning \"-Wconditional-uninitialized\"\n"
    "#pragma clang diagnostic warning \"-Wmisleading-indentation\"\n"
    "#pragma clang diagnostic warning \"-Wfor-loop-analysis\"\n"
    "#pragma clang diagnostic warning \"-Wfloat-conversion\"\n"
    "#endif\n";

static const char include_refusal[] =
    "#error this header is not in the folder of the kernel, and nothing else can be included "
    "(OpenCL C needs no standard headers)";

static const char outside_refusal[] = "#error a header must lie in the folder of the kernel";

struct assembler {
    struct unit *unit;
    bool open[SOURCE_FILES_MOST];
    int computed_includes;
    struct directive moved_hosts[MOVED_HOSTS_MOST]; /* see host_move */
    size_t moved_count;
    bool too_many_includes;
};

static void section_begin(struct assembler *assembler, struct unit_section section)
{
    struct unit *unit = assembler->unit;
    section.first_line = unit->line_count + 1;
    if (unit->section_count < SECTIONS_MOST)
        unit->sections[unit->section_count++] = section;
    else
        assembler->too_many_includes = true;
}

static void text_add(struct unit *unit, const char *text, size_t length)
{
    buffer_append(&unit->text, text, length);
    for (size_t i = 0; i < length; i++)
        unit->line_count += text[i] == '\n';
}

static void lines_add(struct assembler *assembler, const char *text, const char *macro)
{
    section_begin(assembler, (struct unit_section){.macro = macro});
    text_add(assembler->unit, text, strlen(text));
}

static void file_add(struct assembler *assembler, const struct source_file *file);

/* Names the file of an "#include MACRO" by the macros of the text so far. */
static void include_compute(struct assembler *assembler, const struct source_file *file,
                            struct directive *directive)
{
    struct unit *unit = assembler->unit;
    struct tokens text = {0}, operand = {0}, expanded = {0};
    struct macros *macros = calloc(1, sizeof *macros);
    assembler->too_many_includes |= ++assembler->computed_includes > COMPUTED_INCLUDES_MOST;
    if (macros && !assembler->too_many_includes) {
        tokens_add_text(&text, buffer_text(&unit->source->device_macros));
        tokens_add_text(&text, buffer_text(&unit->text));
        preprocess(&(struct preprocessor){macros, &expanded, &expanded}, span_of(&text));
        struct lexer lexer = {.next = directive->operand};
        while (lexer.next < directive->end)
            tokens_add(&operand, lexer_next(&lexer));
        expanded.count = 0;
        macros_expand(macros, span_of(&operand), &expanded);
        char spelled[SOURCE_NAME_SIZE] = "";
        for (size_t i = 0; i < expanded.count; i++)
            text_join(spelled, sizeof spelled, "", token_spelled(&expanded.items[i]).text);
        include_names_fill(file->name, spelled, directive);
    }
    unit->text.out_of_memory |=
        !macros || text.out_of_memory || operand.out_of_memory || expanded.out_of_memory;
    tokens_free(&text);
    tokens_free(&operand);
    tokens_free(&expanded);
    free(macros);
}

/* Puts what the directive stands for in its place. `line` is where the file goes on. */
static void directive_replace(struct assembler *assembler, const struct source_file *file,
                              const struct directive *directive, int line)
{
    struct unit *unit = assembler->unit;
    const struct source_file *header = source_find(unit->source, directive->names[0]);
    if (!header)
        header = source_find(unit->source, directive->names[1]);
    if (!header && directive->kind == DIRECTIVE_INCLUDE)
        buffer_add(&unit->text, languages[unit->source->language].has_standard_headers
                                    ? outside_refusal
                                    : include_refusal);
    if (directive->kind == DIRECTIVE_BRACKETED)
        buffer_add(&unit->text, "#error write this list without the brackets round it");
    text_add(unit, "\n", 1);
    if (header)
        file_add(assembler, header);
    section_begin(assembler, (struct unit_section){.file = file, .file_line = line});
}

/* A name that leads out of the folder is no standard header's. */
static bool names_standard_header(const struct source *source, const struct directive *directive)
{
    return directive->kind == DIRECTIVE_INCLUDE &&
           languages[source->language].has_standard_headers && directive->names[1][0] &&
           !source_find(source, directive->names[0]) && !source_find(source, directive->names[1]);
}

/* launch.h is read first, but a host function there must see the kernel's macros, as the launch
 * macros do. So it is moved to the end, and leaves a macro that says whether its place was live. */
static void host_move(struct assembler *assembler, const struct directive *host)
{
    buffer_printf(&assembler->unit->text, "#define GEMMGRADE_HOST_%zu", assembler->moved_count);
    assembler->moved_hosts[assembler->moved_count++] = *host;
}

static void moved_hosts_add(struct assembler *assembler, const struct source_file *file)
{
    for (size_t i = 0; i < assembler->moved_count; i++) {
        const struct directive *host = &assembler->moved_hosts[i];
        char opening[LINE_SIZE];
        text_format(opening, sizeof opening,
                    "#ifdef GEMMGRADE_HOST_%zu\n#undef M\n#undef N\n#undef K\n", i);
        lines_add(assembler, opening, NULL);
        int line = text_line_at(file->text.data, (size_t)(host->start - file->text.data));
        section_begin(assembler, (struct unit_section){.file = file, .file_line = line});
        text_add(assembler->unit, host->start, (size_t)(host->end - host->start));
        text_add(assembler->unit, "\n#endif\n", strlen("\n#endif\n"));
    }
}

static bool directive_stays(const struct assembler *assembler, const struct source_file *file,
                            const struct directive *directive)
{
    if (directive->kind == DIRECTIVE_HOST)
        return strcmp(file->name, LAUNCH_HEADER) != 0 || assembler->moved_count == MOVED_HOSTS_MOST;
    return directive->kind == DIRECTIVE_PER_SHAPE ||
           names_standard_header(assembler->unit->source, directive) ||
           (directive->kind == DIRECTIVE_UNROLL &&
            assembler->unit->purpose != UNIT_FOR_OCLGRIND_ROLLED);
}

static void file_add_text(struct assembler *assembler, const struct source_file *file)
{
    const char *rest = buffer_text(&file->text);
    struct lexer lexer = {.next = rest};
    section_begin(assembler, (struct unit_section){.file = file, .file_line = 1});
    for (struct directive directive; directive_next(&lexer, file->name, &directive);) {
        assembler->unit->asks_to_unroll |= directive.kind == DIRECTIVE_UNROLL;
        if (directive_stays(assembler, file, &directive))
            continue;
        text_add(assembler->unit, rest, (size_t)(directive.start - rest));
        if (directive.kind == DIRECTIVE_HOST)
            host_move(assembler, &directive);
        if (directive.operand)
            include_compute(assembler, file, &directive);
        if (directive.kind != DIRECTIVE_UNROLL ||
            memchr(directive.start, '\n', (size_t)(directive.end - directive.start)))
            directive_replace(assembler, file, &directive, lexer.newlines + 1);
        rest = directive.end;
    }
    text_add(assembler->unit, rest, strlen(rest));
    /* A last line that ends with a backslash takes this one, and none that matters. */
    text_add(assembler->unit, "\n", 1);
}

static void file_add(struct assembler *assembler, const struct source_file *file)
{
    size_t index = (size_t)(file - assembler->unit->source->files);
    if (assembler->open[index] || assembler->too_many_includes || assembler->unit->text.truncated)
        return;
    assembler->open[index] = true;
    if (file->once) {
        char guard[LINE_SIZE];
        text_format(guard, sizeof guard, "#ifndef GEMMGRADE_ONCE_%zu\n#define GEMMGRADE_ONCE_%zu\n",
                    index, index);
        lines_add(assembler, guard, NULL);
    }
    file_add_text(assembler, file);
    if (file->once)
        text_add(assembler->unit, "#endif\n", strlen("#endif\n"));
    assembler->open[index] = false;
}

static void prelude_add(struct assembler *assembler)
{
    const struct unit *unit = assembler->unit;
    if (unit->purpose == UNIT_FOR_DEVICE)
        lines_add(assembler, warnings_prelude, NULL);
    if (!unit->source->per_shape)
        return;
    char sizes[LINE_SIZE];
    text_format(sizes, sizeof sizes, "#define SGEMM_M %d\n#define SGEMM_N %d\n#define SGEMM_K %d\n",
                unit->shape.m, unit->shape.n, unit->shape.k);
    lines_add(assembler, sizes, NULL);
}

static void parts_add(struct assembler *assembler, const struct unit_part *parts)
{
    for (; parts && parts->text; parts++)
        lines_add(assembler, parts->text, parts->macro);
}

bool unit_assemble(const struct source *source, struct shape shape, enum unit_purpose purpose,
                   struct unit_frame frame, struct unit *unit, struct error *error)
{
    *unit = (struct unit){.source = source,
                          .shape = shape,
                          .purpose = purpose,
                          .text = buffer_with_cap(UNIT_LARGEST)};
    struct assembler assembler = {.unit = unit};
    if (frame.prelude)
        lines_add(&assembler, frame.prelude, NULL);
    unit->shift = unit->line_count;
    if (purpose != UNIT_FOR_DEVICE)
        unit->shift -= text_line_at(warnings_prelude, strlen(warnings_prelude)) - 1;
    prelude_add(&assembler);
    parts_add(&assembler, frame.opening);
    const struct source_file *launch_header = source_find(source, LAUNCH_HEADER);
    if (launch_header)
        file_add(&assembler, launch_header);
    file_add(&assembler, &source->files[0]);
    if (launch_header)
        moved_hosts_add(&assembler, launch_header);
    unit->closing_line = unit->line_count + 1;
    parts_add(&assembler, frame.closing);
    if (assembler.too_many_includes || unit->text.truncated)
        return error_submission(error,
                                "%s includes too much: the limits are %zu MiB of text and "
                                "about %d includes",
                                source->files[0].name, UNIT_LARGEST / MIB, SECTIONS_MOST / 3);
    return buffer_check(&unit->text, error);
}

void unit_free(struct unit *unit)
{
    buffer_free(&unit->text);
}

const struct unit_section *unit_section_at(const struct unit *unit, int line)
{
    static const struct unit_section nowhere;
    const struct unit_section *found = &nowhere;
    for (size_t i = 0; line <= unit->line_count && i < unit->section_count; i++)
        if (unit->sections[i].first_line <= line)
            found = &unit->sections[i];
    return found;
}

bool unit_locate(const struct unit *unit, int line, struct finding *finding)
{
    const struct unit_section *section = unit_section_at(unit, line);
    if (section->file)
        source_locate(section->file, section->file_line + line - section->first_line, finding);
    return section->file;
}

const char *unit_macro_at(const struct unit *unit, int line)
{
    return unit_section_at(unit, line)->macro;
}

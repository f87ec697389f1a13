#include "grader/sheet/table.h"

#include "grader/base/encoding.h"
#include "grader/base/notes.h"
#include "grader/base/pattern.h"
#include "harness/base/file.h"

#include <csv.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define HEADER_WITHIN_ROWS 40

struct splitter {
    struct table *table;
    size_t cell_start, cell_end; /* in the source */
    int line;
    struct table_row row;
};

bool text_is_formula(const char *text)
{
    text += strspn(text, " \n");
    return *text && strchr("=+-@\t\r", *text);
}

static char *cell_clean(const char *bytes, size_t count)
{
    g_autoptr(GString) text = g_string_sized_new(count);
    for (const char *at = bytes; at < bytes + count; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool is_invisible = character == 0 || character == 0x200b || character == 0xfeff;
        if (!is_invisible)
            g_string_append_unichar(text, g_unichar_isspace(character) ? ' ' : character);
    }
    text_make_safe_line(g_strstrip(text->str));
    bool is_guarded = text->str[0] == '\'' && text_is_formula(text->str + 1);
    return g_utf8_normalize(text->str + is_guarded, -1, G_NORMALIZE_NFC);
}

static void cell_end(void *bytes, size_t count, void *context)
{
    struct splitter *splitter = context;
    g_autofree char *text = cell_clean(count > 0 ? bytes : "", count);
    struct table_cell cell = {g_string_chunk_insert(splitter->table->texts, text),
                              splitter->cell_start, splitter->cell_end};
    g_array_append_val(splitter->table->cells, cell);
    splitter->row.cell_count++;
    splitter->cell_start = splitter->cell_end + 1;
}

/* The number of cells up to the last that holds something. */
static size_t row_extent(const struct table *table, const struct table_row *row)
{
    size_t extent = row->cell_count;
    while (extent > 0 &&
           !*g_array_index(table->cells, struct table_cell, row->first_cell + extent - 1).text)
        extent--;
    return extent;
}

static bool row_is_data(const struct table *table, const struct table_row *row)
{
    size_t extent = row_extent(table, row);
    if (extent != 1)
        return extent > 1;
    const char *only = g_array_index(table->cells, struct table_cell, row->first_cell).text;
    return !text_starts_with(only, "# ") && !text_starts_with(only, "```");
}

static void row_end(int terminator, void *context)
{
    (void)terminator;
    struct splitter *splitter = context;
    struct table *table = splitter->table;
    if (row_is_data(table, &splitter->row))
        g_array_append_val(table->rows, splitter->row);
    splitter->row = (struct table_row){splitter->line, table->cells->len, 0};
    splitter->cell_start = splitter->cell_end + 1;
}

static int is_space(unsigned char character)
{
    return character == ' ';
}

/* libcsv reports no positions, which writing a table back needs. So it is given the text up to each
 * place where a cell could end. */
static bool splitter_feed(struct splitter *splitter, struct csv_parser *parser, size_t rows_most)
{
    const struct table *table = splitter->table;
    const char stops[] = {table->separator, '\r', '\n', '\0'};
    for (size_t at = splitter->cell_start; at < table->source_length; at = splitter->cell_end + 1) {
        if (table->rows->len >= rows_most || table->cells->len > TABLE_CELLS_MOST)
            return true;
        const char *text = table->source + at;
        size_t length = strcspn(text, stops);
        splitter->cell_end = at + length;
        splitter->line +=
            text[length] == '\n' || (text[length] == '\r' && text[length + 1] != '\n');
        /* A quote within plain text is harmless, but a slip within quotes would swallow rows. */
        bool is_quoted = text[strspn(text, " ")] == '"';
        if (at == splitter->cell_start)
            csv_set_opts(parser, CSV_REPALL_NL | (is_quoted ? CSV_STRICT | CSV_STRICT_FINI : 0));
        length = MIN_OF(length + 1, table->source_length - at);
        if (csv_parse(parser, text, length, cell_end, row_end, splitter) != length)
            return false;
    }
    splitter->cell_end = table->source_length;
    return csv_fini(parser, cell_end, row_end, splitter) == 0;
}

static bool table_split(struct table *table, size_t rows_most, struct error *error)
{
    struct csv_parser parser;
    if (csv_init(&parser, 0) != 0)
        return error_memory(error);
    csv_set_delim(&parser, (unsigned char)table->separator);
    csv_set_space_func(&parser, is_space);
    csv_set_blk_size(&parser, 64 * KIB);
    g_array_set_size(table->rows, 0);
    g_array_set_size(table->cells, 0);
    g_string_chunk_clear(table->texts);
    size_t start = text_starts_with(table->source, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    struct splitter splitter = {table, start, start, 1, {.line = 1}};
    bool ok = splitter_feed(&splitter, &parser, rows_most);
    csv_free(&parser);

    if (!ok)
        return error_input(error,
                           "%s, line %d: a cell opens with a quotation mark but does not end with "
                           "one; within such a cell, write \"\" for each mark",
                           table->file.path, splitter.row.line);
    if (table->cells->len > TABLE_CELLS_MOST)
        return error_input(error, "%s has more than %d cells", table->file.path, TABLE_CELLS_MOST);
    return true;
}

struct header_choice {
    char separator;
    size_t row;
    size_t known, extent;
};

static void header_offer(const struct table *table, size_t row, heading_test *is_known,
                         struct header_choice *best)
{
    struct header_choice offer = {table->separator, row, 0,
                                  row_extent(table, table_row(table, row))};
    for (size_t column = 0; column < MIN_OF(offer.extent, TABLE_COLUMNS_MOST); column++)
        offer.known += is_known(table_text(table, row, (int)column));
    /* Width decides only where no heading is known, or a wide row of data could beat its header. */
    bool wider = offer.extent > best->extent && (offer.known == 0 || row == best->row);
    if (offer.known > best->known || (offer.known == best->known && wider))
        *best = offer;
}

static struct header_choice header_find(struct table *table, heading_test *is_known)
{
    struct header_choice best = {.separator = ','};
    for (const char *separator = ",;\t|"; *separator; separator++) {
        struct error ignored; /* the wrong separator may well misread quotes */
        table->separator = *separator;
        (void)table_split(table, HEADER_WITHIN_ROWS, &ignored);
        for (size_t row = 0; row < table_height(table); row++)
            header_offer(table, row, is_known, &best);
    }
    return best;
}

static bool table_decode(struct table *table, const struct buffer *bytes, bool *is_assumed,
                         struct error *error)
{
    const char *path = table->file.path;
    const char *data = buffer_text(bytes);
    if (text_starts_with(data, "PK\3\4") || text_starts_with(data, "\xd0\xcf\x11\xe0"))
        return error_input(error, "%s is a workbook or an archive; save it as CSV", path);
    struct decoded decoded = text_from_bytes(data, bytes->length, table->file.encoding, "CP1252");
    table->source = decoded.text;
    table->source_length = decoded.length;
    table->encoding = decoded.encoding;
    *is_assumed = decoded.is_assumed;
    return (decoded.text && text_valid_prefix(decoded.text, decoded.length) == decoded.length) ||
           error_input(error,
                       "%s is damaged, or is not in %s; save it as CSV in UTF-8, or name its "
                       "encoding with --encoding",
                       path, decoded.encoding);
}

/* The example is the first cell below the header that the encoding decides, which is usually a
 * name, or else one of the header. */
static void encoding_tell(const struct table *table)
{
    const char *example = "";
    size_t body = table_row(table, 0)->first_cell + table_row(table, 0)->cell_count;
    for (size_t i = 0; i < table->cells->len && g_str_is_ascii(example); i++)
        example =
            g_array_index(table->cells, struct table_cell, (body + i) % table->cells->len).text;
    g_ptr_array_add(table->file.warnings,
                    encoding_notice(table->file.path, table->encoding, example));
}

/* A row that outgrows the header has slipped sideways, so its cells cannot be trusted. */
static bool rows_fit_header(const struct table *table, struct error *error)
{
    for (size_t row = 1; row < table_height(table); row++) {
        size_t extent = row_extent(table, table_row(table, row));
        if (extent <= table_row(table, 0)->cell_count)
            continue;
        error_set(error, ERROR_INPUT,
                  "%zu cells under %d headings; put quotation marks round a cell that holds \"%c\"",
                  extent, table_width(table), table->separator);
        return table_blame(table, row, error);
    }
    return true;
}

/* Leaves out the rows that close a list: "Total", "Total: 6", "6 students", "Printed: 14 March". */
static void footer_drop(struct table *table)
{
    static struct pattern total = {.text = "^(totals?|average|합계|평균)$"};
    static struct pattern remark = {
        .text = "^(grand total|totals?|sum|count|average|mean|합계|평균|총)( \\p{L}+)*([ "
                ":=(]+[0-9][0-9.,]*[ \\p{L})]*)?$|"
                "^\\p{L}[\\p{L} .]* ?[:：=]( .*|[0-9]+)?$|^[0-9]+ "
                "?(명|(students?|rows?|records?)\\b.*)$"};
    for (size_t last = table_height(table) - 1; last > 0; last--) {
        const char *text = table_text(table, last, 0);
        /* A note in a first column of reasons may look the same, but its row is full. */
        bool is_sparse =
            row_extent(table, table_row(table, last)) <= 2 || !*table_text(table, last, 1);
        if (!pattern_matches(&total, text) && !(is_sparse && pattern_matches(&remark, text)))
            return;
        if (!pattern_matches(&total, text))
            table_warn(table, last, "left out \"%s\", which is no student's row", text);
        g_array_set_size(table->rows, (guint)last);
    }
}

bool table_load(const struct sheet_file *file, heading_test *is_known, struct table *table,
                struct error *error)
{
    *table = (struct table){.file = *file,
                            .rows = g_array_new(FALSE, FALSE, sizeof(struct table_row)),
                            .cells = g_array_new(FALSE, FALSE, sizeof(struct table_cell)),
                            .texts = g_string_chunk_new(4 * KIB)};
    struct buffer bytes = buffer_with_cap(TABLE_LARGEST);
    bool is_assumed = false;
    bool ok =
        file_read(file->path, &bytes, error) && table_decode(table, &bytes, &is_assumed, error);
    buffer_free(&bytes);
    if (!ok)
        return false;
    struct header_choice header = header_find(table, is_known);
    table->separator = header.separator;
    if (!table_split(table, SIZE_MAX, error))
        return false;
    if (table_height(table) == 0)
        return error_input(error, "%s is empty", file->path);
    g_array_remove_range(table->rows, 0, (guint)header.row);
    if (table_width(table) > TABLE_COLUMNS_MOST)
        return error_input(error, "%s has more than %d columns", file->path, TABLE_COLUMNS_MOST);
    if (is_assumed && file->warnings)
        encoding_tell(table);
    footer_drop(table);
    return header.known == 0 || rows_fit_header(table, error);
}

void table_free(struct table *table)
{
    g_free(table->source);
    g_clear_pointer(&table->rows, g_array_unref);
    g_clear_pointer(&table->cells, g_array_unref);
    g_clear_pointer(&table->texts, g_string_chunk_free);
    *table = (struct table){0};
}

size_t table_height(const struct table *table)
{
    return table->rows->len;
}

int table_width(const struct table *table)
{
    return (int)table_row(table, 0)->cell_count;
}

const struct table_row *table_row(const struct table *table, size_t row)
{
    return &g_array_index(table->rows, struct table_row, row);
}

const struct table_cell *table_cell(const struct table *table, size_t row, int column)
{
    const struct table_row *cells = table_row(table, row);
    if (column < 0 || (size_t)column >= cells->cell_count)
        return NULL;
    return &g_array_index(table->cells, struct table_cell, cells->first_cell + (size_t)column);
}

const char *table_text(const struct table *table, size_t row, int column)
{
    const struct table_cell *cell = table_cell(table, row, column);
    return cell ? cell->text : "";
}

bool table_blame(const struct table *table, size_t row, struct error *error)
{

    return error_context(error, "%s, line %d", table->file.path, table_row(table, row)->line);
}

void table_warn(const struct table *table, size_t row, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    if (table->file.warnings)
        note_add(table->file.warnings, "%s, line %d: %s", table->file.path,
                 table_row(table, row)->line, text);
}

#include "grader/report/cards.h"

#include "grader/report/markup.h"
#include "grader/report/source_view.h"
#include "grader/score/explain.h"
#include "harness/report/report.h"

/* What a browser opens in a second or two. */
#define SOURCES_IN_ALL (16 * MIB)
#define SOURCE_ROOM_LEAST (2 * KIB)

struct card_writer {
    const struct gradebook *book;
    struct assignment revealed; /* the book's, with its hidden cases shown */
    GHashTable *shown;          /* from a source's hash to the grade on whose card it is */
    struct buffer text;
    struct buffer *out;
};

/* A card is addressed by its place, since an id may hold any text. */
void card_link(const struct gradebook *book, const struct grade *grade, struct buffer *out)
{
    buffer_printf(out, "<a href=\"#card-%td\">", grade - book->grades);
    markup_text(out, "", grade->id, "</a> ");
}

static void text_flush(struct card_writer *writer)
{
    markup_text(writer->out, "<pre class=prose>", buffer_text(&writer->text), "</pre>\n");
    writer->out->out_of_memory |= writer->text.out_of_memory;
    buffer_clear(&writer->text);
}

static size_t marks_gather(const struct result *result, struct line_mark *marks)
{
    size_t count = 0;
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        marks[count++] =
            (struct line_mark){finding->file, finding->line, finding_type(finding->kind)->label};
    }
    for (size_t i = 0; i < result->profile.advice_count; i++) {
        const struct profile_advice *advice = &result->profile.advice[i];
        marks[count++] =
            (struct line_mark){advice->file, advice->line, advice_labels[advice->kind]};
    }
    return count;
}

/* A file that cannot be a kernel has nothing to show, and the report says why. */
static bool source_write(struct card_writer *writer, const struct grade *grade,
                         const struct result *result, struct error *error)
{
    const struct gradebook *book = writer->book;
    struct line_mark marks[FINDINGS_MOST + ADVICE_MOST];
    size_t mark_count = marks_gather(result, marks);
    struct source source;
    bool loaded = source_load(store_source_path(&book->store, grade->source).text, &source, error);
    if (loaded)
        source_view_write(&source, marks, mark_count,
                          MAX_OF(SOURCES_IN_ALL / book->count, SOURCE_ROOM_LEAST), writer->out);
    source_free(&source);
    return loaded || error->kind == ERROR_SUBMISSION;
}

static bool kernel_write(struct card_writer *writer, const struct grade *grade, struct error *error)
{
    const struct gradebook *book = writer->book;
    const struct grade *first = g_hash_table_lookup(writer->shown, grade->source.text);
    if (first) {
        buffer_add(writer->out, "<p>The files and their report are the same as those of ");
        card_link(book, first, writer->out);
        return true;
    }
    g_hash_table_insert(writer->shown, (char *)grade->source.text, (void *)grade);
    struct result result;
    result_init(&result);
    bool ok = !grade_has_result(grade) || gradebook_result(book, grade, &result, error);
    if (ok && grade_has_result(grade)) {
        report_write(&(struct report){.assignment = &writer->revealed,
                                      .result = &result,
                                      .baseline = book->baseline,
                                      .subject = grade->origin},
                     &writer->text);
        if (result.profile.advice_count > 1)
            explain_profile(&result.profile, &writer->text);
        text_flush(writer);
    }
    ok = ok && source_write(writer, grade, &result, error);
    result_free(&result);
    return ok;
}

static bool card_write(struct card_writer *writer, const struct grade *grade, struct error *error)
{
    ptrdiff_t place = grade - writer->book->grades;
    buffer_printf(writer->out,
                  "<article id=card-%td><header><a href=\"#row-%td\">Back to the class</a>", place,
                  place);
    markup_text(writer->out, "<h2>", grade->id, " ");
    markup_text(writer->out, "", grade->name, "</h2></header>\n");
    if (!grade_has_result(grade))
        buffer_printf(&writer->text, "%s\n", grade->message);
    buffer_add(&writer->text, grade->notes);
    explain_score(writer->book, grade, &writer->text);
    text_flush(writer);
    bool ok = !grade->source.text[0] || kernel_write(writer, grade, error);
    buffer_add(writer->out, "</article>\n");
    return ok;
}

bool cards_write(const struct gradebook *book, struct buffer *out, struct error *error)
{
    struct card_writer writer = {.book = book,
                                 .revealed = book->assignment,
                                 .shown = g_hash_table_new(g_str_hash, g_str_equal),
                                 .text = buffer_with_cap(REPORT_LONGEST),
                                 .out = out};
    writer.revealed.release_hidden = true;
    bool ok = true;
    for (size_t i = 0; ok && i < book->count; i++)
        ok = card_write(&writer, &book->grades[i], error);
    buffer_free(&writer.text);
    g_hash_table_unref(writer.shown);
    return ok && buffer_check(out, error);
}

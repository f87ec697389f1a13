#include "grader/base/text_table.h"
#include "grader/commands/commands.h"
#include "grader/commands/flags.h"
#include "grader/commands/grading.h"
#include "grader/similar/corpus.h"
#include "grader/similar/listing.h"

#include <stdio.h>

#define TOP_DEFAULT 30
#define TOP_MOST 10000

static bool corpus_read(const struct arguments *arguments, GPtrArray *documents,
                        struct error *error)
{
    struct gradebook *book = gradebook_load(arguments->operands[0], error);
    if (!book)
        return false;
    const char *encoding = NULL;
    bool ok = encoding_flag_read(arguments, &book->store, &encoding, error) &&
              corpus_add_class(documents, book, error);
    for (int i = 0; ok && argument_value_at(arguments, "--against", i); i++)
        ok = corpus_add_against(documents, argument_value_at(arguments, "--against", i), encoding,
                                error);
    gradebook_free(book);
    for (int i = 0; ok && argument_value_at(arguments, "--skeleton", i); i++)
        ok = corpus_add_skeleton(documents, argument_value_at(arguments, "--skeleton", i), error);
    return ok && corpus_add_built_in(documents, error);
}

/* What the comparison cannot see is reported, never passed over. */
static bool blind_spots_tell(const struct phrase_index *index, struct error *error)
{
    struct buffer notes = buffer_with_cap(LISTING_LARGEST);
    for (guint i = 0; i < index->documents->len; i++) {
        const struct code_document *document = index->documents->pdata[i];
        if (document->problem)
            safe_printf(&notes, "%s was not compared: %s\n", document->id, document->problem);
        if (document->word_count == WORDS_MOST)
            safe_printf(&notes, "%s is very long: only its first %d words were compared.\n",
                        document->id, WORDS_MOST);
        if (document->origin == ORIGIN_REFERENCE && phrase_index_is_common(index, i))
            safe_printf(
                &notes,
                "Most of the class has the code of the reference kernel %s, so it is discounted.\n",
                document->id);
    }
    fputs(buffer_text(&notes), stderr);
    bool ok = buffer_check(&notes, error);
    buffer_free(&notes);
    return ok;
}

static bool listing_print(const struct pair_listing *listing, bool as_json, struct error *error)
{
    struct buffer out = buffer_with_cap(LISTING_LARGEST);
    bool ok = true;
    if (as_json) {
        cJSON *json = listing_to_json(listing);
        ok = json_print(json, &out, error);
        cJSON_Delete(json);
    } else {
        listing_write(listing, &out);
    }
    return listing_finish(ok, &out, error);
}

static bool similar_run(const struct arguments *arguments, struct error *error)
{
    long top = TOP_DEFAULT;
    g_autoptr(GPtrArray) documents = documents_new();
    if (!argument_number(arguments, "--top", 1, TOP_MOST, &top, error) ||
        !corpus_read(arguments, documents, error))
        return false;
    struct phrase_index index;
    phrase_index_build(&index, documents);
    g_autoptr(GArray) pairs = pairs_find(&index, (size_t)top + 1);
    if (pairs->len > top) {
        fprintf(stderr, "The list stops at %ld; --top lists more pairs.\n", top);
        g_array_set_size(pairs, (guint)top);
    }
    const struct pair_listing listing = {&index, pairs,
                                         argument_value(arguments, "--code") != NULL};
    bool ok = blind_spots_tell(&index, error) &&
              listing_print(&listing, argument_value(arguments, "--json") != NULL, error);
    phrase_index_free(&index);
    return ok;
}

const struct command similar_command = {
    .name = "similar",
    .operands = "RUN",
    .summary = "List the most alike pairs of submissions, with their matching lines",
    .details =
        "Names, comments, layout and dead #if branches make no difference. The skeleton and\n"
        "what most of the class shares are discounted. The public reference kernels are\n"
        "compared too. No score is changed.\n",
    .flags =
        (const struct flag[]){
            {"--against", "PATH", .repeats = true,
             .help = "also compare with a run folder, a download or a kernel; may be repeated"},
            {"--skeleton", "F", .repeats = true,
             .help = "also discount this code, which the course gave out; may be repeated"},
            ENCODING_FLAG,
            {"--top", "N", .help = "list at most N pairs; default: " G_STRINGIFY(TOP_DEFAULT)},
            {"--code", .help = "show the matching lines side by side"},
            {"--json", .help = "print JSON"},
            {0},
        },
    .examples = "gemm-grader similar run\n"
                "gemm-grader similar run --against last-year.zip --top 5 --code\n",
    .run = similar_run,
};

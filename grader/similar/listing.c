#include "grader/similar/listing.h"

#include "grader/similar/passages.h"
#include "harness/base/file.h"

#include <math.h>

#define NAME_SIZE 256
#define NUMBER_WIDTH 7
#define COLUMN_WIDTH 66
#define WORDS_AHEAD_MOST 5
#define PASSAGES_SUMMARISED 8

static const char *const origin_names[] = {
    [ORIGIN_CLASS] = "class", [ORIGIN_AGAINST] = "against", [ORIGIN_REFERENCE] = "reference", NULL};

/* One of a pair. */
struct party {
    char id[NAME_SIZE];
    char team[NAME_SIZE];
    enum origin origin;
    char from[PATH_SIZE];
    double share; /* of its own weight, that the other has too */
};

static const struct field party_fields[] = {
    {"id", FIELD_TEXT, MEMBER(struct party, id)},
    {"team", FIELD_TEXT, MEMBER(struct party, team)},
    {"origin", FIELD_CHOICE, MEMBER(struct party, origin), .choices = origin_names},
    {"from", FIELD_TEXT, MEMBER(struct party, from)},
    {"share", FIELD_NUMBER, MEMBER(struct party, share)},
    {0},
};

struct lines {
    char file[NAME_SIZE];
    int first, last;
};

static const struct field lines_fields[] = {
    {"file", FIELD_TEXT, MEMBER(struct lines, file)},
    {"first_line", FIELD_INT, MEMBER(struct lines, first)},
    {"last_line", FIELD_INT, MEMBER(struct lines, last)},
    {0},
};

static double thousandths(double fraction)
{
    return round(1000 * fraction) / 1000;
}

static void text_copy_safe(char *out, size_t size, const char *text)
{
    text_copy(out, size, text);
    text_make_safe_line(out);
}

static const struct code_document *document_of(const struct pair_listing *listing,
                                               const struct pair *pair, int side)
{
    return listing->index->documents->pdata[pair->documents[side]];
}

static struct party party_of(const struct pair_listing *listing, const struct pair *pair, int side)
{
    const struct code_document *document = document_of(listing, pair, side);
    double total = listing->index->totals[pair->documents[side]];
    struct party party = {.origin = document->origin, .share = thousandths(pair->shared / total)};
    text_copy_safe(party.id, sizeof party.id, document->id);
    text_copy_safe(party.team, sizeof party.team, document->team ? document->team : "");
    text_copy_safe(party.from, sizeof party.from, document->from ? document->from : "");
    return party;
}

static struct lines lines_of(const struct code_document *document, struct word_range range)
{
    const struct word *first = &document->words[range.first];
    struct lines lines = {.first = first->line, .last = document->words[range.last].line};
    text_copy_safe(lines.file, sizeof lines.file, document->source.files[first->file].name);
    return lines;
}

static size_t origin_count(const struct pair_listing *listing, enum origin origin)
{
    const GPtrArray *documents = listing->index->documents;
    size_t count = 0;
    for (guint i = 0; i < documents->len; i++)
        count += ((const struct code_document *)documents->pdata[i])->origin == origin;
    return count;
}

/* Writes the line of the range's first word, and takes that line's words off the range. Returns
 * the columns that it took. */
static int code_line_write(const struct code_document *document, struct word_range *range,
                           struct buffer *out)
{
    const struct word *word = &document->words[range->first];
    while (range->first <= range->last && document->words[range->first].line == word->line)
        range->first++;
    struct finding place;
    source_locate(&document->source.files[word->file], word->line, &place);
    text_make_safe_line(place.source);
    int width = NUMBER_WIDTH + 1;
    const char *end = place.source;
    for (; *end && width < COLUMN_WIDTH - 2; end = g_utf8_next_char(end))
        width += g_unichar_iswide(g_utf8_get_char(end)) ? 2 : 1;
    buffer_printf(out, "%*d %.*s", NUMBER_WIDTH, word->line, (int)(end - place.source),
                  place.source);
    return width;
}

/* A side that has run ahead waits for the other, since the two may break their lines differently.
 */
static void code_write(const struct code_document *a, const struct code_document *b,
                       struct passage passage, struct buffer *out)
{
    struct word_range *left = &passage.sides[0], *right = &passage.sides[1];
    double scale = (double)(left->last - left->first) / (double)(right->last - right->first);
    while (left->first <= left->last || right->first <= right->last) {
        double left_to_go = (double)(left->last + 1 - left->first);
        double right_to_go = (double)(right->last + 1 - right->first) * scale;
        int width = 0;
        if (left_to_go > 0 && left_to_go >= right_to_go - WORDS_AHEAD_MOST)
            width = code_line_write(a, left, out);
        if (right_to_go > 0 && right_to_go >= left_to_go - WORDS_AHEAD_MOST) {
            buffer_printf(out, "%*s", COLUMN_WIDTH - width, "");
            code_line_write(b, right, out);
        }
        buffer_add(out, "\n");
    }
}

static void passage_write(const struct pair_listing *listing, const struct pair *pair,
                          struct passage passage, struct buffer *out)
{
    const struct code_document *a = document_of(listing, pair, 0),
                               *b = document_of(listing, pair, 1);
    struct lines left = lines_of(a, passage.sides[0]), right = lines_of(b, passage.sides[1]);
    buffer_printf(out, "    %s:%d-%d = %s:%d-%d\n", left.file, left.first, left.last, right.file,
                  right.first, right.last);
    if (listing->show_code)
        code_write(a, b, passage, out);
}

static void party_write(const struct party *party, const char *after, struct buffer *out)
{
    buffer_printf(out, "%s%s", party->origin == ORIGIN_REFERENCE ? "the reference kernel " : "",
                  party->id);
    if (party->team[0])
        buffer_printf(out, " (team %s)", party->team);
    buffer_printf(out, "%s%s%s", party->from[0] ? " from " : "", party->from, after);
}

static void pair_write(const struct pair_listing *listing, const struct pair *pair,
                       struct buffer *out)
{
    struct party a = party_of(listing, pair, 0), b = party_of(listing, pair, 1);
    buffer_printf(out, "\n%.2f  ", pair->similarity);
    party_write(&a, " and ", out);
    party_write(&b, "\n", out);
    buffer_printf(out, "    shared: %.0f%% of the first, %.0f%% of the second\n", 100 * a.share,
                  100 * b.share);
    g_autoptr(GArray) passages = passages_find(listing->index, pair);
    guint shown = listing->show_code ? passages->len : MIN_OF(passages->len, PASSAGES_SUMMARISED);
    for (guint i = 0; i < shown; i++)
        passage_write(listing, pair, g_array_index(passages, struct passage, i), out);
    if (shown < passages->len)
        buffer_printf(out, "    and %u more; --code shows them all\n", passages->len - shown);
}

void listing_write(const struct pair_listing *listing, struct buffer *out)
{
    size_t class_size = origin_count(listing, ORIGIN_CLASS);
    size_t against = origin_count(listing, ORIGIN_AGAINST);
    buffer_printf(out, "Compared %zu submission%s with each other", class_size,
                  class_size == 1 ? "" : "s");
    if (against > 0)
        buffer_printf(out, ", with %zu from elsewhere", against);
    buffer_printf(out, " and with %zu reference kernels.\n",
                  origin_count(listing, ORIGIN_REFERENCE));
    if (listing->pairs->len == 0)
        buffer_printf(out, "No pair has a similarity of %.2f or more.\n", SIMILARITY_LEAST);
    else
        buffer_add(out, "Alike is not copied: read the code (--code) before you judge.\n");
    for (guint i = 0; i < listing->pairs->len; i++)
        pair_write(listing, &g_array_index(listing->pairs, struct pair, i), out);
}

/* Adds {"a": ..., "b": ...} to the list, and returns it. */
static cJSON *sides_add(cJSON *list, const struct field *fields, const void *a, const void *b)
{
    cJSON *json = cJSON_CreateObject();
    bool ok = cJSON_AddItemToArray(list, json) &&
              cJSON_AddItemToObjectCS(json, "a", fields_write(fields, a)) &&
              cJSON_AddItemToObjectCS(json, "b", fields_write(fields, b));
    return ok ? json : NULL;
}

static bool pair_add(const struct pair_listing *listing, const struct pair *pair, cJSON *list)
{
    struct party a = party_of(listing, pair, 0), b = party_of(listing, pair, 1);
    cJSON *json = sides_add(list, party_fields, &a, &b);
    if (!json || !cJSON_AddNumberToObject(json, "similarity", thousandths(pair->similarity)))
        return false;
    cJSON *matches = cJSON_AddArrayToObject(json, "matches");
    g_autoptr(GArray) passages = passages_find(listing->index, pair);
    for (guint i = 0; matches && i < passages->len; i++) {
        const struct word_range *sides = g_array_index(passages, struct passage, i).sides;
        struct lines left = lines_of(document_of(listing, pair, 0), sides[0]);
        struct lines right = lines_of(document_of(listing, pair, 1), sides[1]);
        if (!sides_add(matches, lines_fields, &left, &right))
            return false;
    }
    return matches != NULL;
}

cJSON *listing_to_json(const struct pair_listing *listing)
{
    cJSON *json = cJSON_CreateObject();
    bool ok =
        cJSON_AddStringToObject(json, "format", LISTING_FORMAT) &&
        cJSON_AddNumberToObject(json, "submissions", (double)origin_count(listing, ORIGIN_CLASS));
    cJSON *list = ok ? cJSON_AddArrayToObject(json, "pairs") : NULL;
    for (guint i = 0; ok && list && i < listing->pairs->len; i++)
        ok = pair_add(listing, &g_array_index(listing->pairs, struct pair, i), list);
    if (ok && list)
        return json;
    cJSON_Delete(json);
    return NULL;
}

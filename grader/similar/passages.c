#include "grader/similar/passages.h"

#define GAP_JOINED 16   /* words: about one statement */
#define WEIGHT_LISTED 3 /* a match that weighs less is chance */
#define STARTS_TRIED 64 /* for a phrase that an unrolled loop repeats many times */
#define PLACE_NONE SIZE_MAX

/* The second document, arranged for finding a phrase in it. */
struct target {
    const struct code_document *document;
    GHashTable *first_places; /* from a phrase to its first element in `document->phrases` */
    size_t *next_places;      /* for each place, the next with the same phrase */
    bool *taken;
};

struct match {
    size_t starts[2];
    size_t phrase_count;
};

static size_t target_first_place(const struct target *target, const uint64_t *phrase)
{
    const uint64_t *found = g_hash_table_lookup(target->first_places, phrase);
    return found ? (size_t)(found - target->document->phrases) : PLACE_NONE;
}

static struct target target_of(const struct code_document *document)
{
    struct target target = {document, g_hash_table_new(g_int64_hash, g_int64_equal),
                            g_new(size_t, document->word_count + 1),
                            g_new0(bool, document->word_count + 1)};
    for (size_t at = document->word_count; at-- > 0;) {
        target.next_places[at] = target_first_place(&target, &document->phrases[at]);
        g_hash_table_add(target.first_places, &document->phrases[at]);
    }
    return target;
}

static struct match match_longest(const struct code_document *source, size_t start,
                                  const struct target *target)
{
    struct match best = {{start, 0}, 0};
    const uint64_t *own = &source->phrases[start];
    size_t place = *own == PHRASE_NONE ? PLACE_NONE : target_first_place(target, own);
    for (int tried = 0; place != PLACE_NONE && tried < STARTS_TRIED;
         place = target->next_places[place]) {
        size_t count = 0;
        while (own[count] != PHRASE_NONE && !target->taken[place + count] &&
               own[count] == target->document->phrases[place + count])
            count++;
        if (count > best.phrase_count)
            best = (struct match){{start, place}, count};
        tried += count > 0;
    }
    return best;
}

static int matches_compare(const void *left, const void *right)
{
    const struct match *a = left, *b = right;
    return (a->starts[0] > b->starts[0]) - (a->starts[0] < b->starts[0]);
}

/* Long matches are placed first, so that a short one cannot take a piece out of them. */
static GArray *matches_find(const struct code_document *source, struct target *target)
{
    GArray *matches = g_array_new(false, false, sizeof(struct match));
    bool *taken = g_new0(bool, source->word_count + 1);
    for (size_t least = 256; least > 0; least /= 4) {
        for (size_t at = 0; at < source->word_count; at++) {
            struct match match = taken[at] ? (struct match){0} : match_longest(source, at, target);
            size_t count = 0;
            while (count < match.phrase_count && !taken[at + count])
                count++;
            if (count < least)
                continue;
            match.phrase_count = count;
            for (size_t i = 0; i < count; i++)
                taken[at + i] = target->taken[match.starts[1] + i] = true;
            g_array_append_val(matches, match);
        }
    }
    g_free(taken);
    g_array_sort(matches, matches_compare);
    return matches;
}

static bool passage_continues(const struct code_document *const documents[2],
                              const struct passage *passage, const struct match *match)
{
    for (int side = 0; side < 2; side++) {
        const struct word_range *range = &passage->sides[side];
        const struct word *words = documents[side]->words;
        size_t start = match->starts[side];
        if (start < range->first || start > range->last + GAP_JOINED ||
            words[start].part != words[range->last].part)
            return false;
    }
    return true;
}

static void passage_extend(struct passage *passage, const struct match *match)
{
    for (int side = 0; side < 2; side++)
        passage->sides[side].last =
            MAX_OF(passage->sides[side].last,
                   match->starts[side] + match->phrase_count + PHRASE_WORDS - 2);
}

GArray *passages_find(const struct phrase_index *index, const struct pair *pair)
{
    const struct code_document *const documents[2] = {index->documents->pdata[pair->documents[0]],
                                                      index->documents->pdata[pair->documents[1]]};
    struct target target = target_of(documents[1]);
    g_autoptr(GArray) matches = matches_find(documents[0], &target);
    g_hash_table_unref(target.first_places);
    g_free(target.next_places);
    g_free(target.taken);

    GArray *passages = g_array_new(false, false, sizeof(struct passage));
    const struct match *match = (const struct match *)(void *)matches->data;
    for (guint next = 0; next < matches->len;) {
        const size_t *starts = match[next].starts;
        struct passage passage = {{{starts[0], starts[0]}, {starts[1], starts[1]}}};
        double weight = 0;
        for (; next < matches->len && passage_continues(documents, &passage, &match[next]);
             next++) {
            passage_extend(&passage, &match[next]);
            for (size_t i = 0; i < match[next].phrase_count; i++)
                weight += phrase_index_weight(
                    index, documents[0]->phrases[match[next].starts[0] + i], pair->documents[0]);
        }
        if (weight >= WEIGHT_LISTED)
            g_array_append_val(passages, passage);
    }
    return passages;
}

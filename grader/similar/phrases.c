#include "grader/similar/phrases.h"

#include <math.h>
#include <stdlib.h>

/* In a class so small that this many are most of it, they may still be copies of each other. */
#define SHARERS_NEVER_COMMON 4

static int holdings_compare(const void *left, const void *right)
{
    const struct holding *a = left, *b = right;
    if (a->phrase != b->phrase)
        return a->phrase < b->phrase ? -1 : 1;
    return (a->document > b->document) - (a->document < b->document);
}

static void holdings_collect(struct phrase_index *index)
{
    const GPtrArray *documents = index->documents;
    size_t room = 1, count = 0;
    for (guint i = 0; i < documents->len; i++)
        room += ((const struct code_document *)documents->pdata[i])->word_count;
    struct holding *all = index->holdings = g_new(struct holding, room);
    for (guint i = 0; i < documents->len; i++) {
        const struct code_document *document = documents->pdata[i];
        for (size_t at = 0; at < document->word_count; at++)
            if (document->phrases[at] != PHRASE_NONE)
                all[count++] = (struct holding){document->phrases[at], i, 0};
    }
    qsort(all, count, sizeof *all, holdings_compare);
    for (size_t i = 0; i < count; i++)
        if (index->count == 0 || holdings_compare(&all[index->count - 1], &all[i]) != 0)
            all[index->count++] = all[i];
}

/* A phrase that only two have is the strongest evidence there is, and weighs 1. */
static double phrase_weight(size_t sharers, size_t class_size)
{
    if (sharers > MAX_OF(class_size / 2, SHARERS_NEVER_COMMON))
        return 0;
    double population = (double)MAX_OF(class_size, 4 * SHARERS_NEVER_COMMON);
    return log(population / (double)MAX_OF(sharers, 2)) / log(population / 2);
}

static enum origin origin_of(const struct phrase_index *index, size_t document)
{
    return ((const struct code_document *)index->documents->pdata[document])->origin;
}

static void holdings_weigh(struct phrase_index *index)
{
    size_t class_size = 0;
    for (size_t i = 0; i < index->documents->len; i++)
        class_size += origin_of(index, i) == ORIGIN_CLASS;
    struct holding *all = index->holdings;
    for (size_t first = 0, end = 0; first < index->count; first = end) {
        size_t holders[ORIGIN_COUNT] = {0};
        for (; end < index->count && all[end].phrase == all[first].phrase; end++)
            holders[origin_of(index, all[end].document)]++;
        double weight =
            holders[ORIGIN_SKELETON] ? 0 : phrase_weight(holders[ORIGIN_CLASS], class_size);
        for (size_t i = first; i < end; i++) {
            all[i].weight = (float)weight;
            index->totals[all[i].document] += all[i].weight;
            index->common_counts[all[i].document] += weight == 0 && !holders[ORIGIN_SKELETON];
        }
    }
}

void phrase_index_build(struct phrase_index *index, const GPtrArray *documents)
{
    *index = (struct phrase_index){documents, .totals = g_new0(double, documents->len + 1),
                                   .common_counts = g_new0(size_t, documents->len + 1)};
    holdings_collect(index);
    holdings_weigh(index);
}

void phrase_index_free(struct phrase_index *index)
{
    g_free(index->holdings);
    g_free(index->totals);
    g_free(index->common_counts);
}

double phrase_index_weight(const struct phrase_index *index, uint64_t phrase, size_t document)
{
    const struct holding key = {phrase, (uint32_t)document, 0};
    const struct holding *found =
        bsearch(&key, index->holdings, index->count, sizeof key, holdings_compare);
    return found ? found->weight : 0;
}

bool phrase_index_is_common(const struct phrase_index *index, size_t document)
{
    return (double)index->common_counts[document] > 9 * index->totals[document];
}

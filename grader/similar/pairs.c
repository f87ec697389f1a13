#include "grader/similar/pairs.h"

#include <string.h>

/* About two statements that are nobody else's: sharing no more than this proves little. */
#define WEIGHT_OF_DOUBT 25
#define GROUP_LISTED_WHOLE 4

/* For each document, the places in the index of its phrases that weigh anything. */
static GArray **places_by_document(const struct phrase_index *index)
{
    GArray **places = g_new0(GArray *, index->documents->len + 1);
    for (guint i = 0; i < index->documents->len; i++)
        places[i] = g_array_new(false, false, sizeof(size_t));
    for (size_t at = 0; at < index->count; at++)
        if (index->holdings[at].weight > 0)
            g_array_append_val(places[index->holdings[at].document], at);
    return places;
}

/* Adds up what one document shares with each later one. Only holders of its phrases are visited. */
static void shared_sum(const struct phrase_index *index, const GArray *places, double *shared)
{
    const struct holding *end = index->holdings + index->count;
    for (guint i = 0; i < places->len; i++) {
        const struct holding *own = &index->holdings[g_array_index(places, size_t, i)];
        for (const struct holding *next = own + 1; next < end && next->phrase == own->phrase;
             next++)
            shared[next->document] += own->weight;
    }
}

static void pairs_add(const struct phrase_index *index, guint first, const double *shared,
                      GArray *pairs)
{
    for (guint second = first + 1; second < index->documents->len; second++) {
        double smaller = MIN_OF(index->totals[first], index->totals[second]);
        struct pair pair = {{first, second},
                            (float)shared[second],
                            (float)(shared[second] / (smaller + WEIGHT_OF_DOUBT))};
        if (pair.similarity >= SIMILARITY_LEAST)
            g_array_append_val(pairs, pair);
    }
}

static GArray *pairs_of_class(const struct phrase_index *index)
{
    const GPtrArray *documents = index->documents;
    GArray *pairs = g_array_new(false, false, sizeof(struct pair));
    GArray **places = places_by_document(index);
    double *shared = g_new(double, documents->len + 1);
    for (guint i = 0; i < documents->len; i++) {
        if (((const struct code_document *)documents->pdata[i])->origin == ORIGIN_CLASS) {
            memset(shared, 0, documents->len * sizeof *shared);
            shared_sum(index, places[i], shared);
            pairs_add(index, i, shared, pairs);
        }
        g_array_unref(places[i]);
    }
    g_free(places);
    g_free(shared);
    return pairs;
}

static int pairs_compare(const void *left, const void *right)
{
    const struct pair *a = left, *b = right;
    return (a->similarity < b->similarity) - (a->similarity > b->similarity);
}

struct grouping {
    uint32_t leader; /* itself, if it leads its group */
    uint32_t size;   /* of the group that it leads */
};

static uint32_t leader_of(const struct grouping *groupings, uint32_t document)
{
    while (groupings[document].leader != document)
        document = groupings[document].leader;
    return document;
}

/* Joins the pair's groups, and says whether listing it tells the reader anything new. */
static bool groups_join(struct grouping *groupings, const struct pair *pair)
{
    uint32_t a = leader_of(groupings, pair->documents[0]),
             b = leader_of(groupings, pair->documents[1]);
    if (a == b)
        return groupings[a].size <= GROUP_LISTED_WHOLE;
    groupings[b].leader = a;
    groupings[a].size += groupings[b].size;
    return true;
}

GArray *pairs_find(const struct phrase_index *index, size_t most)
{
    GArray *pairs = pairs_of_class(index);
    g_array_sort(pairs, pairs_compare); /* stable, so equals stay in the documents' order */
    struct grouping *groupings = g_new0(struct grouping, index->documents->len + 1);
    for (guint i = 0; i < index->documents->len; i++)
        groupings[i] = (struct grouping){i, 1};
    guint kept = 0;
    for (guint i = 0; i < pairs->len && kept < most; i++) {
        struct pair pair = g_array_index(pairs, struct pair, i);
        if (groups_join(groupings, &pair))
            g_array_index(pairs, struct pair, kept++) = pair;
    }
    g_free(groupings);
    return g_array_set_size(pairs, kept);
}

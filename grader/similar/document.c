#include "grader/similar/document.h"

#include "harness/base/random.h"

static void document_free(void *pointer)
{
    struct code_document *document = pointer;
    source_free(&document->source);
    g_free(document->id);
    g_free(document->team);
    g_free(document->problem);
    g_free(document->words);
    g_free(document->phrases);
    g_free(document);
}

GPtrArray *documents_new(void)
{
    return g_ptr_array_new_with_free_func(document_free);
}

/* A chosen word counts as the place of its first use in the phrase. So `a = a + b` and `x = x + y`
 * are one phrase and `x = y + z` is another, however the rest of the file is named. */
static uint64_t phrase_hash(const struct word *words)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < PHRASE_WORDS; i++) {
        size_t first = 0;
        while (words[i].chosen && words[first].symbol != words[i].symbol)
            first++;
        hash = random_mix(hash + (words[i].chosen ? first + 1 : (uint64_t)words[i].symbol << 8));
    }
    return hash;
}

static void phrases_make(struct code_document *document)
{
    const struct word *words = document->words;
    document->phrases = g_new0(uint64_t, document->word_count + 1);
    for (size_t i = 0; i + PHRASE_WORDS <= document->word_count; i++)
        if (words[i].part == words[i + PHRASE_WORDS - 1].part)
            document->phrases[i] = phrase_hash(&words[i]);
}

bool documents_add(GPtrArray *documents, const char *id, enum origin origin, const char *path,
                   struct error *error)
{
    struct code_document *document = g_new0(struct code_document, 1);
    g_ptr_array_add(documents, document);
    GArray *words = g_array_new(false, false, sizeof(struct word));
    bool read = source_load(path, &document->source, error) &&
                reading_take(&document->source, words, error);
    document->id = g_strdup(id);
    document->origin = origin;
    document->problem = read ? NULL : g_strdup(error->message);
    document->word_count = words->len;
    document->words = (struct word *)(void *)g_array_free(words, false);
    phrases_make(document);
    return read || error->kind == ERROR_SUBMISSION;
}

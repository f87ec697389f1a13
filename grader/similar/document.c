#include "grader/similar/document.h"

#include "harness/base/random.h"

#define DECODED_LARGEST (16 * MIB)

static void document_free(void *pointer)
{
    struct document *document = pointer;
    for (size_t i = 0; i < document->file_count; i++) {
        g_free(document->files[i].name);
        g_strfreev(document->files[i].lines);
    }
    g_free(document->id);
    g_free(document->files);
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

static void phrases_make(struct document *document)
{
    const struct word *words = document->words;
    document->phrases = g_new0(uint64_t, document->word_count + 1);
    for (size_t i = 0; i + PHRASE_WORDS <= document->word_count; i++)
        if (words[i].file == words[i + PHRASE_WORDS - 1].file)
            document->phrases[i] = phrase_hash(&words[i]);
}

static bool file_add(struct document *document, const struct stored_file *file, GArray *words,
                     struct error *error)
{
    struct buffer text = buffer_with_cap(DECODED_LARGEST);
    bool ok = text_decode(file->data, file->size, &text, error);
    for (size_t i = 0; ok && i < text.length; i++)
        if (text.data[i] == '\0') /* the compiler reads on past one, so it must hide nothing */
            text.data[i] = ' ';
    ok = ok && words_append(words, buffer_text(&text), (uint16_t)document->file_count, error);
    document->files[document->file_count++] =
        (struct document_file){g_strdup(file->name), g_strsplit(buffer_text(&text), "\n", 0)};
    buffer_free(&text);
    return ok;
}

struct document *documents_add(GPtrArray *documents, const char *id, enum origin origin,
                               const GPtrArray *files, struct error *error)
{
    struct document *document = g_new(struct document, 1);
    *document = (struct document){g_strdup(id), origin,
                                  .files = g_new(struct document_file, files->len + 1)};
    GArray *words = g_array_new(false, false, sizeof(struct word));
    bool ok = true;
    for (guint i = 0; ok && i < files->len; i++)
        ok = file_add(document, files->pdata[i], words, error);
    document->word_count = words->len;
    document->words = (struct word *)(void *)g_array_free(words, false);
    phrases_make(document);
    if (ok)
        g_ptr_array_add(documents, document);
    else
        document_free(document);
    return ok ? document : NULL;
}

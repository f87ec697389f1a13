/* One body of code to compare: a submission, a reference kernel or the skeleton. */
#ifndef SIMILAR_DOCUMENT_H
#define SIMILAR_DOCUMENT_H

#include "grader/similar/words.h"
#include "grader/store/store.h"

/* Code is compared by phrases: every run of this many words. Shorter ones are shared by chance,
 * and longer ones are broken by moving a statement. */
#define PHRASE_WORDS 10
#define PHRASE_NONE 0

enum origin {
    ORIGIN_CLASS,
    ORIGIN_AGAINST, /* from outside, such as an earlier year */
    ORIGIN_REFERENCE,
    ORIGIN_SKELETON,
};

struct document_file {
    char *name;
    char **lines; /* ends with NULL */
};

struct document {
    char *id;
    enum origin origin;
    const char *from; /* the path that it was read from, if it is from outside; not owned */
    struct document_file *files;
    size_t file_count;
    struct word *words;
    uint64_t *phrases; /* a hash of the one that starts at each word, or PHRASE_NONE */
    size_t word_count;
};

/* An empty list of struct document, to free with g_ptr_array_unref. */
GPtrArray *documents_new(void);

/* Adds a document made of the struct stored_file in `files`. NULL on failure. */
struct document *documents_add(GPtrArray *documents, const char *id, enum origin origin,
                               const GPtrArray *files, struct error *error);

#endif

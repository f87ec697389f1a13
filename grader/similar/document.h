/* One body of code to compare: a submission, a reference kernel or the skeleton. */
#pragma once

#include "grader/similar/reading.h"

/* Code is compared by phrases: every run of this many words. Shorter ones are shared by chance,
 * and longer ones are broken by moving a statement. */
#define PHRASE_WORDS 10
#define PHRASE_NONE 0

enum origin {
    ORIGIN_CLASS,
    ORIGIN_AGAINST, /* from outside, such as an earlier year */
    ORIGIN_REFERENCE,
    ORIGIN_SKELETON,
    ORIGIN_COUNT,
};

struct code_document {
    char *id;
    char *team; /* NULL or "" if it is no team's */
    enum origin origin;
    const char *from; /* the path that it was read from, if it is from outside; not owned */
    char *problem;    /* why it could not be read as a kernel, or NULL */
    struct source source;
    struct word *words;
    uint64_t *phrases; /* a hash of the one that starts at each word, or PHRASE_NONE */
    size_t word_count;
};

/* An empty list of struct code_document, to free with g_ptr_array_unref. */
GPtrArray *documents_new(void);

/* Adds the kernel at `path`, a file or its folder. One that cannot be a kernel is no failure: it is
 * added with no words, and a `problem`. */
bool documents_add(GPtrArray *documents, const char *id, enum origin origin, const char *path,
                   struct error *error);

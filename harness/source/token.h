/* Splits OpenCL C into tokens, leaving out comments. It accepts any text. */
#pragma once

#include "harness/base/text.h"

#define TOKENS_MOST ((size_t)1 << 20)

enum token_kind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_SYMBOL
};

struct token {
    const char *text; /* not followed by a NUL */
    int length;
    int line;
    enum token_kind kind;
    bool opens_line; /* the first of its line, with continued lines counted as one */
};

/* Start one as {.next = text}. */
struct lexer {
    const char *next;
    int newlines;
    bool within_line;
};

struct token lexer_next(struct lexer *lexer);

/* A growing list. What does not fit, in memory or in TOKENS_MOST, is dropped. */
struct tokens {
    struct token *items;
    size_t count, allocated;
    bool out_of_memory;
};

void tokens_add(struct tokens *tokens, struct token token);
void tokens_add_text(struct tokens *tokens, const char *text);
void tokens_free(struct tokens *tokens);

/* A part of a list. Reading past its end gives TOKEN_END. */
struct span {
    const struct token *at, *end;
};

struct span span_of(const struct tokens *tokens);
const struct token *span_peek(struct span span, size_t ahead);
const struct token *span_take(struct span *span);

/* Takes the next token if it is `text`. */
bool span_accept(struct span *span, const char *text);

/* At an opening bracket: takes up to its partner, and returns what lies between. */
struct span span_take_group(struct span *span);

/* Takes up to the first `stop` outside brackets, that too, and returns what came before it. */
struct span span_take_until(struct span *span, const char *stop);

/* Takes what is left of the current line. */
struct span span_take_line(struct span *span);

/* The first token that is one of the space-separated `words`, or NULL. */
const struct token *span_find(struct span span, const char *words);

struct spelling {
    char text[128];
};
struct spelling token_spelled(const struct token *token);

bool token_is(const struct token *token, const char *text);
bool token_among(const struct token *token, const char *words);
bool token_equal(const struct token *a, const struct token *b);

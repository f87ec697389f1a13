#include "harness/source/token.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_name_part(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

/* The length of a backslash and the line end that it hides, or 0. */
static size_t splice_length(const char *text)
{
    if (*text != '\\')
        return 0;
    size_t blanks = strspn(text + 1, " \t");
    return text[1 + blanks] == '\n' ? blanks + 2 : 0;
}

static size_t comment_length(const char *text)
{
    if (text_starts_with(text, "/*")) {
        const char *end = text + 2;
        while (*end && !(end[0] == '*' && end[1] == '/'))
            end++;
        return (size_t)(end - text) + (*end ? 2 : 0);
    }
    if (!text_starts_with(text, "//"))
        return 0;
    size_t length = 2;
    while (text[length] && text[length] != '\n')
        length += MAX_OF(splice_length(text + length), 1);
    return length;
}

static void gaps_skip(struct lexer *lexer)
{
    for (;;) {
        const char *next = lexer->next;
        size_t length = isspace((unsigned char)*next) ? 1 : splice_length(next);
        if (length == 0 && *next == '/')
            length = comment_length(next);
        if (length == 0)
            return;
        if (*next == '\n')
            lexer->within_line = false;
        for (size_t i = 0; i < length; i++)
            lexer->newlines += next[i] == '\n';
        lexer->next += length;
    }
}

static size_t number_length(const char *text)
{
    size_t length = 1;
    while (is_name_part(text[length]) || text[length] == '.' ||
           (text[length] == '\'' && is_name_part(text[length + 1])) || /* as in C++'s 1'000 */
           ((text[length] == '+' || text[length] == '-') && strchr("eEpP", text[length - 1])))
        length++;
    return length;
}

static size_t string_length(const char *text)
{
    size_t length = 1;
    while (text[length] && text[length] != '\n' && text[length] != text[0])
        length += text[length] == '\\' && text[length + 1] && text[length + 1] != '\n' ? 2 : 1;
    return length + (text[length] == text[0]);
}

static size_t symbol_length(const char *text)
{
    if (text[1] == text[0] && strchr("+-<>&|#=", text[0]))
        return strchr("<>", text[0]) && text[2] == '=' ? 3 : 2;
    return text[1] == '=' && strchr("+-*/%<>&|^!", text[0]) ? 2 : 1;
}

struct token lexer_next(struct lexer *lexer)
{
    gaps_skip(lexer);
    const char *text = lexer->next;
    struct token token = {text, 0, lexer->newlines + 1, TOKEN_END, !lexer->within_line};
    size_t length = 0;
    if (isdigit((unsigned char)text[text[0] == '.'])) {
        token.kind = TOKEN_NUMBER;
        length = number_length(text);
    } else if (is_name_part(*text)) {
        token.kind = TOKEN_NAME;
        while (is_name_part(text[length]))
            length++;
    } else if (*text == '"' || *text == '\'') {
        token.kind = TOKEN_STRING;
        length = string_length(text);
    } else if (*text) {
        token.kind = TOKEN_SYMBOL;
        length = symbol_length(text);
    }
    token.length = (int)length;
    lexer->next += length;
    lexer->within_line = true;
    return token;
}

void tokens_add(struct tokens *tokens, struct token token)
{
    if (tokens->count == TOKENS_MOST)
        return;
    if (tokens->count == tokens->allocated) {
        size_t allocated = MAX_OF(2 * tokens->allocated, 32);
        struct token *items = realloc(tokens->items, allocated * sizeof *items);
        if (!items) {
            tokens->out_of_memory = true;
            return;
        }
        tokens->items = items;
        tokens->allocated = allocated;
    }
    tokens->items[tokens->count++] = token;
}

void tokens_add_text(struct tokens *tokens, const char *text)
{
    struct lexer lexer = {.next = text};
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        tokens_add(tokens, token);
}

void tokens_free(struct tokens *tokens)
{
    free(tokens->items);
    *tokens = (struct tokens){0};
}

struct span span_of(const struct tokens *tokens)
{
    return (struct span){tokens->items, tokens->items ? tokens->items + tokens->count : NULL};
}

const struct token *span_peek(struct span span, size_t ahead)
{
    static const struct token end = {"", 0, 0, TOKEN_END, true};
    return span.at && ahead < (size_t)(span.end - span.at) ? span.at + ahead : &end;
}

const struct token *span_take(struct span *span)
{
    const struct token *token = span_peek(*span, 0);
    if (token->kind != TOKEN_END)
        span->at++;
    return token;
}

bool span_accept(struct span *span, const char *text)
{
    return token_is(span_peek(*span, 0), text) && span_take(span);
}

static int bracket_step(const struct token *token)
{
    char c = token->text[0];
    return (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
}

struct span span_take_group(struct span *span)
{
    span_take(span);
    struct span inside = *span;
    for (int depth = 1; span->at != span->end;) {
        depth += bracket_step(span_take(span));
        if (depth == 0) {
            inside.end = span->at - 1;
            break;
        }
    }
    return inside;
}

struct span span_take_until(struct span *span, const char *stop)
{
    struct span before = *span;
    for (int depth = 0; span->at != span->end;) {
        const struct token *token = span_take(span);
        if (depth <= 0 && token_is(token, stop)) {
            before.end = token;
            break;
        }
        depth += bracket_step(token);
    }
    return before;
}

struct span span_take_line(struct span *span)
{
    const struct token *start = span->at;
    while (!span_peek(*span, 0)->opens_line)
        span_take(span);
    return (struct span){start, span->at};
}

const struct token *span_find(struct span span, const char *words)
{
    while (span.at != span.end) {
        const struct token *token = span_take(&span);
        if (token_among(token, words))
            return token;
    }
    return NULL;
}

struct spelling token_spelled(const struct token *token)
{
    struct spelling spelling;
    text_format(spelling.text, sizeof spelling.text, "%.*s", token->length, token->text);
    return spelling;
}

bool token_is(const struct token *token, const char *text)
{
    size_t length = (size_t)token->length;
    return *token->text == *text && strncmp(token->text, text, length) == 0 && !text[length];
}

bool token_among(const struct token *token, const char *words)
{
    while (*words) {
        size_t length = 0;
        while (words[length] && words[length] != ' ')
            length++;
        if (length == (size_t)token->length && memcmp(words, token->text, length) == 0)
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

bool token_equal(const struct token *a, const struct token *b)
{
    return a->length == b->length && *a->text == *b->text &&
           memcmp(a->text, b->text, (size_t)a->length) == 0;
}

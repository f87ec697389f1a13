#include "harness/source/macro.h"

#include <string.h>

#define EXPANSION_DEEPEST 64
#define QUOTED_TOKENS_MOST 16
#define WORK_MOST TOKENS_MOST

struct macro *macros_find(struct macros *macros, const struct token *name)
{
    for (size_t i = 0; name->kind == TOKEN_NAME && i < macros->count; i++)
        if (token_equal(macros->items[i].name, name))
            return &macros->items[i];
    return NULL;
}

void macros_undefine(struct macros *macros, const struct token *name)
{
    struct macro *macro = macros_find(macros, name);
    if (macro)
        *macro = macros->items[--macros->count];
}

void macros_define(struct macros *macros, struct span definition)
{
    struct macro macro = {.name = span_take(&definition)};
    macros_undefine(macros, macro.name);
    if (macro.name->kind != TOKEN_NAME || macros->count == MACROS_MOST)
        return;
    macro.takes_arguments = macro.name->text[macro.name->length] == '(';
    if (macro.takes_arguments)
        macro.parameters = span_take_group(&definition);
    macro.body = definition;
    macros->items[macros->count++] = macro;
}

/* The argument that `token` stands for; false if it is no parameter. */
static bool argument_find(struct macros *macros, const struct macro *macro,
                          const struct token *token, struct span *arguments)
{
    struct span parameters = macro->parameters, rest = *arguments;
    while (token->kind == TOKEN_NAME && parameters.at != parameters.end) {
        struct span parameter = span_take_until(&parameters, ",");
        struct span argument = span_take_until(&rest, ",");
        macros->work += 1 + (size_t)(argument.end - argument.at);
        if (token_equal(span_peek(parameter, 0), token)) {
            *arguments = argument;
            return true;
        }
    }
    return false;
}

static void token_paste(struct macros *macros, struct token *left, const struct token *right)
{
    size_t length = (size_t)left->length + (size_t)right->length;
    if (macros->pasted_length + length >= sizeof macros->pasted)
        return;
    char *text = macros->pasted + macros->pasted_length;
    memcpy(text, left->text, (size_t)left->length);
    memcpy(text + left->length, right->text, (size_t)right->length);
    macros->pasted_length += length + 1;
    left->text = text;
    left->length = (int)length;
}

/* What # makes of an argument, without the spaces that only a message would need. */
static struct token argument_quoted(struct macros *macros, struct span argument)
{
    static const struct token quote = {.text = "\"", .length = 1, .kind = TOKEN_STRING};
    struct token quoted = quote;
    for (int i = 0; argument.at != argument.end && i < QUOTED_TOKENS_MOST; i++)
        token_paste(macros, &quoted, span_take(&argument));
    token_paste(macros, &quoted, &quote);
    return quoted;
}

static void body_substitute(struct macros *macros, const struct macro *macro, struct span arguments,
                            struct tokens *out)
{
    for (struct span body = macro->body; body.at != body.end && macros->work++ < WORK_MOST;) {
        bool joins = span_accept(&body, "##");
        struct span piece = arguments;
        if (span_accept(&body, "#") && argument_find(macros, macro, span_peek(body, 0), &piece)) {
            span_take(&body);
            tokens_add(out, argument_quoted(macros, piece));
            continue;
        }
        const struct token *start = body.at;
        if (!argument_find(macros, macro, span_take(&body), &piece)) {
            piece = (struct span){start, body.at};
        } else if (!joins && !token_is(span_peek(body, 0), "##")) {
            macros_expand(macros, piece, out);
            continue;
        }
        if (joins && out->count > 0)
            token_paste(macros, &out->items[out->count - 1], span_take(&piece));
        while (piece.at != piece.end)
            tokens_add(out, *span_take(&piece));
    }
}

static void macro_expand(struct macros *macros, struct macro *macro, struct span arguments,
                         struct tokens *out)
{
    struct tokens replacement = {0};
    macros->depth++;
    body_substitute(macros, macro, arguments, &replacement);
    macro->expanding = true;
    macros_expand(macros, span_of(&replacement), out);
    macro->expanding = false;
    macros->depth--;
    out->out_of_memory |= replacement.out_of_memory;
    tokens_free(&replacement);
}

void macros_expand(struct macros *macros, struct span text, struct tokens *out)
{
    while (text.at != text.end && macros->work++ < WORK_MOST) {
        const struct token *token = span_take(&text);
        struct macro *macro = macros_find(macros, token);
        if (!macro || macro->expanding || macros->depth == EXPANSION_DEEPEST ||
            (macro->takes_arguments && !token_is(span_peek(text, 0), "("))) {
            tokens_add(out, *token);
            continue;
        }
        struct span arguments = {text.at, text.at};
        if (macro->takes_arguments)
            arguments = span_take_group(&text);
        macro_expand(macros, macro, arguments, out);
    }
}

#include "harness/inspect/rewrite.h"

#include <stdlib.h>

#define EDITS_MOST 1024
#define GUESSES_NAMED_MOST 32
#define EXCHANGES                                                           \
    "atomic_cmpxchg atom_cmpxchg atomic_compare_exchange_strong "           \
    "atomic_compare_exchange_weak atomic_compare_exchange_strong_explicit " \
    "atomic_compare_exchange_weak_explicit"

struct text_edit {
    const char *at; /* in the unit's text */
    int removed;
    size_t order;
    char inserted[200];
};

struct text_edits {
    struct text_edit items[EDITS_MOST];
    size_t count;
};

static void edit_add(struct text_edits *edits, const char *at, int removed, const char *inserted)
{
    if (edits->count == EDITS_MOST)
        return;
    struct text_edit *edit = &edits->items[edits->count];
    *edit = (struct text_edit){.at = at, .removed = removed, .order = edits->count++};
    text_copy(edit->inserted, sizeof edit->inserted, inserted);
}

static const char *token_end(const struct token *token)
{
    return token->text + token->length;
}

/* Takes up to the next "name = value" or "name.member = value". The target is a variable, and not
 * a cell of memory. */
static const struct token *assignment_take(struct span *rest, struct span *value)
{
    for (const struct token *before = span_peek(*rest, 0); rest->at != rest->end;) {
        const struct token *name = span_take(rest);
        bool is_variable = name->kind == TOKEN_NAME && !token_among(before, "* . >");
        before = name;
        *value = *rest;
        if (span_accept(value, "."))
            span_take(value);
        if (!is_variable || !span_accept(value, "="))
            continue;
        struct span after = *value;
        while (after.at != after.end && !token_among(after.at, "; , ) }"))
            (void)(token_among(after.at, "( [ {") ? span_take_group(&after).at : span_take(&after));
        value->end = after.at;
        return name;
    }
    return NULL;
}

/* Strips as_uint( ) and the like from round a value. */
static struct span value_unwrap(struct span value)
{
    while (text_starts_with(span_peek(value, 0)->text, "as_")) {
        struct span rest = {value.at + 1, value.end}, inside = span_take_group(&rest);
        if (rest.at != rest.end)
            break;
        value = inside;
    }
    return value;
}

/* Whether the value is "*p", "*(…)", "p[i]…" or a variable whose address `text` takes, and nothing
 * more. */
static bool is_one_read(struct span value, struct span text)
{
    for (; value.end - value.at == 1 && text.at != text.end; span_take(&text))
        if (token_is(text.at, "&") && token_equal(span_peek(text, 1), value.at))
            return value.at->kind == TOKEN_NAME;
    bool reads = span_accept(&value, "*");
    while (reads && token_is(span_peek(value, 0), "("))
        span_take_group(&value);
    span_accept(&value, "&");
    if (span_peek(value, 0)->kind == TOKEN_NAME)
        span_take(&value);
    for (; token_is(span_peek(value, 0), "["); reads = true)
        span_take_group(&value);
    return reads && value.at == value.end;
}

/* Adds the variable if the value is "x", "&x" or "x.member". */
static void guess_name(struct tokens *guesses, struct span value)
{
    value = value_unwrap(value);
    span_accept(&value, "&");
    const struct token *name = span_take(&value);
    if (name->kind == TOKEN_NAME && (value.at == value.end || token_is(value.at, ".")) &&
        guesses->count < GUESSES_NAMED_MOST &&
        !span_find(span_of(guesses), token_spelled(name).text))
        tokens_add(guesses, *name);
}

/* A float is added atomically by reading it plainly, and then offering what was read to a
 * compare-and-exchange until that agrees. The read is only a guess, and cannot race. Oclgrind keeps
 * just the first read of an address, so to excuse this one in its log would hide a later read that
 * does race. It is made atomic instead. `text` is one function, or what lies between two. */
static bool guesses_make_atomic(struct span text, struct text_edits *edits)
{
    struct tokens guesses = {0};
    for (struct span rest = text; rest.at != rest.end;)
        if (token_among(span_take(&rest), EXCHANGES)) {
            struct span arguments = span_take_group(&rest);
            span_take_until(&arguments, ",");
            guess_name(&guesses, span_take_until(&arguments, ","));
        }
    for (size_t i = 0; i < guesses.count; i++) {
        struct span rest = text, value;
        for (const struct token *target; (target = assignment_take(&rest, &value));) {
            if (!token_equal(target, &guesses.items[i]))
                continue;
            guess_name(&guesses, value);
            value = value_unwrap(value);
            if (is_one_read(value, text) && edits->count + 2 <= EDITS_MOST) {
                edit_add(edits, value.at->text, 0, "gemmgrade_load(&");
                edit_add(edits, token_end(value.end - 1), 0, ")");
            }
        }
    }
    bool ok = !guesses.out_of_memory;
    tokens_free(&guesses);
    return ok;
}

/* NVIDIA accepts a __local array in a kernel's inner block, and Oclgrind does not. The declaration
 * is copied to the top of the kernel, and its names gain a suffix to the end of that block. */
static void local_hoist(struct span declaration, struct span block, const struct token *top,
                        struct text_edits *edits)
{
    char suffix[32], copy[sizeof edits->items[0].inserted] = "";
    text_format(suffix, sizeof suffix, "_gemmgrade%td", declaration.at - top);
    for (const struct token *token = declaration.at; token != declaration.end; token++) {
        bool is_declared = token->kind == TOKEN_NAME && token_among(token + 1, "[ , ;");
        text_join(copy, sizeof copy, " ", token_spelled(token).text);
        text_join(copy, sizeof copy, "", is_declared ? suffix : "");
        edit_add(edits, token->text, token->length, "");
        for (const struct token *use = block.at; is_declared && use != block.end; use++)
            if (token_equal(use, token) && !token_is(use - 1, "."))
                edit_add(edits, token_end(use), 0, suffix);
    }
    edit_add(edits, token_end(top), 0, copy);
}

static void locals_hoist(struct span body, struct text_edits *edits)
{
    const struct token *top = body.at - 1;
    for (int depth = 0; body.at != body.end && edits->count < EDITS_MOST;) {
        struct span block = body;
        const struct token *word = span_take(&body);
        depth += token_is(word, "{") - token_is(word, "}");
        if (depth == 0 || !token_among(word, "__local local") || !token_among(word - 1, "; { }"))
            continue;
        struct span declaration = span_take_until(&block, ";");
        const struct token *mark = span_find(declaration, "* [ =");
        if (mark && !token_is(mark, "["))
            continue; /* it is a pointer */
        declaration.end = block.at;
        local_hoist(declaration, span_take_until(&block, "}"), top, edits);
    }
}

/* The written text has both sides of each #if, so its braces may not pair up. It is changed only
 * if the live text needs that. */
static bool has_inner_locals(const struct code *code, struct text_edits *edits)
{
    struct function function;
    for (struct span rest = span_of(&code->tokens); function_take(&rest, &function);)
        if (function.is_kernel)
            locals_hoist(function.body, edits);
    bool any = edits->count > 0;
    edits->count = 0;
    return any;
}

static bool edits_find(struct span text, bool hoists, struct text_edits *edits)
{
    bool ok = true;
    struct function function;
    const struct token *start = text.at;
    for (; ok && function_take(&text, &function); start = text.at) {
        ok = guesses_make_atomic((struct span){start, function.body.at}, edits) &&
             guesses_make_atomic(function.body, edits);
        if (hoists && function.is_kernel)
            locals_hoist(function.body, edits);
    }
    return ok;
}

static int edits_compare(const void *left, const void *right)
{
    const struct text_edit *a = left, *b = right;
    return a->at != b->at ? (a->at < b->at ? -1 : 1) : a->order < b->order ? -1 : 1;
}

bool unit_rewrite(struct unit *unit, const struct code *code, struct error *error)
{
    struct text_edits *edits = calloc(1, sizeof *edits);
    if (!edits)
        return error_memory(error);
    const char *rest = buffer_text(&unit->text);
    struct tokens tokens = {0};
    struct lexer lexer = {.next = rest};
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        if (unit_section_at(unit, token.line)->file)
            tokens_add(&tokens, token);
    bool ok = (!tokens.out_of_memory &&
               edits_find(span_of(&tokens), has_inner_locals(code, edits), edits)) ||
              error_memory(error);
    qsort(edits->items, edits->count, sizeof edits->items[0], edits_compare);
    struct buffer text = buffer_with_cap(unit->text.cap);
    for (const struct text_edit *edit = edits->items; edit < edits->items + edits->count; edit++) {
        if (edit->at < rest)
            continue;
        buffer_append(&text, rest, (size_t)(edit->at - rest));
        buffer_add(&text, edit->inserted);
        rest = edit->at + edit->removed;
    }
    buffer_add(&text, rest);
    tokens_free(&tokens);
    free(edits);
    buffer_free(&unit->text);
    unit->text = text;
    return ok && (!text.out_of_memory || error_memory(error));
}

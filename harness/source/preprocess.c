#include "harness/source/preprocess.h"

#include "harness/source/expression.h"

/* Where the reading stands among #if branches. */
struct branches {
    int depth;
    int dead_from; /* the depth at which the text went dead; 0 while it is live */
    bool taken;    /* a branch at that depth has already been read */
};

static bool name_is_zero(struct evaluator *evaluator, struct value *value)
{
    struct preprocessor *state = evaluator->context;
    if (span_peek(evaluator->rest, 0)->kind != TOKEN_NAME)
        return false;
    tokens_add(state->undefined, *span_take(&evaluator->rest));
    *value = value_known(0);
    return true;
}

static struct token defined_take(struct preprocessor *state, struct span *line)
{
    struct span operand = *line;
    if (token_is(span_peek(*line, 0), "("))
        operand = span_take_group(line);
    else
        span_take(line);
    bool defined = macros_find(state->macros, span_peek(operand, 0));
    return (struct token){.text = defined ? "1" : "0", .length = 1, .kind = TOKEN_NUMBER};
}

static bool expression_holds(struct preprocessor *state, struct span line)
{
    struct tokens plain = {0}, expanded = {0};
    int number = span_peek(line, 0)->line;
    while (line.at != line.end) {
        const struct token *token = span_take(&line);
        tokens_add(&plain, token_is(token, "defined") ? defined_take(state, &line) : *token);
    }
    macros_expand(state->macros, span_of(&plain), &expanded);
    for (size_t i = 0; i < expanded.count; i++)
        expanded.items[i].line = number;
    struct evaluator evaluator = {span_of(&expanded), name_is_zero, state, 0};
    struct value value = expression_take(&evaluator);
    state->out->out_of_memory |= plain.out_of_memory || expanded.out_of_memory;
    tokens_free(&plain);
    tokens_free(&expanded);
    return value.known && value.number != 0;
}

static bool condition_holds(struct preprocessor *state, const struct token *directive,
                            struct span line)
{
    if (token_among(directive, "if elif"))
        return expression_holds(state, line);
    if (token_is(directive, "else"))
        return true;
    bool defined = macros_find(state->macros, span_peek(line, 0));
    if (token_is(directive, "ifndef"))
        return !defined;
    if (!defined)
        tokens_add(state->undefined, *span_peek(line, 0));
    return defined;
}

static void directive_obey(struct preprocessor *state, struct span line, struct branches *branches)
{
    const struct token *directive = span_take(&line);
    bool live = branches->dead_from == 0;
    if (token_among(directive, "if ifdef ifndef")) {
        branches->depth++;
        if (live && !condition_holds(state, directive, line))
            *branches = (struct branches){branches->depth, branches->depth, false};
    } else if (token_among(directive, "elif else")) {
        if (live)
            *branches = (struct branches){branches->depth, branches->depth, true};
        else if (branches->dead_from == branches->depth && !branches->taken &&
                 condition_holds(state, directive, line))
            branches->dead_from = 0;
    } else if (token_is(directive, "endif") && branches->depth > 0) {
        if (branches->dead_from == branches->depth--)
            branches->dead_from = 0;
    } else if (live && token_is(directive, "define")) {
        macros_define(state->macros, line);
    } else if (live && token_is(directive, "undef")) {
        macros_undefine(state->macros, span_peek(line, 0));
    }
}

static bool opens_directive(const struct token *token)
{
    return token->opens_line && token_is(token, "#");
}

bool directive_take(struct span *rest, struct span *directive)
{
    while (rest->at != rest->end && !opens_directive(rest->at))
        span_take(rest);
    bool found = span_accept(rest, "#");
    *directive = span_take_line(rest);
    return found;
}

void preprocess(struct preprocessor *preprocessor, struct span text)
{
    struct branches branches = {0};
    while (text.at != text.end) {
        struct span before = text, directive;
        bool found = directive_take(&text, &directive);
        before.end = found ? directive.at - 1 : text.end;
        if (branches.dead_from == 0)
            macros_expand(preprocessor->macros, before, preprocessor->out);
        directive_obey(preprocessor, directive, &branches);
    }
}

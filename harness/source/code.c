#include "harness/source/code.h"

#include "harness/source/expression.h"

#include <stdlib.h>

/* Where the reading stands among #if branches. */
struct branches {
    int depth;
    int dead_from; /* the depth at which the text went dead; 0 while it is live */
    bool taken;    /* a branch at that depth has already been read */
};

static bool name_is_zero(struct evaluator *evaluator, struct value *value)
{
    struct code *code = evaluator->context;
    if (span_peek(evaluator->rest, 0)->kind != TOKEN_NAME)
        return false;
    tokens_add(&code->undefined, *span_take(&evaluator->rest));
    *value = value_known(0);
    return true;
}

static struct token defined_take(struct code *code, struct span *line)
{
    struct span operand = *line;
    if (token_is(span_peek(*line, 0), "("))
        operand = span_take_group(line);
    else
        span_take(line);
    bool defined = macros_find(&code->macros, span_peek(operand, 0));
    return (struct token){.text = defined ? "1" : "0", .length = 1, .kind = TOKEN_NUMBER};
}

static bool expression_holds(struct code *code, struct span line)
{
    struct tokens plain = {0}, expanded = {0};
    int number = span_peek(line, 0)->line;
    while (line.at != line.end) {
        const struct token *token = span_take(&line);
        tokens_add(&plain, token_is(token, "defined") ? defined_take(code, &line) : *token);
    }
    macros_expand(&code->macros, span_of(&plain), &expanded);
    for (size_t i = 0; i < expanded.count; i++)
        expanded.items[i].line = number;
    struct evaluator evaluator = {span_of(&expanded), name_is_zero, code, 0};
    struct value value = expression_take(&evaluator);
    code->tokens.out_of_memory |= plain.out_of_memory || expanded.out_of_memory;
    tokens_free(&plain);
    tokens_free(&expanded);
    return value.known && value.number != 0;
}

static bool condition_holds(struct code *code, const struct token *directive, struct span line)
{
    if (token_among(directive, "if elif"))
        return expression_holds(code, line);
    if (token_is(directive, "else"))
        return true;
    bool defined = macros_find(&code->macros, span_peek(line, 0));
    if (token_is(directive, "ifndef"))
        return !defined;
    if (!defined)
        tokens_add(&code->undefined, *span_peek(line, 0));
    return defined;
}

static void directive_obey(struct code *code, struct span line, struct branches *branches)
{
    const struct token *directive = span_take(&line);
    bool live = branches->dead_from == 0;
    if (token_among(directive, "if ifdef ifndef")) {
        branches->depth++;
        if (live && !condition_holds(code, directive, line))
            *branches = (struct branches){branches->depth, branches->depth, false};
    } else if (token_among(directive, "elif else")) {
        if (live)
            *branches = (struct branches){branches->depth, branches->depth, true};
        else if (branches->dead_from == branches->depth && !branches->taken &&
                 condition_holds(code, directive, line))
            branches->dead_from = 0;
    } else if (token_is(directive, "endif") && branches->depth > 0) {
        if (branches->dead_from == branches->depth--)
            branches->dead_from = 0;
    } else if (live && token_is(directive, "define")) {
        macros_define(&code->macros, line);
    } else if (live && token_is(directive, "undef")) {
        macros_undefine(&code->macros, span_peek(line, 0));
    }
}

static bool opens_directive(const struct token *token)
{
    return token->opens_line && token_is(token, "#");
}

static void code_preprocess(struct code *code)
{
    struct branches branches = {0};
    struct span rest = span_of(&code->written);
    while (rest.at != rest.end) {
        struct span text = rest;
        if (opens_directive(span_take(&rest))) {
            directive_obey(code, span_take_line(&rest), &branches);
            continue;
        }
        while (rest.at != rest.end && !opens_directive(span_peek(rest, 0)))
            span_take(&rest);
        text.end = rest.at;
        if (branches.dead_from == 0)
            macros_expand(&code->macros, text, &code->tokens);
    }
}

static void typedefs_read(struct code *code)
{
    struct span rest = span_of(&code->tokens);
    while (rest.at != rest.end && code->typedef_count < COUNT_OF(code->typedefs)) {
        if (!token_is(span_take(&rest), "typedef"))
            continue;
        struct span words = span_take_until(&rest, ";");
        if (words.end - words.at < 2)
            continue;
        code->typedefs[code->typedef_count].meaning = code_resolve_type(code, words.end - 2);
        code->typedefs[code->typedef_count++].name = words.end - 1;
    }
}

struct code *code_read(const struct source *source, struct shape shape, struct error *error)
{
    struct code *code = calloc(1, sizeof *code);
    bool ok = code ? unit_assemble(source, shape, UNIT_FOR_DEVICE, (struct unit_frame){0},
                                   &code->unit, error)
                   : error_memory(error);
    if (ok) {
        tokens_add_text(&code->written, buffer_text(&code->unit.text));
        code_preprocess(code);
        typedefs_read(code);
        if (code->written.out_of_memory || code->tokens.out_of_memory ||
            code->undefined.out_of_memory)
            ok = error_memory(error);
    }
    if (ok)
        return code;
    code_free(code);
    return NULL;
}

void code_free(struct code *code)
{
    if (!code)
        return;
    tokens_free(&code->written);
    tokens_free(&code->tokens);
    tokens_free(&code->undefined);
    unit_free(&code->unit);
    free(code);
}

bool function_take(struct span *rest, struct function *function)
{
    *function = (struct function){0};
    while (rest->at != rest->end) {
        if (token_is(span_peek(*rest, 0), "{")) {
            function->body = span_take_group(rest);
            if (function->name)
                return true;
            continue;
        }
        const struct token *token = span_take(rest);
        if (token_among(token, "; =")) {
            *function = (struct function){0};
        } else if (token_among(token, "__kernel kernel")) {
            function->is_kernel = true;
        } else if (token_is(span_peek(*rest, 0), "(")) {
            struct span inside = span_take_group(rest);
            if (!token_is(token, "__attribute__")) {
                function->name = token;
                function->parameters = inside;
            }
        }
    }
    return false;
}

bool code_find_kernel(const struct code *code, const char *name, struct function *kernel)
{
    for (struct span rest = span_of(&code->tokens); function_take(&rest, kernel);)
        if (token_is(kernel->name, name))
            return true;
    return false;
}

const struct token *code_definition(struct code *code, const char *macro)
{
    struct token name = lexer_next(&(struct lexer){.next = macro});
    const struct macro *found = macros_find(&code->macros, &name);
    return found ? found->name : NULL;
}

const struct token *code_resolve_type(const struct code *code, const struct token *name)
{
    for (size_t i = 0; i < code->typedef_count; i++)
        if (token_equal(code->typedefs[i].name, name))
            return code->typedefs[i].meaning;
    return name;
}

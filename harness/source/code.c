#include "harness/source/code.h"

#include "harness/source/preprocess.h"

#include <stdlib.h>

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
    struct unit_frame frame = {.prelude = buffer_text(&source->device_macros)};
    bool ok = code ? unit_assemble(source, shape, UNIT_FOR_DEVICE, frame, &code->unit, error)
                   : error_memory(error);
    if (ok) {
        tokens_add_text(&code->written, buffer_text(&code->unit.text));
        preprocess(&(struct preprocessor){&code->macros, &code->tokens, &code->undefined},
                   span_of(&code->written));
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

const struct token *call_find(struct span body, const struct token *name)
{
    while (body.at != body.end) {
        const struct token *token = span_take(&body);
        if (token_equal(token, name) && token_is(span_peek(body, 0), "("))
            return token;
    }
    return NULL;
}

const struct token *code_assembly(const struct code *code)
{
    return span_find(span_of(&code->tokens), "asm __asm __asm__");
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

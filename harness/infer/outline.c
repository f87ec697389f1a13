#include "harness/infer/outline.h"

#include <ctype.h>
#include <stdlib.h>

void outline_read(const struct code *code, const char *kernel, struct outline *outline)
{
    *outline = (struct outline){.code = code};
    struct function function;
    for (struct span rest = span_of(&code->tokens); function_take(&rest, &function);) {
        if (token_is(function.name, kernel))
            outline->kernel = function;
        if (outline->function_count < FUNCTIONS_MOST)
            outline->functions[outline->function_count++] = function;
    }
}

const struct function *outline_function(const struct outline *outline, const struct token *name)
{
    for (size_t i = 0; i < outline->function_count; i++)
        if (token_equal(outline->functions[i].name, name))
            return &outline->functions[i];
    return NULL;
}

static bool body_asks(const struct outline *outline, struct span body, const char *functions,
                      int dimension, bool visited[FUNCTIONS_MOST])
{
    while (body.at != body.end) {
        const struct token *name = span_take(&body);
        if (name->kind != TOKEN_NAME || !span_accept(&body, "("))
            continue;
        if (token_among(name, functions)) {
            while (span_accept(&body, "("))
                continue;
            const struct token *argument = span_peek(body, 0);
            if (argument->kind == TOKEN_NUMBER ? *argument->text - '0' == dimension : dimension < 2)
                return true;
        }
        const struct function *callee = outline_function(outline, name);
        if (!callee || visited[callee - outline->functions])
            continue;
        visited[callee - outline->functions] = true;
        if (body_asks(outline, callee->body, functions, dimension, visited))
            return true;
    }
    return false;
}

bool outline_asks(const struct outline *outline, const char *functions, int dimension)
{
    bool visited[FUNCTIONS_MOST] = {false};
    if (!outline->kernel.name)
        return dimension < 2;
    return body_asks(outline, outline->kernel.body, functions, dimension, visited);
}

static struct token name_stem(const struct token *name)
{
    struct token stem = *name;
    while (stem.length > 1 && isdigit((unsigned char)stem.text[stem.length - 1]))
        stem.length--;
    return stem;
}

int name_width(const struct token *name)
{
    int digits = name->length - name_stem(name).length;
    return digits == 1 || digits == 2
               ? MAX_OF((int)strtol(name->text + name->length - digits, NULL, 10), 1)
               : 1;
}

static bool type_word_apply(const struct outline *outline, const struct token *word,
                            struct type *type)
{
    word = code_resolve_type(outline->code, word);
    struct token stem = name_stem(word);
    if (token_among(&stem, "int float uint size_t unsigned long ulong short ushort char uchar bool "
                           "double half signed void ptrdiff_t event_t")) {
        type->width = name_width(word);
        type->real = type->width > 1 || token_among(&stem, "float double half");
        return true;
    }
    type->local |= token_among(word, "__local local");
    return token_among(word, "const __global global __local local __private private __constant "
                             "constant restrict __restrict __restrict__ volatile static register");
}

bool type_take(const struct outline *outline, struct span *rest, struct type *type)
{
    const struct token *start = rest->at;
    *type = (struct type){.width = 1};
    while (span_peek(*rest, 0)->kind == TOKEN_NAME) {
        if (span_accept(rest, "__attribute__"))
            span_take_group(rest);
        else if (type_word_apply(outline, span_peek(*rest, 0), type))
            span_take(rest);
        else
            break;
    }
    return rest->at != start;
}

#include "harness/source/cuda_text.h"

#include "harness/source/token.h"

#include <string.h>

#define GROUPS "#include \"groups.cuh\""
#define LIBRARIES "#include \"libraries.cuh\""
#define NARROW "#include \"narrow.cuh\""

/* A header whose name starts so is replaced. With nvcc, CUDA's own headers stay. */
static const struct {
    const char *prefix;
    const char *replacement;
    bool with_nvcc_too;
} headers[] = {
    {"cublas", LIBRARIES, true},
    {"cudnn", LIBRARIES, true},
    {"curand", LIBRARIES, true},
    {"cusparse", LIBRARIES, true},
    {"cutlass/", LIBRARIES, true},
    {"cute/", LIBRARIES, true},
    {"cub/", LIBRARIES, true},
    {"thrust/", LIBRARIES, true},
    {"nccl.h", LIBRARIES, true},
    {"cblas.h", LIBRARIES, true},
    {"mpi.h", LIBRARIES, true},
    {"omp.h", LIBRARIES, true},
    {"nvToolsExt", LIBRARIES, true},
    {"nvtx3/", LIBRARIES, true},
    {"helper_", "#include \"samples.cuh\"", true},
    {"cuda_fp16", NARROW, false},
    {"cuda_bf16", NARROW, false},
    {"mma.h", LIBRARIES, false},
    {"cooperative_groups", GROUPS, false},
    {"cuda/", GROUPS, false},
    {"cuda.h", "", false},
    {"cuda_", "", false},
    {"device_", "", false},
    {"driver_", "", false},
    {"vector_types.h", "", false},
    {"vector_functions.h", "", false},
    {"math_functions.h", "", false},
    {"builtin_types.h", "", false},
    {"sm_", "", false},
};

struct rewriter {
    enum cuda_compiler compiler;
    struct span all;
    const char *copied; /* the text before this has been dealt with */
    struct buffer *out;
    struct span bounds; /* the arguments of __launch_bounds__, until the kernel's body opens */
};

static const char *token_end(const struct token *token)
{
    return token->text + token->length;
}

static void text_keep(struct rewriter *rewriter, const char *until)
{
    if (until > rewriter->copied)
        buffer_append(rewriter->out, rewriter->copied, (size_t)(until - rewriter->copied));
    rewriter->copied = MAX_OF(rewriter->copied, until);
}

/* Puts `text` in the place of these tokens. What lay between them stays, and so do the lines. */
static void tokens_replace(struct rewriter *rewriter, struct span tokens, const char *text)
{
    for (const struct token *token = tokens.at; token < tokens.end; token++) {
        text_keep(rewriter, token->text);
        buffer_add(rewriter->out, token == tokens.at ? text : "");
        rewriter->copied = token_end(token);
    }
}

static void text_insert(struct rewriter *rewriter, const char *at, const char *text)
{
    text_keep(rewriter, at);
    buffer_add(rewriter->out, text);
}

static void include_rewrite(struct rewriter *rewriter, struct span *rest)
{
    struct span line = {rest->at, rest->at};
    const char *operand = span_peek(*rest, 2)->text;
    for (size_t i = 0; (*operand == '<' || *operand == '"') && i < COUNT_OF(headers); i++)
        if (text_starts_with(operand + 1, headers[i].prefix) &&
            (headers[i].with_nvcc_too || rewriter->compiler == COMPILER_GXX)) {
            span_take(rest);
            line.end = span_take_line(rest).end;
            tokens_replace(rewriter, line, headers[i].replacement);
            return;
        }
    span_take(rest);
    span_take_line(rest);
}

/* Its directives stay, since an #if may begin or end inside it. */
static void main_empty(struct rewriter *rewriter, struct span *rest)
{
    struct span ahead = {rest->at + 1, rest->end};
    span_take(rest);
    span_take_group(&ahead);
    if (!token_is(span_peek(ahead, 0), "{"))
        return;
    struct span body = span_take_group(&ahead);
    if (body.end == rest->end)
        return;
    while (body.at < body.end) {
        const struct token *token = span_take(&body);
        if (token->opens_line && token_is(token, "#"))
            span_take_line(&body);
        else
            tokens_replace(rewriter, (struct span){token, token + 1}, "");
    }
    *rest = ahead;
}

/* How many more angle brackets or other brackets the token closes than it opens. */
static int closes(const struct token *token, bool angles)
{
    if (angles && token_among(token, "> >> <"))
        return token->text[0] == '>' ? token->length : -1;
    return token_among(token, ") ]") - token_among(token, "( [");
}

/* The token that opens what `last` closes. */
static const struct token *opening_find(const struct rewriter *rewriter, const struct token *last)
{
    const struct token *token = last;
    int brackets = 0;
    for (int depth = 0; token > rewriter->all.at; token--) {
        depth += closes(token, brackets == 0);
        brackets += closes(token, false);
        if (depth <= 0)
            break;
    }
    return token;
}

/* The first token of the expression that ends at `last`, such as `ns::tiles<16>` or `table[i]`. */
static const struct token *kernel_start_find(const struct rewriter *rewriter,
                                             const struct token *last)
{
    const struct token *token = last;
    while (token - rewriter->all.at > 3) {
        if (closes(token, true) > 0) {
            token = opening_find(rewriter, token);
            if (token_is(token, "(") || token == rewriter->all.at)
                break;
            token--;
        } else if (token_is(token - 1, ":") && token_is(token - 2, ":")) {
            if (token[-3].kind != TOKEN_NAME || token_among(token - 3, "else return do"))
                return token - 2;
            token -= 3;
        } else if (token_among(token - 1, ". ##")) {
            token -= 2;
        } else if (token_is(token - 1, ">") && token_is(token - 2, "-")) {
            token -= 3;
        } else {
            break;
        }
    }
    return token;
}

/* Whether three of this bracket come next. The lexer gives them as two and one. */
static bool chevron_is_next(struct span rest, const char *two)
{
    return token_is(span_peek(rest, 0), two) && token_is(span_peek(rest, 1), two + 1);
}

/* Whether the token ends `#define NAME` or `#define NAME(…)`. */
static bool ends_macro_head(const struct rewriter *rewriter, const struct token *last)
{
    const struct token *name = last;
    if (token_is(last, ")")) {
        const struct token *opening = opening_find(rewriter, last);
        name = opening > rewriter->all.at && opening->text == token_end(opening - 1) ? opening - 1
                                                                                     : opening;
    }
    return name > rewriter->all.at && name->kind == TOKEN_NAME && token_is(name - 1, "define");
}

static void launch_rewrite(struct rewriter *rewriter, struct span *rest)
{
    const struct token *opening = span_take(rest);
    const struct token *start = kernel_start_find(rewriter, opening - 1);
    struct span ahead = *rest;
    while (ahead.at < ahead.end && !chevron_is_next(ahead, ">>") && !token_is(ahead.at, ";"))
        if (token_is(ahead.at, "("))
            span_take_group(&ahead);
        else
            span_take(&ahead);
    bool lacks_kernel = ends_macro_head(rewriter, opening - 1);
    if (!chevron_is_next(ahead, ">>") || (!lacks_kernel && start->text < rewriter->copied))
        return;
    if (!lacks_kernel)
        text_insert(rewriter, start->text, "GEMMGRADE_LAUNCH((");
    tokens_replace(rewriter, (struct span){opening, opening + 2},
                   lacks_kernel ? " + ::gemmgrade::configuration(" : "), ");
    tokens_replace(rewriter, (struct span){ahead.at, ahead.at + 2}, ")");
    rest->at = ahead.at + 2;
}

/* A kernel that is cast to a void pointer loses its parameters' types, so the cast is dropped from
 * `cudaLaunchKernel((void *)kernel, …)`. `rest` is at the call's opening bracket. */
static void kernel_cast_drop(struct rewriter *rewriter, struct span *rest)
{
    if (!span_accept(rest, "("))
        return;
    struct span ahead = *rest;
    span_accept(&ahead, "reinterpret_cast");
    if (!token_among(span_take(&ahead), "( <"))
        return;
    span_accept(&ahead, "const");
    if (!span_accept(&ahead, "void"))
        return;
    span_accept(&ahead, "const");
    if (!span_accept(&ahead, "*") || !token_among(span_take(&ahead), ") >"))
        return;
    tokens_replace(rewriter, (struct span){rest->at, ahead.at}, "");
    *rest = ahead;
}

/* Takes the specifiers that come before a variable's name, and leaves out those in `dropped`. */
static void specifiers_drop(struct rewriter *rewriter, struct span *declaration,
                            const char *dropped)
{
    while (declaration->at < declaration->end && !token_is(span_peek(*declaration, 1), "[")) {
        struct span one = {span_take(declaration), NULL};
        if (token_is(span_peek(*declaration, 0), "("))
            span_take_group(declaration);
        one.end = declaration->at;
        if (token_among(one.at, dropped))
            tokens_replace(rewriter, one, "");
    }
}

/* `rest` is at the first of `extern` and `__shared__`. */
static void shared_rewrite(struct rewriter *rewriter, struct span *rest)
{
    struct span ahead = *rest;
    struct span declaration = span_take_until(&ahead, ";");
    if (!span_find(declaration, "extern")) {
        /* g++ takes no alignas among other specifiers, and a slot is aligned already. */
        if (token_is(span_peek(declaration, 1), "alignas"))
            specifiers_drop(rewriter, &declaration, "alignas");
        span_take(rest);
        return;
    }
    while (declaration.at < declaration.end) {
        specifiers_drop(rewriter, &declaration, "extern __shared__ __device__ __align__ alignas");
        const struct token *name = span_peek(declaration, 0);
        struct span declarator = span_take_until(&declaration, ",");
        if (declarator.at == declarator.end)
            break;
        text_insert(rewriter, name->text, "(&");
        text_insert(rewriter, token_end(name), ")");
        text_insert(rewriter, token_end(declarator.end - 1), " = ::gemmgrade::dynamic_shared()");
    }
    *rest = ahead;
}

static bool shared_is_next(struct span rest)
{
    if (token_is(rest.at, "extern"))
        for (size_t i = 1; i < 8 && !token_among(span_peek(rest, i), "; { ["); i++)
            if (token_is(span_peek(rest, i), "__shared__"))
                return true;
    return token_is(rest.at, "__shared__");
}

/* Assembly stops the run only if it is reached. An empty one is a hint to the compiler. */
static void assembly_rewrite(struct rewriter *rewriter, struct span *rest)
{
    const struct token *start = span_take(rest);
    while (token_among(span_peek(*rest, 0), "volatile __volatile__ inline"))
        span_take(rest);
    if (!token_is(span_peek(*rest, 0), "("))
        return;
    struct span operands = span_take_group(rest);
    bool empty =
        token_is(span_peek(operands, 0), "\"\"") && span_peek(operands, 1)->kind != TOKEN_STRING;
    tokens_replace(rewriter, (struct span){start, rest->at},
                   empty ? "(void)0" : "GEMMGRADE_NEEDS_GPU(\"PTX assembly\")");
}

static void bounds_check_insert(struct rewriter *rewriter, const struct token *brace)
{
    text_insert(rewriter, token_end(brace), "::gemmgrade::launch_bounds(");
    for (const struct token *token = rewriter->bounds.at; token < rewriter->bounds.end; token++) {
        bool joined = token[1].text == token_end(token);
        buffer_printf(rewriter->out, "%.*s%s", token->length, token->text, joined ? "" : " ");
    }
    buffer_add(rewriter->out, ");");
}

/* Takes at least one token. */
static void next_rewrite_for_gxx(struct rewriter *rewriter, struct span *rest)
{
    const struct token *token = rest->at;
    if (token > rewriter->all.at && chevron_is_next(*rest, "<<") &&
        !token_is(token - 1, "operator")) {
        launch_rewrite(rewriter, rest);
    } else if (shared_is_next(*rest)) {
        shared_rewrite(rewriter, rest);
    } else if (token_among(token, "asm __asm__ __asm")) {
        assembly_rewrite(rewriter, rest);
    } else if (span_accept(rest, "cudaLaunchKernel")) {
        kernel_cast_drop(rewriter, rest);
    } else if (span_accept(rest, "__launch_bounds__")) {
        if (token_is(span_peek(*rest, 0), "("))
            rewriter->bounds = span_take_group(rest);
    } else {
        span_take(rest);
        if (rewriter->bounds.at && token_is(token, "{"))
            bounds_check_insert(rewriter, token);
        if (token_among(token, "{ ;"))
            rewriter->bounds = (struct span){0};
    }
}

/* nvcc refuses a string that is not UTF-8, such as one that an editor saved in a code page. */
static void invalid_bytes_replace(struct buffer *text)
{
    for (size_t at = 0; at < text->length; at++) {
        at += text_valid_prefix(text->data + at, text->length - at);
        if (at < text->length)
            text->data[at] = '?';
    }
}

bool cuda_text_rewrite(const char *text, enum cuda_compiler compiler, struct buffer *out,
                       struct error *error)
{
    struct tokens tokens = {0};
    tokens_add_text(&tokens, text);
    struct rewriter rewriter = {compiler, span_of(&tokens), text, out, {0}};
    bool in_directive = false;
    for (struct span rest = rewriter.all; rest.at < rest.end;) {
        if (rest.at->opens_line) {
            /* Bounds in a macro belong to no kernel that can be seen from here. */
            if (in_directive)
                rewriter.bounds = (struct span){0};
            in_directive = token_is(rest.at, "#");
        }
        /* What a directive begins, it also ends. */
        struct span reach = rest;
        if (in_directive) {
            struct span line = {rest.at + 1, rest.end};
            reach.end = span_take_line(&line).end;
        }
        if (token_is(rest.at, "#") && token_is(span_peek(reach, 1), "include"))
            include_rewrite(&rewriter, &reach);
        else if (token_is(rest.at, "main") && token_is(span_peek(reach, 1), "("))
            main_empty(&rewriter, &reach);
        else if (compiler == COMPILER_GXX)
            next_rewrite_for_gxx(&rewriter, &reach);
        else
            span_take(&reach);
        rest.at = reach.at;
    }
    text_keep(&rewriter, text + strlen(text));
    invalid_bytes_replace(out);
    bool complete = !tokens.out_of_memory;
    tokens_free(&tokens);
    return (complete || error_memory(error)) && buffer_check(out, error);
}

#include "grader/similar/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char ignored[] = "( ) { } ++ const restrict volatile inline static private int uint "
                              "unsigned signed long ulong short ushort size_t bool void constexpr "
                              "auto device host forceinline";

/* What the language names. Vector widths are left off. */
static const char reserved[] =
    "if else for while do return break continue switch case default goto sizeof typedef struct "
    "union enum kernel global local constant float double half int uint barrier mem_fence "
    "CLK_LOCAL_MEM_FENCE CLK_GLOBAL_MEM_FENCE get_global_id get_local_id get_group_id "
    "get_local_size get_global_size get_num_groups vload vstore mad min max clamp select dot "
    "mad24 mul24 prefetch async_work_group_copy async_work_group_strided_copy wait_group_events "
    "event_t printf asm template threadIdx blockIdx blockDim gridDim dim3 shfl_sync shfl_down_sync "
    "shfl_xor_sync syncwarp ldg atomicAdd reinterpret_cast cudaMalloc cudaMemcpy cudaMemcpyAsync "
    "cudaMemset cudaFree";

/* "," is ";" so that it makes no difference how declarations are grouped. */
static const char *const synonyms[][2] = {
    {"fma", "mad"},      {"work_group_barrier", "barrier"},
    {">", "<"},          {">=", "<="},
    {",", ";"},          {"fmaf", "mad"},
    {"shared", "local"}, {"syncthreads", "barrier"},
};

static uint32_t symbol_of(const char *text, size_t length)
{
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)text[i]) * 16777619U;
    return hash;
}

static struct word word_fixed(const char *text)
{
    return (struct word){.symbol = symbol_of(text, strlen(text))};
}

/* "__global" is "global", and "__asm__" is "asm". */
static struct token token_bare(struct token token)
{
    if (token.length > 2 && text_starts_with(token.text, "__")) {
        token.text += 2;
        token.length -= 2;
        if (token.length > 2 && text_starts_with(token.text + token.length - 2, "__"))
            token.length -= 2;
    }
    return token;
}

static bool token_is_reserved(struct token token)
{
    static const char *const widths = "2 3 4 8 16";
    struct token width = {.text = token.text + token.length};
    for (; token.length > 1 && isdigit((unsigned char)width.text[-1]);
         token.length--, width.length++)
        width.text--;
    if (token_among(&width, widths))
        return token_among(&token, "float double half int uint vload vstore");
    token.length += width.length;
    return token_among(&token, reserved);
}

/* Tile sizes are the first thing that a copier changes, so all constants past 1 are one word, as is
 * arithmetic among constants. */
static struct word number_take(const struct token *token, struct span *rest)
{
    double value = strtod(token->text, NULL);
    for (;;) {
        struct span ahead = *rest;
        while (span_accept(&ahead, ")"))
            continue;
        if (!token_among(span_take(&ahead), "* / + - % << >>"))
            break;
        while (span_accept(&ahead, "("))
            continue;
        if (span_take(&ahead)->kind != TOKEN_NUMBER)
            break;
        *rest = ahead;
        value = 2;
    }
    return word_fixed(value == 0 ? "0" : value == 1 ? "1" : "2");
}

static struct word word_of(const struct token *token)
{
    if (token->kind == TOKEN_STRING)
        return word_fixed("\"");
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (token_is(token, synonyms[i][0]))
            return word_fixed(synonyms[i][1]);
    return (struct word){symbol_of(token->text, (size_t)token->length),
                         .chosen = token->kind == TOKEN_NAME && !token_is_reserved(*token)};
}

/* Takes the rest of something that leaves no word, if `token` starts one. */
static bool noise_take(const struct token *token, struct span *rest)
{
    if (token_among(token, "attribute _Pragma") && token_is(span_peek(*rest, 0), "(")) {
        span_take_group(rest);
        return true;
    }
    if (token_is(token, "+=") && token_among(span_peek(*rest, 1), ") ; ,"))
        return span_accept(rest, "1"); /* as "++" is */
    return token_among(token, ignored);
}

const struct token *word_take(struct span *rest, struct word *word)
{
    while (rest->at != rest->end) {
        const struct token *token = span_take(rest);
        const struct token bare = token_bare(*token);
        if (noise_take(&bare, rest))
            continue;
        if (token->kind == TOKEN_NUMBER) {
            *word = number_take(token, rest);
        } else if (token_is(token, ".") && span_peek(*rest, 0)->kind == TOKEN_NAME) {
            span_take(rest); /* ".x" is also ".s0", and has nothing to do with a variable x */
            *word = word_fixed(".");
        } else {
            *word = word_of(&bare);
        }
        return token;
    }
    return NULL;
}

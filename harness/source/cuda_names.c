#include "harness/source/cuda_names.h"

#include "harness/source/token.h"

#include <ctype.h>
#include <string.h>

/* Names, and what a student would call the thing. A name that ends in * is any that begins so. */
struct known_names {
    const char *names;
    const char *meaning;
};

/* A file that g++ refuses is left for the GPU if it has one of these. So none may be a name that
 * worker/cuda/runtime defines, or a slip of the pen beside it would go unreported. */
static const struct known_names gpu_features[] = {
    {"wmma __float_to_tf32", "wmma"},
    {"half2 __half2 __nv_bfloat162 nv_bfloat162 __nv_fp8* __half_as_* __ushort_as_* "
     "__bfloat16_as_* __float2half_rz __float2bfloat16_rz",
     "pairs or bits of narrow floats"},
    {"cudaTextureObject_t tex1D* tex2D*", "textures"},
    {"__cvta_* CUtensorMap __cluster_dims__ this_cluster", "PTX's own features"},
    {"coalesced_threads thread_group atomic_ref __match_* __reduce_*", "a rarer kind of group"},
    {"__fadd_rz __fadd_ru __fadd_rd __fmul_rz __fmul_ru __fmul_rd __fmaf_rz __fmaf_ru __fmaf_rd "
     "__byte_perm __funnelshift_* __dp4a",
     "a rarer intrinsic"},
    {0},
};

static const struct known_names libraries[] = {
    {"cublas* CUBLAS_*", "cuBLAS"},
    {"thrust", "Thrust"},
    {"MPI_*", "MPI"},
    {"cutlass cute", "CUTLASS"},
    {"cub", "CUB"},
    {"cudnn* CUDNN_*", "cuDNN"},
    {"curand* CURAND_*", "cuRAND"},
    {"cusparse* CUSPARSE_*", "cuSPARSE"},
    {"nccl*", "NCCL"},
    {"cblas_* Cblas*", "BLAS"},
    {0},
};

static bool name_matches(const struct token *name, const char *names)
{
    for (const char *next = names; *next;) {
        size_t length = strcspn(next, " *");
        if (strncmp(name->text, next, length) == 0 &&
            (next[length] == '*' || name->length == (int)length))
            return true;
        next += length + strspn(next + length, " *");
    }
    return false;
}

static const char *meaning_of(const struct token *token, const struct known_names *known)
{
    for (; token->kind == TOKEN_NAME && known->names; known++)
        if (name_matches(token, known->names))
            return known->meaning;
    return NULL;
}

static const char *meaning_find(const char *text, const struct known_names *known)
{
    struct lexer lexer = {.next = text};
    const char *meaning = NULL;
    for (struct token token; !meaning && (token = lexer_next(&lexer)).kind != TOKEN_END;)
        meaning = meaning_of(&token, known);
    return meaning;
}

const char *cuda_names_gpu_feature(const char *text)
{
    return meaning_find(text, gpu_features);
}

const char *cuda_names_library(const char *text)
{
    return meaning_find(text, libraries);
}

/* Whether the file itself declares the name, as in `void cublas_check(` or `#define MPI_CALL`. */
static bool name_is_own(struct span all, const struct token *name)
{
    for (const struct token *use = all.at + 1; use < all.end; use++)
        if (token_equal(use, name) && use[-1].kind == TOKEN_NAME && !use->opens_line &&
            !token_among(&use[-1], "return else do case const static extern typedef inline"))
            return true;
    return false;
}

static bool name_has_ending(const struct token *name, const char *ending)
{
    int length = (int)strlen(ending);
    return name->length >= length && text_starts_with(name->text + name->length - length, ending);
}

/* The libraries' own habits of naming tell what a name is. NULL if they do not. */
static const char *declarer_choose(const struct token *name, const struct token *next)
{
    bool has_lower_case = false;
    for (int i = 0; i < name->length; i++)
        has_lower_case |= islower((unsigned char)name->text[i]) != 0;
    if (name_has_ending(name, "Handle_t") || name_has_ending(name, "Generator_t"))
        return "GEMMGRADE_HANDLE";
    if (name_has_ending(name, "_t"))
        return "GEMMGRADE_TYPE";
    if (token_is(next, "("))
        return name_has_ending(name, "String") || name_has_ending(name, "Name")
                   ? "GEMMGRADE_TEXT_FUNCTION"
                   : "GEMMGRADE_FUNCTION";
    if (!has_lower_case || text_starts_with(name->text, "Cblas"))
        return name_has_ending(name, "_SUCCESS") ? "GEMMGRADE_SUCCESS" : "GEMMGRADE_CONSTANT";
    return text_starts_with(name->text, "MPI_") ? "GEMMGRADE_TYPE" : NULL;
}

bool cuda_names_declare(const char *text, struct buffer *out, struct error *error)
{
    struct tokens tokens = {0};
    tokens_add_text(&tokens, text);
    struct span all = span_of(&tokens);
    for (struct span rest = all; rest.at < rest.end && !out->truncated;) {
        const struct token *name = span_take(&rest);
        const char *library = meaning_of(name, libraries);
        const char *declarer = library ? declarer_choose(name, span_peek(rest, 0)) : NULL;
        char opening[sizeof(struct spelling) + 2];
        if (!declarer || !text_format(opening, sizeof opening, "(%s,", token_spelled(name).text) ||
            strstr(buffer_text(out), opening))
            continue;
        buffer_printf(out, "%s%s \"%s\")\n", name_is_own(all, name) ? "GEMMGRADE_OWN" : declarer,
                      opening, library);
    }
    bool complete = !tokens.out_of_memory && !out->out_of_memory;
    tokens_free(&tokens);
    return complete || error_memory(error);
}

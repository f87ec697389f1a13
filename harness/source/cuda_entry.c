#include "harness/source/cuda_entry.h"

#include "harness/source/token.h"

#include <string.h>

#define USUAL_CALL "sgemm(A, B, C, M, N, K)"

/* Every name here is ours or undefined first, since the student's macros are still in force. */
static const char opening[] =
    "#undef A\n#undef B\n#undef C\n#undef M\n#undef N\n#undef K\n"
    "#ifndef CEIL_DIV\n#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))\n#endif\n"
    "#ifndef SGEMM_KERNEL\n#define SGEMM_KERNEL sgemm\n#endif\n"
    "#ifndef SGEMM_SCALARS\n#define SGEMM_SCALARS M, N, K\n#endif\n"
    "extern \"C\" __attribute__((visibility(\"default\")))\n"
    "void gemmgrade_entry(float *A, float *B, float *C, int M, int N, int K) {\n"
    "#if defined SGEMM_CALL\n";

static const char declared_launch[] =
    "SGEMM_KERNEL<<<dim3((gemmgrade_all.x + gemmgrade_block.x - 1) / gemmgrade_block.x,\n"
    "                    (gemmgrade_all.y + gemmgrade_block.y - 1) / gemmgrade_block.y,\n"
    "                    (gemmgrade_all.z + gemmgrade_block.z - 1) / gemmgrade_block.z),\n"
    "               gemmgrade_block>>>(A, B, C, SGEMM_SCALARS);\n"
    "#else\n";

/* Whether the student's own files define a host function of this name. */
static bool host_function_exists(const struct source *source, const struct token *name)
{
    for (size_t i = 0; i < source->file_count; i++) {
        struct lexer lexer = {.next = buffer_text(&source->files[i].text)};
        struct token token, previous = {.text = ""};
        bool is_kernel = false, is_named = false;
        for (; (token = lexer_next(&lexer)).kind != TOKEN_END; previous = token) {
            is_kernel |= token_among(&token, "__global__ __device__");
            is_named |= token_equal(&token, name) &&
                        (previous.kind == TOKEN_NAME || token_is(&previous, "*"));
            if (is_named && !is_kernel && token_is(&token, "{"))
                return true;
            if (token_among(&token, "; { }"))
                is_kernel = is_named = false;
        }
    }
    return false;
}

/* Whether the file defines any function that the call names. If it lacks others, the compiler
 * says which. */
static bool call_is_offered(const struct source *source, const char *call)
{
    struct lexer lexer = {.next = call};
    struct token token, previous = {.text = ""};
    for (; (token = lexer_next(&lexer)).kind != TOKEN_END; previous = token)
        if (token_is(&token, "(") && previous.kind == TOKEN_NAME &&
            host_function_exists(source, &previous))
            return true;
    return false;
}

static const char *call_choose(const struct source *source)
{
    return call_is_offered(source, source->cuda_call) ? source->cuda_call : USUAL_CALL;
}

bool cuda_has_entry_point(const struct source *source)
{
    return call_is_offered(source, call_choose(source));
}

bool cuda_unit_assemble(const struct source *source, struct shape shape, enum unit_purpose purpose,
                        struct unit *unit, struct error *error)
{
    char call[CUDA_CALL_SIZE + 32];
    const struct unit_part closing[] = {
        {opening, NULL},
        {"SGEMM_CALL;\n", "SGEMM_CALL"},
        {"#elif defined SGEMM_LOCAL && defined SGEMM_GLOBAL\n", NULL},
        {"dim3 gemmgrade_block = dim3(SGEMM_LOCAL);\n", "SGEMM_LOCAL"},
        {"dim3 gemmgrade_all = dim3(SGEMM_GLOBAL);\n", "SGEMM_GLOBAL"},
        {declared_launch, "SGEMM_GLOBAL"},
        {call, CUDA_ENTRY_PART},
        {"#endif\n}\n", NULL},
        {0},
    };
    /* With no entry point the build must fail, though g++ would call a kernel as a function. */
    text_format(call, sizeof call, "%s;\n",
                cuda_has_entry_point(source) ? call_choose(source) : "gemmgrade_no_entry_point()");
    bool ok = unit_assemble(source, shape, UNIT_FOR_DEVICE, (struct unit_frame){.closing = closing},
                            unit, error);
    (void)purpose;
    unit->asks_to_unroll = false; /* so this one text serves every purpose */
    return ok;
}

void cuda_call_spell(const struct source *source, char *out, size_t size)
{
    text_copy(out, size, cuda_has_entry_point(source) ? call_choose(source) : "");
    for (size_t i = 0; i < source->file_count; i++) {
        struct lexer lexer = {.next = buffer_text(&source->files[i].text)};
        struct token token, previous = {.text = ""};
        for (; (token = lexer_next(&lexer)).kind != TOKEN_END; previous = token) {
            const char *rest = lexer.next + strspn(lexer.next, " \t");
            if (token_is(&previous, "define") && token_is(&token, "SGEMM_CALL"))
                text_format(out, size, "%.*s", (int)strcspn(rest, "\n"), rest);
        }
    }
}

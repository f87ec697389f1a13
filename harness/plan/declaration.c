#include "harness/plan/declaration.h"

#include <ctype.h>
#include <string.h>

#define SPELL(words) #words
#define SPELLED(macro) SPELL(macro)

/* Every name here is ours or undefined first, since the student's macros are still in force. */
// clang-format off
#define LIST_PART(macro, type, convert, at, most)                                                \
    {"#ifdef " macro "\n"                                                                        \
     "{ " type " gemmgrade_list[] = {" macro "};\n"                                              \
     "int gemmgrade_count = sizeof gemmgrade_list / sizeof(" type "), gemmgrade_i = 0;\n"        \
     "__global long *gemmgrade_out = gemmgrade_answer + " SPELLED(at) ";\n"                      \
     "*gemmgrade_out++ = gemmgrade_count + 1;\n"                                                 \
     "for (; gemmgrade_i < gemmgrade_count && gemmgrade_i < " SPELLED(most) "; gemmgrade_i++)\n" \
     "gemmgrade_out[gemmgrade_i] = " convert "(gemmgrade_list[gemmgrade_i]); }\n"                \
     "#endif\n",                                                                                 \
     macro}

static const struct unit_part plan_parts[] = {
    {"#undef M\n#undef N\n#undef K\n#undef int\n#undef long\n#undef float\n"
     "#ifndef CEIL_DIV\n#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))\n#endif\n"
     "#ifndef SGEMM_KERNEL\n#define SGEMM_KERNEL sgemm\n#endif\n"
     "#define GEMMGRADE_SPELL(words) #words\n"
     "#define GEMMGRADE_SPELLED(macro) GEMMGRADE_SPELL(macro)\n"
     /* In braces, a list would quietly become one of its values. */
     "#ifdef __clang__\n"
     "#pragma clang diagnostic error \"-Wbraced-scalar-init\"\n"
     "#pragma clang diagnostic error \"-Wdivision-by-zero\"\n"
     "#endif\n"
     "__kernel void " PLAN_KERNEL "(__global long *gemmgrade_answer, int M, int N, int K) {\n",
     NULL},
    LIST_PART("SGEMM_LOCAL", "long", "", PLAN_AT_LOCAL, 3),
    LIST_PART("SGEMM_GLOBAL", "long", "", PLAN_AT_GLOBAL, 3),
    LIST_PART("SGEMM_PAD", "long", "", PLAN_AT_PAD, 3),
    LIST_PART("SGEMM_SCALARS", "long", "", PLAN_AT_WHOLES, SCALARS_MOST),
    LIST_PART("SGEMM_SCALARS", "float", "as_uint", PLAN_AT_REALS, SCALARS_MOST),
    {"__constant char *gemmgrade_name = GEMMGRADE_SPELLED(SGEMM_KERNEL);\n"
     "gemmgrade_answer += " SPELLED(PLAN_AT_NAME) ";\n"
     "for (int gemmgrade_i = 0; gemmgrade_i < " SPELLED(KERNEL_NAME_SIZE) " - 1 &&\n"
     "gemmgrade_name[gemmgrade_i]; gemmgrade_i++)\n"
     "gemmgrade_answer[gemmgrade_i] = gemmgrade_name[gemmgrade_i];\n",
     "SGEMM_KERNEL"},
    {"}\n", NULL},
    {0},
};
// clang-format on

const struct unit_frame plan_frame = {.closing = plan_parts};

static const struct size_list local_list = {"SGEMM_LOCAL", 1, LOCAL_LARGEST, ""};
static const struct size_list pad_list = {"SGEMM_PAD", 3, PAD_LARGEST, ""};
static const struct size_list global_list = {
    "SGEMM_GLOBAL", 1, GLOBAL_LARGEST,
    " Division rounds down: write CEIL_DIV(M, 4) rather than M / 4."};

static bool name_read(const struct plan_answer *answer, struct declaration *declaration,
                      struct finding *fault)
{
    size_t length = 0;
    bool plain = true;
    for (size_t i = 0; i < KERNEL_NAME_SIZE - 1 && answer->words[PLAN_AT_NAME + i]; i++) {
        unsigned char c = (unsigned char)answer->words[PLAN_AT_NAME + i];
        if (c == '"')
            continue;
        declaration->kernel[length++] = (char)c;
        plain = plain && (isalnum(c) || c == '_' || c >= 0x80);
    }
    if (plain && length > 0)
        return true;
    return fault_describe(
        fault,
        "SGEMM_KERNEL must be a kernel's name, not an expression, but it is \"%s\". To "
        "choose by shape, write a host function, SGEMM_HOST { ... }, with an ordinary if.",
        declaration->kernel);
}

static bool scalars_read(const struct plan_answer *answer, struct declaration *declaration,
                         struct finding *fault)
{
    int64_t declared = answer->words[PLAN_AT_WHOLES];
    if (declared < 0 || declared > SCALARS_MOST + 1)
        return fault_describe(fault, "SGEMM_SCALARS may have at most %d values.", SCALARS_MOST);
    const int sizes[] = {fault->shape.m, fault->shape.n, fault->shape.k};
    declaration->has_scalars = declared > 0;
    declaration->scalar_count = declaration->has_scalars ? (size_t)declared - 1 : COUNT_OF(sizes);
    for (size_t i = 0; !declaration->has_scalars && i < COUNT_OF(sizes); i++)
        declaration->scalars[i] = (struct scalar){sizes[i], (float)sizes[i]};
    for (size_t i = 0; declaration->has_scalars && i < declaration->scalar_count; i++) {
        uint32_t bits = (uint32_t)answer->words[PLAN_AT_REALS + 1 + i];
        declaration->scalars[i].whole = answer->words[PLAN_AT_WHOLES + 1 + i];
        memcpy(&declaration->scalars[i].real, &bits, sizeof bits);
    }
    return true;
}

bool declaration_read(const struct plan_answer *answer, struct shape shape,
                      struct declaration *declaration, struct finding *fault)
{
    *declaration = (struct declaration){0};
    *fault = (struct finding){.kind = FINDING_BAD_DECLARATION, .shape = shape};
    int locals, globals, pads;
    size_t pad[3];
    if (!name_read(answer, declaration, fault) || !scalars_read(answer, declaration, fault) ||
        !sizes_read(answer->words + PLAN_AT_LOCAL, &local_list, &locals,
                    declaration->geometry.local, fault) ||
        !sizes_read(answer->words + PLAN_AT_GLOBAL, &global_list, &globals,
                    declaration->geometry.global, fault) ||
        !sizes_read(answer->words + PLAN_AT_PAD, &pad_list, &pads, pad, fault))
        return false;
    declaration->has_local = locals > 0;
    declaration->has_global = globals > 0;
    declaration->has_pad = pads > 0;
    declaration->pad = (struct shape){(int)pad[0], (int)pad[1], (int)pad[2]};
    declaration->geometry.dimensions = MAX_OF(locals, globals);
    geometry_round_up(&declaration->geometry);
    return true;
}

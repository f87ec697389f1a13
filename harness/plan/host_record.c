#include "harness/plan/host_record.h"

#include "harness/source/token.h"

_Static_assert(PARAMETERS_MOST == 32 && KERNEL_NAME_SIZE == 128 && PLAN_STEPS_MOST == 256 &&
                   SCRATCH_MOST == 61 && MATRIX_COUNT == 3,
               "the text below spells these sizes out");
_Static_assert(ARGUMENT_BUFFER == 0 && ARGUMENT_SCALAR == 1 && ARGUMENT_LOCAL == 2 &&
                   STEP_LAUNCH == 0 && STEP_COPY == 1 && STEP_FILL == 2,
               "the text below spells these kinds out");

/* A buffer is a struct, so that indexing one in a host function does not compile. */
static const char types[] =
    "#pragma clang diagnostic ignored \"-Wmacro-redefined\"\n"
    "#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))\n"
    "#define GEMMGRADE_ANY __attribute__((overloadable))\n"
    "typedef struct { long gemmgrade_number; } sgemm_buffer;\n"
    "typedef struct { long words[4]; } gemmgrade_sizes;\n"
    "typedef struct { long whole; float real; int kind; } gemmgrade_value;\n"
    "typedef struct {\n"
    "    long kind, line, value_count;\n"
    "    gemmgrade_sizes global_sizes, local_sizes;\n"
    "    gemmgrade_value values[32];\n"
    "    char name[128];\n"
    "} gemmgrade_step;\n"
    "typedef struct {\n"
    "    long step_count, scratch_count, scratch[61][2];\n"
    "    gemmgrade_step steps[256];\n"
    "} gemmgrade_record;\n";

/* Overloading tells a buffer from a number. Sizes are a function's arguments, so that a mistake
 * such as (M + 3) / 4 for ((M + 3) / 4) does not compile either. */
static const char values[] =
    "#define GEMMGRADE_VALUE(type, whole, real, kind) \\\n"
    "    GEMMGRADE_ANY gemmgrade_value gemmgrade_argument(type x) { \\\n"
    "        gemmgrade_value value = {whole, real, kind}; return value; }\n"
    "GEMMGRADE_VALUE(sgemm_buffer, x.gemmgrade_number, 0, 0)\n"
    "GEMMGRADE_VALUE(gemmgrade_value, x.whole, x.real, x.kind)\n"
    "GEMMGRADE_VALUE(int, x, (float)x, 1)\n"
    "GEMMGRADE_VALUE(uint, x, (float)x, 1)\n"
    "GEMMGRADE_VALUE(long, x, (float)x, 1)\n"
    "GEMMGRADE_VALUE(ulong, (long)x, (float)x, 1)\n"
    "GEMMGRADE_VALUE(float, (long)x, x, 1)\n"
    "#ifdef cl_khr_fp64\n"
    "GEMMGRADE_VALUE(double, (long)x, (float)x, 1)\n"
    "#endif\n"
    "gemmgrade_value SGEMM_LOCAL_BYTES(long bytes) {\n"
    "    gemmgrade_value value = {bytes, 0, 2}; return value; }\n"
    "GEMMGRADE_ANY gemmgrade_sizes gemmgrade_sizes_in_brackets(long x) {\n"
    "    gemmgrade_sizes sizes = {{2, x, 1, 1}}; return sizes; }\n"
    "GEMMGRADE_ANY gemmgrade_sizes gemmgrade_sizes_in_brackets(long x, long y) {\n"
    "    gemmgrade_sizes sizes = {{3, x, y, 1}}; return sizes; }\n"
    "GEMMGRADE_ANY gemmgrade_sizes gemmgrade_sizes_in_brackets(long x, long y, long z) {\n"
    "    gemmgrade_sizes sizes = {{4, x, y, z}}; return sizes; }\n";

/* Whatever comes past the end of a table overwrites its last row, and is only counted. */
static const char recording[] =
    "__global gemmgrade_step *gemmgrade_last(__global gemmgrade_record *record) {\n"
    "    return &record->steps[min(record->step_count, 256L) - 1]; }\n"
    "void gemmgrade_begin(__global gemmgrade_record *record, long kind, long line) {\n"
    "    record->step_count++;\n"
    "    gemmgrade_last(record)->kind = kind;\n"
    "    gemmgrade_last(record)->line = line; }\n"
    "void gemmgrade_launch(__global gemmgrade_record *record, long line, __constant char *name,\n"
    "                      gemmgrade_sizes global_sizes, gemmgrade_sizes local_sizes) {\n"
    "    gemmgrade_begin(record, 0, line);\n"
    "    __global gemmgrade_step *last = gemmgrade_last(record);\n"
    "    last->global_sizes = global_sizes;\n"
    "    last->local_sizes = local_sizes;\n"
    "    for (int i = 0; i < 127 && name[i]; i++) last->name[i] = name[i]; }\n"
    "void gemmgrade_add(__global gemmgrade_record *record, gemmgrade_value value) {\n"
    "    __global gemmgrade_step *last = gemmgrade_last(record);\n"
    "    if (last->value_count < 32) last->values[last->value_count] = value;\n"
    "    last->value_count++; }\n"
    "void gemmgrade_write(__global gemmgrade_record *record, long kind, long line,\n"
    "                     sgemm_buffer to, gemmgrade_value from, long floats) {\n"
    "    if (floats == 0) return;\n"
    "    gemmgrade_begin(record, kind, line);\n"
    "    gemmgrade_add(record, gemmgrade_argument(to));\n"
    "    gemmgrade_add(record, from);\n"
    "    gemmgrade_add(record, gemmgrade_argument(floats)); }\n"
    "sgemm_buffer gemmgrade_scratch(__global gemmgrade_record *record, long line, long floats) {\n"
    "    long at = min(record->scratch_count++, 60L);\n"
    "    record->scratch[at][0] = floats;\n"
    "    record->scratch[at][1] = line;\n"
    "    sgemm_buffer buffer = {at + 4};\n"
    "    return buffer; }\n";

/* A launch's arguments are followed by enough ends to make 33, and each that is no end is added. */
static const char arguments[] =
    "typedef struct { int unused; } gemmgrade_end;\n"
    "GEMMGRADE_VALUE(gemmgrade_end, 0, 0, 0)\n"
    "#define GEMMGRADE_END (gemmgrade_end){0}\n"
    "#define GEMMGRADE_ENDS GEMMGRADE_END, GEMMGRADE_END, GEMMGRADE_END, GEMMGRADE_END, \\\n"
    "    GEMMGRADE_END, GEMMGRADE_END, GEMMGRADE_END\n"
    "#define GEMMGRADE_ONE(x) if (!__builtin_types_compatible_p(__typeof__(x), gemmgrade_end)) \\\n"
    "    gemmgrade_add(gemmgrade_host_record, gemmgrade_argument(x));\n"
    "#define GEMMGRADE_EIGHT(a, b, c, d, e, f, g, h) GEMMGRADE_ONE(a) GEMMGRADE_ONE(b) \\\n"
    "    GEMMGRADE_ONE(c) GEMMGRADE_ONE(d) GEMMGRADE_ONE(e) GEMMGRADE_ONE(f) GEMMGRADE_ONE(g) \\\n"
    "    GEMMGRADE_ONE(h)\n"
    "#define GEMMGRADE_FROM_1(a, b, c, d, e, f, g, h, ...) \\\n"
    "    GEMMGRADE_EIGHT(a, b, c, d, e, f, g, h) GEMMGRADE_FROM_9(__VA_ARGS__)\n"
    "#define GEMMGRADE_FROM_9(a, b, c, d, e, f, g, h, ...) \\\n"
    "    GEMMGRADE_EIGHT(a, b, c, d, e, f, g, h) GEMMGRADE_FROM_17(__VA_ARGS__)\n"
    "#define GEMMGRADE_FROM_17(a, b, c, d, e, f, g, h, ...) \\\n"
    "    GEMMGRADE_EIGHT(a, b, c, d, e, f, g, h) GEMMGRADE_FROM_25(__VA_ARGS__)\n"
    "#define GEMMGRADE_FROM_25(a, b, c, d, e, f, g, h, one_too_many, ...) \\\n"
    "    GEMMGRADE_EIGHT(a, b, c, d, e, f, g, h) GEMMGRADE_ONE(one_too_many)\n";

/* These are expanded among the student's own macros, so they use no name but ours. */
static const char calls[] =
    "#define SGEMM_SCRATCH(floats) gemmgrade_scratch(gemmgrade_host_record, __LINE__, floats)\n"
    "#define SGEMM_COPY(to, from, floats) \\\n"
    "    gemmgrade_write(gemmgrade_host_record, 1, __LINE__, to, \\\n"
    "        gemmgrade_argument(from), floats)\n"
    "#define SGEMM_FILL(to, floats, value) \\\n"
    "    gemmgrade_write(gemmgrade_host_record, 2, __LINE__, to, \\\n"
    "        gemmgrade_argument(value), floats)\n"
    "#define SGEMM_LAUNCH(...) GEMMGRADE_CALL(GEMMGRADE_LAUNCH, __VA_ARGS__, GEMMGRADE_ENDS, \\\n"
    "    GEMMGRADE_ENDS, GEMMGRADE_ENDS, GEMMGRADE_ENDS, GEMMGRADE_ENDS)\n"
    "#define GEMMGRADE_CALL(macro, ...) macro(__VA_ARGS__)\n"
    "#define GEMMGRADE_LAUNCH(name, global_sizes, local_sizes, ...) do { \\\n"
    "    gemmgrade_launch(gemmgrade_host_record, __LINE__, #name, \\\n"
    "        gemmgrade_sizes_in_brackets global_sizes, \\\n"
    "        gemmgrade_sizes_in_brackets local_sizes); \\\n"
    "    GEMMGRADE_FROM_1(__VA_ARGS__) \\\n"
    "    if (gemmgrade_host_record->step_count > 256) return; } while (0)\n"
    "#define SGEMM_HOST \\\n"
    "    void gemmgrade_body(__global gemmgrade_record *, sgemm_buffer, sgemm_buffer, \\\n"
    "                        sgemm_buffer, int, int, int); \\\n"
    "    __kernel void gemmgrade_host(__global gemmgrade_record *gemmgrade_r, int gemmgrade_m, \\\n"
    "                                 int gemmgrade_n, int gemmgrade_k) { \\\n"
    "        gemmgrade_body(gemmgrade_r, (sgemm_buffer){1}, (sgemm_buffer){2}, \\\n"
    "                       (sgemm_buffer){3}, gemmgrade_m, gemmgrade_n, gemmgrade_k); } \\\n"
    "    void gemmgrade_body(__global gemmgrade_record *gemmgrade_host_record, sgemm_buffer A, \\\n"
    "                        sgemm_buffer B, sgemm_buffer C, int M, int N, int K)\n";

static const struct unit_part host_parts[] = {
    {.text = types},     {.text = values}, {.text = recording},
    {.text = arguments}, {.text = calls},  {0},
};

static bool file_names_host(const struct source_file *file)
{
    struct lexer lexer = {.next = buffer_text(&file->text)};
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        if (token_is(&token, "SGEMM_HOST"))
            return true;
    return false;
}

struct unit_frame frame_for(const struct source *source)
{
    struct unit_frame frame = plan_frame;
    for (size_t i = 0; i < source->file_count; i++)
        if (file_names_host(&source->files[i]))
            frame.opening = host_parts;
    return frame;
}

#include "harness/plan/signature.h"

#include "harness/source/code.h"

#include <string.h>
#include <strings.h>

static const char usual_signature[] = "__kernel void sgemm(__global float *A, __global float *B, "
                                      "__global float *C, int M, int N, int K)\n";

static const struct scalar_type {
    const char *names;
    size_t size;
    bool real;
} scalar_types[] = {
    {"int uint unsigned signed", 4, false},
    {"long ulong size_t ptrdiff_t", 8, false},
    {"short ushort", 2, false},
    {"char uchar", 1, false},
    {"float", 4, true},
    {"double", 8, true},
};

/* What arguments with these names usually mean. */
static const struct {
    const char *name, *value;
} usual_values[] = {
    {"m", "M"},   {"n", "N"},   {"k", "K"},        {"lda", "K"},
    {"ldb", "N"}, {"ldc", "N"}, {"alpha", "1.0f"}, {"beta", "0.0f"},
};

struct binder {
    const struct signature *signature;
    const struct declaration *declaration;
    const struct source *source;
    struct code *code; /* read only when it is needed */
    const struct parameter *scalars[PARAMETERS_MOST];
    size_t scalar_count;
    struct finding *fault;
    struct buffer *detail;
};

/* NULL if it cannot be read, and then the advice is only less exact. */
static const struct code *binder_code(struct binder *binder)
{
    struct error ignored;
    if (!binder->code)
        binder->code = code_read(binder->source, (struct shape){1, 1, 1}, &ignored);
    return binder->code;
}

static const struct scalar_type *scalar_type_named(const struct token *name)
{
    for (size_t i = 0; i < COUNT_OF(scalar_types); i++)
        if (token_among(name, scalar_types[i].names))
            return &scalar_types[i];
    return NULL;
}

/* The last word of the parameter's type, through typedefs. */
static struct token type_word(struct binder *binder, const struct parameter *parameter)
{
    struct lexer lexer = {.next = parameter->type};
    struct token word = {.text = ""};
    for (struct token token; (token = lexer_next(&lexer)).kind == TOKEN_NAME;)
        word = token;
    if (scalar_type_named(&word) || text_starts_with(word.text, "float"))
        return word;
    const struct code *code = binder_code(binder);
    return code ? *code_resolve_type(code, &word) : word;
}

static bool absence_explain(struct binder *binder)
{
    char names[200] = "", first[KERNEL_NAME_SIZE] = "";
    struct lexer lexer = {.next = binder->signature->kernels};
    for (struct token name; (name = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (name.kind != TOKEN_NAME || token_is(&name, PLAN_KERNEL))
            continue;
        text_join(names, sizeof names, ", ", token_spelled(&name).text);
        if (!*first)
            text_copy(first, sizeof first, names);
    }
    binder->fault->kind = FINDING_KERNEL_NOT_FOUND;
    if (!*names) {
        buffer_add(binder->detail, usual_signature);
        return fault_describe(
            binder->fault, "There is no kernel named %s, nor any other. A kernel begins like this:",
            binder->declaration->kernel);
    }
    buffer_printf(binder->detail, "#define SGEMM_KERNEL %s\n", first);
    return fault_describe(
        binder->fault,
        "There is no kernel named %s. The file has: %s. Rename the one to be graded, "
        "or name it with a line like this:",
        binder->declaration->kernel, names);
}

static bool pointer_check(struct binder *binder, const struct parameter *parameter)
{
    if (parameter->space == SPACE_LOCAL)
        return fault_describe(
            binder->fault,
            "The argument %s is a __local pointer, and the harness passes none. Declare it at the "
            "top of the kernel instead, as an array of fixed size: __local float %s[16 * 16];",
            parameter->name, parameter->name);
    struct token type = type_word(binder, parameter);
    if (text_starts_with(type.text, "double") || text_starts_with(type.text, "half"))
        return fault_describe(
            binder->fault,
            "The argument %s points to %.*s, but A, B and C hold 32-bit floats. Make "
            "it a pointer to float, or to a vector such as float4.",
            parameter->name, type.length, type.text);
    return true;
}

static bool pointers_bind(struct binder *binder, struct step *step)
{
    size_t pointers = 0;
    for (size_t i = 0; i < step->argument_count; i++) {
        const struct parameter *parameter = &binder->signature->parameters[i];
        if (parameter->space == SPACE_PRIVATE) {
            step->arguments[i].kind = ARGUMENT_SCALAR;
            binder->scalars[binder->scalar_count++] = parameter;
        } else if (!pointer_check(binder, parameter)) {
            return false;
        } else {
            step->arguments[i] = (struct argument){ARGUMENT_BUFFER, .buffer = pointers++};
        }
    }
    if (pointers == MATRIX_COUNT)
        return true;
    buffer_add(binder->detail, usual_signature);
    return fault_describe(
        binder->fault,
        "%s must take exactly three __global pointers, for A, B and C in that order, "
        "but it takes %zu. The usual form is in the last line below.",
        binder->declaration->kernel, pointers);
}

static const char *usual_value_of(const struct parameter *parameter)
{
    for (size_t i = 0; i < COUNT_OF(usual_values); i++)
        if (strcasecmp(parameter->name, usual_values[i].name) == 0)
            return usual_values[i].value;
    return NULL;
}

static bool is_named_as_size(const struct parameter *parameter)
{
    return strlen(parameter->name) == 1 && usual_value_of(parameter);
}

/* Writes the line to add, and into `extras` the names of the arguments that are not sizes. */
static void scalars_suggest(struct binder *binder, char *extras, size_t size)
{
    static const char *const sizes[] = {"M", "N", "K"};
    bool by_name = false;
    for (size_t i = 0; i < binder->scalar_count; i++)
        by_name |= is_named_as_size(binder->scalars[i]);
    buffer_add(binder->detail, "#define SGEMM_SCALARS");
    for (size_t i = 0; i < binder->scalar_count; i++) {
        const struct parameter *scalar = binder->scalars[i];
        bool is_size = by_name ? is_named_as_size(scalar) : i < COUNT_OF(sizes);
        const char *value = is_size && !by_name ? sizes[i] : usual_value_of(scalar);
        buffer_printf(binder->detail, "%s %s", i ? "," : "", value ? value : "0");
        if (!value)
            buffer_printf(binder->detail, " /* %s */", scalar->name);
        if (!is_size)
            text_join(extras, size, ", ", scalar->name);
    }
    buffer_add(binder->detail, "\n");
}

static bool count_explain(struct binder *binder)
{
    const struct declaration *declaration = binder->declaration;
    char extras[160] = "";
    scalars_suggest(binder, extras, sizeof extras);
    if (declaration->has_scalars)
        return fault_describe(
            binder->fault,
            "SGEMM_SCALARS must have one value for each argument of %s that is not a pointer: that "
            "is %zu, but it has %zu. The #define below has the right number.",
            declaration->kernel, binder->scalar_count, declaration->scalar_count);
    if (binder->scalar_count < declaration->scalar_count)
        return fault_describe(
            binder->fault,
            "%s takes %zu of the three sizes M, N and K, and the matrices need not be square. Add "
            "the missing arguments, or give yours their values with the #define below.",
            declaration->kernel, binder->scalar_count);
    binder->fault->kind = FINDING_EXTRA_ARGUMENT;
    return fault_describe(
        binder->fault,
        "%s takes more than A, B, C, M, N and K, and nothing gives a value for %s. "
        "Add the #define below, with the values that your own host code would pass. "
        "They may be expressions in M, N and K.",
        declaration->kernel, extras);
}

static void scalar_convert(const struct scalar *scalar, const struct scalar_type *type,
                           struct argument *argument)
{
    union {
        uint8_t one;
        uint16_t two;
        uint32_t four;
        int64_t eight;
        float single;
        double wide;
    } value = {.eight = scalar->whole};
    if (type->real && type->size == sizeof(float))
        value.single = scalar->real;
    else if (type->real)
        value.wide = scalar->real;
    else if (type->size == 1)
        value.one = (uint8_t)scalar->whole;
    else if (type->size == 2)
        value.two = (uint16_t)scalar->whole;
    else if (type->size == 4)
        value.four = (uint32_t)scalar->whole;
    argument->size = type->size;
    memcpy(argument->bytes, &value, type->size);
}

static bool scalars_bind(struct binder *binder, struct step *step)
{
    if (binder->scalar_count != binder->declaration->scalar_count)
        return count_explain(binder);
    for (size_t i = 0; i < binder->scalar_count; i++) {
        const struct parameter *parameter = binder->scalars[i];
        struct token word = type_word(binder, parameter);
        const struct scalar_type *type = scalar_type_named(&word);
        if (!type)
            return fault_describe(
                binder->fault,
                "The argument %s has type %s, which the harness cannot pass. Use a "
                "plain number, such as an int or a float.",
                parameter->name, parameter->type);
        scalar_convert(&binder->declaration->scalars[i], type,
                       &step->arguments[parameter - binder->signature->parameters]);
    }
    return true;
}

static bool arguments_bind(struct binder *binder, struct step *step)
{
    if (!binder->signature->found)
        return absence_explain(binder);
    if (binder->signature->parameter_count > PARAMETERS_MOST)
        return fault_describe(binder->fault, "%s has more than %d arguments.",
                              binder->declaration->kernel, PARAMETERS_MOST);
    step->argument_count = binder->signature->parameter_count;
    return pointers_bind(binder, step) && scalars_bind(binder, step);
}

bool signature_bind(const struct signature *signature, const struct declaration *declaration,
                    const struct source *source, struct step *step, struct finding *fault,
                    struct buffer *detail)
{
    *step = (struct step){.geometry = declaration->geometry,
                          .local_memory_bytes = signature->local_memory_bytes};
    text_copy(step->kernel, sizeof step->kernel, declaration->kernel);
    *fault = (struct finding){.kind = FINDING_BAD_SIGNATURE};
    buffer_clear(detail);
    struct binder binder = {signature, declaration, source, .fault = fault, .detail = detail};
    bool ok = arguments_bind(&binder, step);
    struct function kernel;
    if (!ok && binder_code(&binder) && code_find_kernel(binder.code, declaration->kernel, &kernel))
        unit_locate(&binder.code->unit, kernel.name->line, fault);
    fault->detail = detail->length ? detail->data : NULL;
    code_free(binder.code);
    return ok;
}

#include "harness/plan/binder.h"

#include "harness/source/code.h"

#include <string.h>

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

bool binder_finish(struct binder *binder, bool ok)
{
    if (!ok && binder->detail->length > 0)
        binder->fault->detail = binder->detail->data;
    code_free(binder->code);
    return ok;
}

const struct code *binder_code(struct binder *binder)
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

void binder_list_kernels(const struct binder *binder, char *names, size_t size)
{
    struct lexer lexer = {.next = binder->signature->kernels};
    names[0] = '\0';
    for (struct token name; (name = lexer_next(&lexer)).kind != TOKEN_END;)
        if (name.kind == TOKEN_NAME && !text_starts_with(name.text, OWN_NAME_PREFIX))
            text_join(names, size, ", ", token_spelled(&name).text);
}

bool binder_start(struct binder *binder, struct step *step)
{
    const struct signature *signature = binder->signature;
    if (signature->parameter_count > PARAMETERS_MOST)
        return fault_describe(binder->fault, "%s has more than %d arguments.", step->kernel,
                              PARAMETERS_MOST);
    for (size_t i = 0; i < signature->parameter_count; i++)
        if (signature->parameters[i].space == SPACE_IMAGE)
            return fault_describe(binder->fault,
                                  "The argument %s is an image (%s), and the harness passes only "
                                  "buffers. Declare it as __global float *%s, and index it.",
                                  signature->parameters[i].name, signature->parameters[i].type,
                                  signature->parameters[i].name);
    step->argument_count = signature->parameter_count;
    step->local_memory_bytes = signature->local_memory_bytes;
    return true;
}

bool binder_points_to_floats(struct binder *binder, size_t place)
{
    return text_starts_with(type_word(binder, &binder->signature->parameters[place]).text, "float");
}

bool binder_give_buffer(struct binder *binder, struct step *step, size_t place, size_t buffer)
{
    const struct parameter *parameter = &binder->signature->parameters[place];
    struct token type = type_word(binder, parameter);
    if (buffer < MATRIX_COUNT &&
        (text_starts_with(type.text, "double") || text_starts_with(type.text, "half")))
        return fault_describe(binder->fault,
                              "The argument %s points to %.*s, but A, B and C hold 32-bit floats. "
                              "Make it a pointer to float, or to a vector such as float4.",
                              parameter->name, type.length, type.text);
    step->arguments[place] = (struct argument){ARGUMENT_BUFFER, .buffer = buffer,
                                               .is_constant = parameter->space == SPACE_CONSTANT};
    return true;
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
    *argument = (struct argument){ARGUMENT_SCALAR, .size = type->size};
    memcpy(argument->bytes, &value, type->size);
}

bool binder_give_scalar(struct binder *binder, struct step *step, size_t place,
                        struct scalar scalar)
{
    const struct parameter *parameter = &binder->signature->parameters[place];
    struct token word = type_word(binder, parameter);
    const struct scalar_type *type = scalar_type_named(&word);
    if (!type)
        return fault_describe(binder->fault,
                              "The argument %s has type %s, which the harness cannot pass. Use a "
                              "plain number, such as an int or a float.",
                              parameter->name, parameter->type);
    scalar_convert(&scalar, type, &step->arguments[place]);
    return true;
}

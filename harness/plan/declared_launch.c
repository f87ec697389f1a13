#include "harness/plan/declared_launch.h"

#include "harness/plan/binder.h"
#include "harness/source/code.h"

#include <string.h>
#include <strings.h>

static const char usual_signature[] = "__kernel void sgemm(__global float *A, __global float *B, "
                                      "__global float *C, int M, int N, int K)\n";

/* What arguments with these names usually mean. */
static const struct {
    const char *name, *value;
} usual_values[] = {
    {"m", "M"},   {"n", "N"},   {"k", "K"},        {"lda", "K"},
    {"ldb", "N"}, {"ldc", "N"}, {"alpha", "1.0f"}, {"beta", "0.0f"},
};

/* The kernel's arguments that are not pointers. */
struct scalar_list {
    size_t places[PARAMETERS_MOST];
    size_t count;
};

static bool absence_explain(struct binder *binder, const char *kernel)
{
    char names[200];
    binder_list_kernels(binder, names, sizeof names);
    binder->fault->kind = FINDING_KERNEL_NOT_FOUND;
    if (!*names) {
        buffer_add(binder->detail, usual_signature);
        return fault_describe(
            binder->fault,
            "There is no kernel named %s, nor any other. A kernel begins like this:", kernel);
    }
    buffer_printf(binder->detail, "#define SGEMM_KERNEL %.*s\n", (int)strcspn(names, ","), names);
    return fault_describe(
        binder->fault,
        "There is no kernel named %s. The file has: %s. Rename the one to be graded, "
        "or name it with a line like this:",
        kernel, names);
}

static bool pointers_bind(struct binder *binder, struct step *step, struct scalar_list *scalars)
{
    size_t pointers = 0;
    for (size_t i = 0; i < step->argument_count; i++) {
        const struct parameter *parameter = &binder->signature->parameters[i];
        if (parameter->space == SPACE_LOCAL)
            return fault_describe(
                binder->fault,
                "The argument %s is a __local pointer, and nothing says how large. Declare it at "
                "the top of the kernel instead, as in __local float %s[16 * 16]; or launch the "
                "kernel from a host function, SGEMM_HOST, and pass SGEMM_LOCAL_BYTES(1024).",
                parameter->name, parameter->name);
        if (parameter->space == SPACE_PRIVATE)
            scalars->places[scalars->count++] = i;
        else if (!binder_give_buffer(binder, step, i, pointers++))
            return false;
    }
    if (pointers == MATRIX_COUNT)
        return true;
    buffer_add(binder->detail, usual_signature);
    return fault_describe(
        binder->fault,
        "%s must take exactly three __global pointers, for A, B and C in that order, "
        "but it takes %zu. %sThe usual form is in the last line below.",
        step->kernel, pointers,
        pointers > MATRIX_COUNT ? "More buffers need a host function, SGEMM_HOST. " : "");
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
static void scalars_suggest(struct binder *binder, const struct scalar_list *scalars, char *extras,
                            size_t size)
{
    static const char *const sizes[] = {"M", "N", "K"};
    bool by_name = false;
    for (size_t i = 0; i < scalars->count; i++)
        by_name |= is_named_as_size(&binder->signature->parameters[scalars->places[i]]);
    buffer_add(binder->detail, "#define SGEMM_SCALARS");
    for (size_t i = 0; i < scalars->count; i++) {
        const struct parameter *scalar = &binder->signature->parameters[scalars->places[i]];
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

static bool count_explain(struct binder *binder, const struct declaration *declaration,
                          const struct scalar_list *scalars)
{
    char extras[160] = "";
    scalars_suggest(binder, scalars, extras, sizeof extras);
    if (declaration->has_scalars)
        return fault_describe(
            binder->fault,
            "SGEMM_SCALARS must have one value for each argument of %s that is not a pointer: that "
            "is %zu, but it has %zu. The #define below has the right number.",
            declaration->kernel, scalars->count, declaration->scalar_count);
    if (scalars->count < declaration->scalar_count)
        return fault_describe(
            binder->fault,
            "%s takes %zu of the three sizes M, N and K, and the matrices need not be square. Add "
            "the missing arguments, or give yours their values with the #define below.",
            declaration->kernel, scalars->count);
    binder->fault->kind = FINDING_EXTRA_ARGUMENT;
    return fault_describe(
        binder->fault,
        "%s takes more than A, B, C, M, N and K, and nothing gives a value for %s. "
        "Add the #define below, with the values that your own host code would pass. "
        "They may be expressions in M, N and K.",
        declaration->kernel, extras);
}

static bool arguments_bind(struct binder *binder, const struct declaration *declaration,
                           struct step *step)
{
    struct scalar_list scalars = {0};
    if (!binder->signature->found)
        return absence_explain(binder, step->kernel);
    if (!binder_start(binder, step) || !pointers_bind(binder, step, &scalars))
        return false;
    if (scalars.count != declaration->scalar_count)
        return count_explain(binder, declaration, &scalars);
    for (size_t i = 0; i < scalars.count; i++)
        if (!binder_give_scalar(binder, step, scalars.places[i], declaration->scalars[i]))
            return false;
    return true;
}

bool declared_launch_bind(const struct signature *signature, const struct declaration *declaration,
                          const struct source *source, struct step *step, struct finding *fault,
                          struct buffer *detail)
{
    *step = (struct step){STEP_LAUNCH, .geometry = declaration->geometry};
    text_copy(step->kernel, sizeof step->kernel, declaration->kernel);
    *fault = (struct finding){.kind = FINDING_BAD_SIGNATURE};
    buffer_clear(detail);
    struct binder binder = {signature, source, fault, .detail = detail};
    bool ok = arguments_bind(&binder, declaration, step);
    struct function kernel;
    if (!ok && binder_code(&binder) && code_find_kernel(binder.code, step->kernel, &kernel))
        unit_locate(&binder.code->unit, kernel.name->line, fault);
    return binder_finish(&binder, ok);
}

#include "harness/explain/review.h"

#include "harness/source/code.h"

#include <string.h>

#define ITEMS_REVIEWED_MOST 256

static const struct shape aligned_shape = {SHAPE_ALIGNMENT, SHAPE_ALIGNMENT, SHAPE_ALIGNMENT};
static const struct shape odd_shape = {67, 45, 29};

static bool is_defined_too_late(struct code *code, const struct token *name,
                                const struct finding *use, struct finding *definition)
{
    const struct macro *macro = macros_find(&code->macros, name);
    return macro && macro->name->line > name->line && strcmp(use->file, LAUNCH_HEADER) == 0 &&
           unit_locate(&code->unit, macro->name->line, definition) &&
           strcmp(definition->file, LAUNCH_HEADER) != 0;
}

/* Leaves the summary empty if testing this undefined name is no trap. */
static void trap_describe(struct code *code, const struct token *name, struct finding *finding)
{
    struct finding definition = {0};
    if (!unit_locate(&code->unit, name->line, finding))
        return;
    bool compares = !strstr(finding->source, "ifdef");
    if (is_defined_too_late(code, name, finding, &definition))
        finding_say(finding,
                    "%.*s is not yet defined here, so it counts as 0: " LAUNCH_HEADER
                    " is read before %s, which defines it at line %d. Move that #define above this "
                    "line.",
                    name->length, name->text, definition.file, definition.line);
    else if (compares && token_among(name, "M N K"))
        finding_say(finding,
                    "Under #if, %c is always 0: it is an argument, which the preprocessor cannot "
                    "see. Define SGEMM_PER_SHAPE and test SGEMM_%c instead.",
                    name->text[0], name->text[0]);
    else if (compares && token_among(name, "SGEMM_M SGEMM_N SGEMM_K"))
        finding_say(finding,
                    "%.*s is always 0 here, because the file does not define SGEMM_PER_SHAPE. Add "
                    "#define SGEMM_PER_SHAPE.",
                    name->length, name->text);
}

static bool traps_note(struct code *code, struct result *result, struct error *error)
{
    bool ok = true;
    int noted = 0;
    for (size_t i = 0; ok && noted < 3 && i < MIN_OF(code->undefined.count, ITEMS_REVIEWED_MOST);
         i++) {
        struct finding finding = {.kind = FINDING_SIZE_UNDER_IF};
        trap_describe(code, &code->undefined.items[i], &finding);
        noted += *finding.summary != '\0';
        ok = !*finding.summary || result_add_finding(result, &finding, error);
    }
    return ok;
}

static void subscripts_skip(struct span *rest)
{
    while (token_is(span_peek(*rest, 0), "["))
        span_take_group(rest);
}

/* If `rest` declares an array with no values whose first use adds to it, returns that use. */
static const struct token *unset_sum_find(struct span rest)
{
    const struct token *name = span_take(&rest);
    if (name->kind != TOKEN_NAME || !token_is(span_peek(rest, 0), "["))
        return NULL;
    subscripts_skip(&rest);
    if (!span_accept(&rest, ";"))
        return NULL;
    while (rest.at != rest.end && !token_equal(rest.at, name))
        span_take(&rest);
    const struct token *use = span_take(&rest);
    subscripts_skip(&rest);
    if (span_accept(&rest, "."))
        span_take(&rest);
    if (span_accept(&rest, "=")) {
        struct span value = span_take_until(&rest, ";");
        return span_find(value, token_spelled(name).text) ? use : NULL;
    }
    return span_accept(&rest, "+=") ? use : NULL;
}

/* Compilers warn of an unset variable, but not of an unset array. */
static bool unset_sums_note(const struct code *code, struct result *result, struct error *error)
{
    struct function function;
    int arrays = 0;
    for (struct span rest = span_of(&code->tokens); function_take(&rest, &function);) {
        for (struct span body = function.body; body.at != body.end;) {
            if (!token_among(span_take(&body), "float float2 float4 float8 float16") ||
                !token_is(span_peek(body, 1), "[") || arrays++ >= ITEMS_REVIEWED_MOST)
                continue;
            const struct token *use = unset_sum_find(body);
            struct finding finding = {.kind = FINDING_COMPILER_WARNING};
            if (!use || !unit_locate(&code->unit, use->line, &finding))
                continue;
            finding_say(&finding,
                        "warning: array '%s' is uninitialized when it is first added to here. An "
                        "array starts as garbage, not as zeros: set every element first.",
                        token_spelled(use).text);
            return result_add_finding(result, &finding, error);
        }
    }
    return true;
}

/* Oclgrind takes the device's side of an #if, except in these two cases. */
static bool other_side_flag(const struct code *code, struct result *result, struct error *error)
{
    const struct token *assembly =
        code->unit.source->device_macros.length ? code_assembly(code) : NULL;
    const struct token *test = span_find(span_of(&code->written), "__has_builtin");
    struct finding finding = {.kind = FINDING_NOT_INSPECTED};
    if (!(assembly || test) ||
        !unit_locate(&code->unit, (assembly ? assembly : test)->line, &finding))
        return true;
    finding_say(
        &finding,
        "%s, so the side of the #if that is inspected may not be the one that the device runs.",
        assembly ? "Assembly cannot be inspected"
                 : "__has_builtin differs from one compiler to the next");
    return result_add_finding(result, &finding, error);
}

static bool shape_review(const struct source *source, struct shape shape, struct result *result,
                         struct error *error)
{
    struct code *code = code_read(source, shape, error);
    /* A source too large to assemble is refused at the build, so here it has nothing to note. */
    if (!code)
        return error->kind == ERROR_SUBMISSION;
    bool ok = traps_note(code, result, error) && unset_sums_note(code, result, error) &&
              other_side_flag(code, result, error);
    code_free(code);
    return ok;
}

bool source_review(const struct source *source, struct result *result, struct error *error)
{
    return shape_review(source, aligned_shape, result, error) &&
           (!source->per_shape || shape_review(source, odd_shape, result, error));
}

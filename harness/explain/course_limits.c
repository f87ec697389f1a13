#include "harness/explain/course_limits.h"

#include "harness/source/code.h"
#include "harness/source/expression.h"

#include <string.h>

static bool excess_describe(const struct course_gpu *gpu, const char *what, double amount,
                            const char *unit, int limit, struct finding *finding)
{
    if (!gpu->name[0] || limit == 0 || amount <= limit)
        return false;
    *finding = (struct finding){.kind = FINDING_EXCEEDS_COURSE_GPU};
    finding_say(finding, "The course's %s may refuse this: %s %.0f %s, and the limit there is %d.",
                gpu->name, what, amount, unit, limit);
    return true;
}

/* A matrix is as large as the largest case that the student knows of on that GPU. */
static double bytes_on_gpu(const struct plan *plan, size_t buffer,
                           const struct assignment *assignment)
{
    size_t bytes = plan->buffers[buffer].bytes;
    for (size_t i = 0; buffer < MATRIX_COUNT && i < assignment->case_count; i++) {
        const struct test_case *test_case = &assignment->cases[i];
        struct sides sides = sides_of(test_case->shape, (enum matrix)buffer);
        if (!test_case->hidden && case_runs_on(test_case, DEVICE_GPU))
            bytes = MAX_OF(bytes, sides.rows * sides.columns * sizeof(float));
    }
    return (double)bytes;
}

static bool launch_exceeds(const struct plan *plan, const struct step *step,
                           const struct assignment *assignment, struct finding *finding)
{
    const struct course_gpu *gpu = &assignment->course_gpu;
    const size_t *local = step->geometry.local;
    for (size_t i = 0; i < step->argument_count; i++) {
        const struct argument *argument = &step->arguments[i];
        char what[96];
        text_format(what, sizeof what, "%s is __constant rather than __global, and takes up to",
                    plan->buffers[argument->buffer].name);
        if (argument->is_constant &&
            excess_describe(gpu, what, bytes_on_gpu(plan, argument->buffer, assignment), "bytes",
                            gpu->constant_memory_bytes, finding))
            return true;
    }
    return excess_describe(gpu, "a work-group has",
                           (double)local[0] * (double)local[1] * (double)local[2], "work-items",
                           gpu->work_group_size, finding) ||
           excess_describe(gpu, "a work-group has", (double)local[2],
                           "work-items in its third dimension", gpu->work_group_depth, finding) ||
           excess_describe(gpu, "it takes", (double)step->local_memory_bytes,
                           "bytes of __local memory", gpu->local_memory_bytes, finding);
}

bool plan_exceeds_course_gpu(const struct plan *plan, const struct unit *unit,
                             const struct assignment *assignment, struct finding *finding)
{
    for (size_t i = 0; i < plan->step_count; i++)
        if (launch_exceeds(plan, &plan->steps[i], assignment, finding)) {
            finding_name_step(finding, plan, i, unit);
            return true;
        }
    return false;
}

/* Of a built-in type such as "uchar" or "float4"; 0 for any other word. */
static double type_bytes(const struct token *type)
{
    static const struct {
        const char *name;
        int bytes;
    } types[] = {{"char", 1},  {"short", 2}, {"half", 2},  {"int", 4},
                 {"float", 4}, {"long", 8},  {"double", 8}};
    struct spelling word = token_spelled(type);
    const char *name = word.text + (word.text[0] == 'u');
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        long lanes = 1;
        size_t length = strlen(types[i].name);
        if (text_starts_with(name, types[i].name) &&
            (!name[length] || text_to_long(name + length, 2, 16, &lanes)))
            return (double)(types[i].bytes * lanes);
    }
    return 0;
}

static bool no_operand(struct evaluator *evaluator, struct value *value)
{
    (void)evaluator, (void)value;
    return false;
}

/* `rest` follows the word __constant. 0 unless it declares an array whose size can be read. */
static double array_bytes(const struct code *code, struct span rest)
{
    double bytes = 0;
    while (span_peek(rest, 0)->kind == TOKEN_NAME) {
        double of_type = type_bytes(code_resolve_type(code, span_take(&rest)));
        bytes = MAX_OF(bytes, of_type);
    }
    if (!token_is(span_peek(rest, 0), "["))
        return 0;
    bool is_counted = true;
    while (token_is(span_peek(rest, 0), "[")) {
        struct span inside = span_take_group(&rest);
        struct value length =
            expression_evaluate(&(struct evaluator){.operand = no_operand}, inside);
        is_counted = is_counted && inside.at != inside.end;
        bytes *= length.known ? (double)length.number : 1;
    }
    if (is_counted)
        return bytes;
    if (!span_accept(&rest, "=") || !token_is(span_peek(rest, 0), "{"))
        return 0;
    double count = 0;
    for (struct span values = span_take_group(&rest); values.at != values.end; count++)
        span_take_until(&values, ",");
    return bytes * count;
}

bool constant_arrays_review(const struct source *source, const struct course_gpu *gpu,
                            struct result *result, struct error *error)
{
    struct code *code = code_read(source, result->cases[0].shape, error);
    if (!code)
        return error->kind == ERROR_SUBMISSION; /* the build will report that */
    struct finding finding;
    bool exceeds = false;
    double bytes = 0;
    int depth = 0; /* within round brackets, an array is an argument */
    for (struct span rest = span_of(&code->tokens); rest.at != rest.end && !exceeds;) {
        const struct token *token = span_take(&rest);
        depth += token_is(token, "(") - token_is(token, ")");
        if (depth > 0 || !token_among(token, "__constant constant"))
            continue;
        bytes += array_bytes(code, rest);
        exceeds = excess_describe(gpu, "the __constant arrays up to this one take", bytes, "bytes",
                                  gpu->constant_memory_bytes, &finding);
        if (exceeds)
            unit_locate(&code->unit, token->line, &finding);
    }
    code_free(code);
    return !exceeds || result_add_finding(result, &finding, error);
}

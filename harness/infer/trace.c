#include "harness/infer/trace.h"

#include "harness/infer/operand.h"
#include "harness/infer/statement.h"

#include <stdlib.h>
#include <string.h>

#define LOCAL_FLOATS_MOST (1 << 17)
/* Counted in tokens, never in seconds, so that a file always gets the same launch. */
#define STEPS_IN_A_TRACE 400000
#define STEPS_IN_ALL 30000000

/* Reads the constants and enumerations from the text between two functions. */
static void constants_read(struct tracer *tracer, struct span text)
{
    struct evaluator evaluator = tracer->evaluator;
    for (evaluator.rest = text; evaluator.rest.at != evaluator.rest.end;) {
        const struct token *name = span_take(&evaluator.rest);
        if (name->kind == TOKEN_NAME && span_accept(&evaluator.rest, "="))
            variable_add(tracer, (struct variable){name, expression_take(&evaluator), 0, 0});
    }
}

struct tracer *tracer_create(const struct code *code, const char *kernel,
                             const struct call_values *arguments, struct shape shape)
{
    int stamp_count = shape.m * shape.n + LOCAL_FLOATS_MOST;
    struct tracer *tracer = calloc(1, sizeof *tracer + (size_t)stamp_count * sizeof(uint16_t));
    if (!tracer)
        return NULL;
    outline_read(code, kernel, &tracer->outline);
    tracer->arguments = *arguments;
    tracer->evaluator = (struct evaluator){.operand = operand_trace, .context = tracer};
    tracer->call = function_run;
    tracer->stamp_count = stamp_count;
    tracer->arrays[ARRAY_C].size = shape.m * shape.n;
    tracer->array_count = ARRAY_C + 1;
    tracer->steps_left = STEPS_IN_A_TRACE;
    tracer->work_left = STEPS_IN_ALL;
    const struct token *start = code->tokens.items;
    for (size_t i = 0; i < tracer->outline.function_count; i++) {
        constants_read(tracer, (struct span){start, tracer->outline.functions[i].name});
        start = tracer->outline.functions[i].body.end;
    }
    tracer->constant_count = tracer->variable_count;
    return tracer;
}

struct trace tracer_follow(struct tracer *tracer, const struct work_item *item)
{
    if (++tracer->stamp == 0) {
        memset(tracer->stamps, 0, (size_t)tracer->stamp_count * sizeof(uint16_t));
        tracer->stamp = 1;
    }
    tracer->item = *item;
    tracer->trace = (struct trace){.lost = !tracer->outline.kernel.name};
    tracer->variable_count = tracer->constant_count;
    tracer->array_count = ARRAY_C + 1;
    tracer->steps_left = STEPS_IN_A_TRACE;
    function_run(tracer, &tracer->outline.kernel, &tracer->arguments);
    int locals = tracer->array_count - ARRAY_C - 1;
    tracer->trace.uses_local = locals > 0;
    for (int i = ARRAY_C + 1; i < tracer->array_count; i++)
        tracer->trace.local_reached += (double)tracer->arrays[i].reached / tracer->arrays[i].size;
    tracer->trace.local_reached /= MAX_OF(locals, 1);
    return tracer->trace;
}

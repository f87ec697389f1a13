#include "harness/infer/tracer.h"

#include <stdlib.h>
#include <string.h>

#define LOCAL_FLOATS_MOST (1 << 17)
/* Counted in tokens, never in seconds, so that a file always gets the same launch. */
#define STEPS_IN_A_TRACE 400000
#define STEPS_IN_ALL 30000000

static struct value evaluate_constant(const struct tracer *tracer, struct span *rest)
{
    struct evaluator evaluator = tracer->evaluator;
    evaluator.rest = *rest;
    struct value value = expression_take(&evaluator);
    *rest = evaluator.rest;
    return value;
}

/* Reads typedefs, constants and enumerations from the text between two functions. */
static void declarations_read(struct tracer *tracer, const struct code *code, struct span rest)
{
    while (rest.at != rest.end) {
        const struct token *token = span_take(&rest);
        if (token_is(token, "typedef") && tracer->typedef_count < TYPEDEFS_MOST) {
            struct span words = span_take_until(&rest, ";");
            const struct token *name = span_peek(words, (size_t)(words.end - words.at) - 1);
            tracer->typedefs[tracer->typedef_count].name = name;
            tracer->typedefs[tracer->typedef_count++].meaning = code_resolve_type(code, name);
        } else if (token->kind == TOKEN_NAME && span_accept(&rest, "=")) {
            variable_add(tracer, (struct variable){token, evaluate_constant(tracer, &rest), 0, 0});
        }
    }
}

static void program_read(struct tracer *tracer, const struct code *code)
{
    struct span rest = span_of(&code->tokens);
    struct function function;
    for (const struct token *start = rest.at; function_take(&rest, &function); start = rest.at) {
        declarations_read(tracer, code, (struct span){start, function.name});
        if (token_is(function.name, tracer->plan->kernel))
            tracer->kernel = function;
        if (tracer->function_count < FUNCTIONS_MOST)
            tracer->functions[tracer->function_count++] = function;
    }
    tracer->constant_count = tracer->variable_count;
}

struct tracer *tracer_create(const struct code *code, const struct plan *plan,
                             const struct signature *signature, struct shape shape,
                             struct error *error)
{
    static const struct work_item no_item;
    int stamp_count = shape.m * shape.n + LOCAL_FLOATS_MOST;
    struct tracer *tracer = calloc(1, sizeof *tracer + (size_t)stamp_count * sizeof(uint16_t));
    if (!tracer) {
        (void)error_memory(error);
        return NULL;
    }
    tracer->plan = plan;
    tracer->signature = signature;
    tracer->item = &no_item;
    tracer->evaluator = (struct evaluator){.operand = operand_trace, .context = tracer};
    tracer->stamp_count = stamp_count;
    tracer->arrays[ARRAY_C].size = shape.m * shape.n;
    tracer->array_count = ARRAY_C + 1;
    tracer->steps_left = STEPS_IN_A_TRACE;
    tracer->work_left = STEPS_IN_ALL;
    program_read(tracer, code);
    return tracer;
}

void tracer_free(struct tracer *tracer)
{
    free(tracer);
}

bool tracer_step(struct tracer *tracer, long count)
{
    tracer->steps_left -= count;
    tracer->work_left -= count;
    bool spent = tracer->steps_left < 0 || tracer->work_left < 0;
    tracer->trace.lost |= spent;
    return !spent;
}

static void cell_store(struct tracer *tracer, int array, int index)
{
    struct trace *trace = &tracer->trace;
    if (index >= 0 && index < tracer->arrays[array].size) {
        uint16_t *stamp = &tracer->stamps[tracer->arrays[array].first_stamp + index];
        if (*stamp == tracer->stamp)
            return;
        *stamp = tracer->stamp;
    }
    tracer->new_stores++;
    tracer->arrays[array].reached = MAX_OF(tracer->arrays[array].reached, index + 1);
    if (array != ARRAY_C)
        return;
    trace->lowest = trace->stored ? MIN_OF(trace->lowest, index) : index;
    trace->highest = trace->stored ? MAX_OF(trace->highest, index) : index;
    trace->stored++;
}

void tracer_access(struct tracer *tracer, struct value pointer, bool stores)
{
    int width = MIN_OF(pointer.stride, 16);
    if (!pointer.known || pointer.number > INT32_MAX - 32) {
        tracer->trace.lost |= stores && pointer.array == ARRAY_C;
        return;
    }
    if (pointer.array > ARRAY_C &&
        (pointer.number < 0 || pointer.number + width > tracer->arrays[pointer.array].size)) {
        tracer->trace.leaves_local = true;
        return;
    }
    for (int i = 0; stores && pointer.array && i < width; i++)
        cell_store(tracer, pointer.array, (int)pointer.number + i);
}

static size_t arguments_make(const struct tracer *tracer, struct value *arguments)
{
    size_t count = MIN_OF(tracer->signature->parameter_count, PARAMETERS_MOST);
    size_t scalars = 0, pointers = 0;
    for (size_t i = 0; i < count; i++) {
        arguments[i] = (struct value){0};
        if (tracer->signature->parameters[i].space != SPACE_PRIVATE) {
            if (pointers++ == ARGUMENT_C)
                arguments[i] = (struct value){.known = true, .array = ARRAY_C, .stride = 1};
        } else if (scalars < tracer->plan->scalar_count) {
            arguments[i] = value_known(tracer->plan->scalars[scalars++].whole);
        }
    }
    return count;
}

struct trace tracer_follow(struct tracer *tracer, const struct work_item *item)
{
    struct value arguments[PARAMETERS_MOST];
    if (++tracer->stamp == 0) {
        memset(tracer->stamps, 0, (size_t)tracer->stamp_count * sizeof(uint16_t));
        tracer->stamp = 1;
    }
    tracer->item = item;
    tracer->trace = (struct trace){.lost = !tracer->kernel.name};
    tracer->variable_count = tracer->constant_count;
    tracer->array_count = ARRAY_C + 1;
    tracer->steps_left = STEPS_IN_A_TRACE;
    function_run(tracer, &tracer->kernel, arguments, arguments_make(tracer, arguments));
    int locals = tracer->array_count - ARRAY_C - 1;
    tracer->trace.uses_local = locals > 0;
    for (int i = ARRAY_C + 1; i < tracer->array_count; i++)
        tracer->trace.local_reached += (double)tracer->arrays[i].reached / tracer->arrays[i].size;
    tracer->trace.local_reached /= MAX_OF(locals, 1);
    return tracer->trace;
}

static bool body_asks(const struct tracer *tracer, struct span body, const char *functions,
                      int dimension, bool visited[FUNCTIONS_MOST])
{
    while (body.at != body.end) {
        const struct token *name = span_take(&body);
        if (name->kind != TOKEN_NAME || !span_accept(&body, "("))
            continue;
        if (token_among(name, functions)) {
            while (span_accept(&body, "("))
                continue;
            const struct token *argument = span_peek(body, 0);
            if (argument->kind == TOKEN_NUMBER ? *argument->text - '0' == dimension : dimension < 2)
                return true;
        }
        const struct function *callee = function_find(tracer, name);
        if (!callee || visited[callee - tracer->functions])
            continue;
        visited[callee - tracer->functions] = true;
        if (body_asks(tracer, callee->body, functions, dimension, visited))
            return true;
    }
    return false;
}

bool tracer_asks(const struct tracer *tracer, const char *functions, int dimension)
{
    bool visited[FUNCTIONS_MOST] = {false};
    if (!tracer->kernel.name)
        return dimension < 2;
    return body_asks(tracer, tracer->kernel.body, functions, dimension, visited);
}

const struct function *function_find(const struct tracer *tracer, const struct token *name)
{
    for (size_t i = 0; i < tracer->function_count; i++)
        if (token_equal(tracer->functions[i].name, name))
            return &tracer->functions[i];
    return NULL;
}

struct variable *variable_find(struct tracer *tracer, const struct token *name)
{
    for (size_t i = tracer->variable_count; i-- > 0;)
        if (token_equal(tracer->variables[i].name, name))
            return &tracer->variables[i];
    return NULL;
}

void variable_set(struct variable *variable, struct value value)
{
    if (value.array && variable->stride) {
        value.stride = variable->stride;
        value.rank = 0;
    }
    variable->value = variable->real && !value.array ? (struct value){0} : value;
}

void variable_add(struct tracer *tracer, struct variable variable)
{
    variable_set(&variable, variable.value);
    if (tracer->variable_count < VARIABLES_MOST)
        tracer->variables[tracer->variable_count++] = variable;
}

#include "harness/infer/statement.h"

#define STATEMENTS_DEEPEST 64

enum flow {
    FLOW_ON,
    FLOW_CONTINUE,
    FLOW_BREAK,
    FLOW_RETURN
};

static enum flow statement_run(struct tracer *tracer, struct span *rest);

static struct value evaluate(const struct tracer *tracer, struct span tokens)
{
    return expression_evaluate(&tracer->evaluator, tokens);
}

/* Takes the "[32][33]" of a __local array, and returns a pointer to its start. */
static struct value array_declare(struct tracer *tracer, struct span *rest, int width)
{
    int64_t lengths[RANK_MOST], size = width;
    int rank = 0;
    while (rank < RANK_MOST && token_is(span_peek(*rest, 0), "["))
        lengths[rank++] = evaluate(tracer, span_take_group(rest)).number;
    const struct array *previous = &tracer->arrays[tracer->array_count - 1];
    struct array array = {.first_stamp = previous->first_stamp + previous->size};
    for (int i = 0; i < rank; i++) {
        array.strides[i] = (int)size;
        size *= lengths[rank - 1 - i];
        if (size < 1 || size > tracer->stamp_count - array.first_stamp)
            return (struct value){0};
    }
    if (rank == 0 || tracer->array_count == ARRAYS_MOST)
        return (struct value){0};
    array.size = (int)size;
    tracer->arrays[tracer->array_count] = array;
    return (struct value){true, 0, tracer->array_count++, array.strides[rank - 1], rank - 1};
}

/* Declares one name, as in "*restrict p = q"; `value` is used if it has none of its own. */
static void declarator_run(struct tracer *tracer, struct span text, struct type type,
                           struct value value)
{
    struct variable variable = {.value = value, .real = type.real};
    struct type qualifiers;
    while (span_accept(&text, "*")) {
        variable.stride = type.width;
        type_take(&tracer->outline, &text, &qualifiers);
    }
    if (token_is(span_peek(text, 0), "(")) { /* a pointer to an array */
        struct span inside = span_take_group(&text);
        variable.name = span_peek(inside, 1);
    } else {
        variable.name = span_take(&text);
        if (type.local && !variable.stride && !value.array)
            variable.value = array_declare(tracer, &text, type.width);
    }
    span_take_until(&text, "=");
    if (text.at != text.end)
        variable.value = evaluate(tracer, text);
    variable_add(tracer, variable);
}

/* A declaration or an expression, without its semicolon. */
static void simple_run(struct tracer *tracer, struct span text)
{
    struct type type;
    if (!tracer_step(tracer, text.end - text.at))
        return;
    if (!type_take(&tracer->outline, &text, &type))
        evaluate(tracer, text);
    else
        while (text.at != text.end)
            declarator_run(tracer, span_take_until(&text, ","), type, (struct value){0});
}

/* Takes one statement without running it. */
static struct span statement_take(struct span *rest, int depth)
{
    const struct token *start = rest->at, *word = span_peek(*rest, 0);
    if (depth > STATEMENTS_DEEPEST) {
        rest->at = rest->end;
    } else if (token_is(word, "{")) {
        span_take_group(rest);
    } else if (token_among(word, "if for while switch _Pragma __attribute__")) {
        span_take(rest);
        span_take_group(rest);
        statement_take(rest, depth + 1);
        if (token_is(word, "if") && span_accept(rest, "else"))
            statement_take(rest, depth + 1);
    } else {
        if (span_accept(rest, "do"))
            statement_take(rest, depth + 1);
        span_take_until(rest, ";");
    }
    return (struct span){start, rest->at};
}

static enum flow block_run(struct tracer *tracer, struct span rest)
{
    size_t outer_variables = tracer->variable_count;
    enum flow flow = FLOW_ON;
    if (++tracer->depth > STATEMENTS_DEEPEST)
        tracer_step(tracer, tracer->steps_left + 1);
    while (flow == FLOW_ON && rest.at != rest.end)
        flow = tracer_step(tracer, 1) ? statement_run(tracer, &rest) : FLOW_RETURN;
    tracer->depth--;
    tracer->variable_count = outer_variables;
    return flow;
}

static enum flow if_run(struct tracer *tracer, struct span *rest)
{
    struct value condition = evaluate(tracer, span_take_group(rest));
    struct span if_true = statement_take(rest, 0), if_false = {0};
    if (span_accept(rest, "else"))
        if_false = statement_take(rest, 0);
    if (condition.known)
        return block_run(tracer, condition.number ? if_true : if_false);
    block_run(tracer, if_true);
    block_run(tracer, if_false);
    return FLOW_ON;
}

struct loop {
    struct span condition, step, body;
    bool tests_first;
};

static enum flow loop_run(struct tracer *tracer, struct loop loop)
{
    for (bool tests = loop.tests_first;; tests = true) {
        struct value condition = tests ? evaluate(tracer, loop.condition) : value_known(1);
        if (condition.known && !condition.number)
            return FLOW_ON;
        long stores_before = tracer->new_stores;
        enum flow flow = block_run(tracer, loop.body);
        if (flow == FLOW_RETURN || flow == FLOW_BREAK || tracer->new_stores == stores_before)
            return flow == FLOW_RETURN ? FLOW_RETURN : FLOW_ON;
        simple_run(tracer, loop.step);
    }
}

static enum flow for_run(struct tracer *tracer, struct span *rest)
{
    size_t outer_variables = tracer->variable_count;
    struct span header = span_take_group(rest);
    simple_run(tracer, span_take_until(&header, ";"));
    struct span condition = span_take_until(&header, ";");
    enum flow flow =
        loop_run(tracer, (struct loop){condition, header, statement_take(rest, 0), true});
    tracer->variable_count = outer_variables;
    return flow;
}

static enum flow while_run(struct tracer *tracer, struct span *rest)
{
    struct span condition = span_take_group(rest);
    return loop_run(tracer, (struct loop){condition, {0}, statement_take(rest, 0), true});
}

static enum flow do_run(struct tracer *tracer, struct span *rest)
{
    struct span body = statement_take(rest, 0);
    span_accept(rest, "while");
    return loop_run(tracer, (struct loop){span_take_until(rest, ";"), {0}, body, false});
}

static enum flow return_run(struct tracer *tracer, struct span *rest)
{
    tracer->returned = evaluate(tracer, span_take_until(rest, ";"));
    return FLOW_RETURN;
}

static enum flow statement_run(struct tracer *tracer, struct span *rest)
{
    static const struct {
        const char *word;
        enum flow (*run)(struct tracer *tracer, struct span *rest);
    } statements[] = {{"if", if_run},
                      {"for", for_run},
                      {"while", while_run},
                      {"do", do_run},
                      {"return", return_run}};
    while (span_accept(rest, "_Pragma") || span_accept(rest, "__attribute__"))
        span_take_group(rest);
    const struct token *word = span_peek(*rest, 0);
    if (token_is(word, "{"))
        return block_run(tracer, span_take_group(rest));
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        const struct token *start = rest->at;
        if (span_accept(rest, statements[i].word)) {
            enum flow flow = statements[i].run(tracer, rest);
            return tracer_step(tracer, (rest->at - start) / 4) ? flow : FLOW_RETURN;
        }
    }
    if (token_among(word, "break continue"))
        return token_is(word, "break") ? FLOW_BREAK : FLOW_CONTINUE;
    if (token_is(word, "switch")) /* kernels use it to pick a vector's part, which moves no index */
        return tracer_step(tracer, (statement_take(rest, 0).end - word) / 4) ? FLOW_ON
                                                                             : FLOW_RETURN;
    simple_run(tracer, span_take_until(rest, ";"));
    return FLOW_ON;
}

struct value function_run(struct tracer *tracer, const struct function *function,
                          const struct call_values *arguments)
{
    size_t outer_variables = tracer->variable_count;
    struct span parameters = function->parameters;
    for (size_t i = 0; i < arguments->count && parameters.at != parameters.end; i++) {
        struct span parameter = span_take_until(&parameters, ",");
        struct type type;
        type_take(&tracer->outline, &parameter, &type);
        type.local = false;
        declarator_run(tracer, parameter, type, arguments->items[i]);
    }
    bool returns = block_run(tracer, function->body) == FLOW_RETURN;
    tracer->variable_count = outer_variables;
    return returns ? tracer->returned : (struct value){0};
}

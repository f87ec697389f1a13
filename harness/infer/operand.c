#include "harness/infer/operand.h"

static const struct value unknown;
static const struct token plus = {.text = "+", .length = 1, .kind = TOKEN_SYMBOL};
static const struct token times = {.text = "*", .length = 1, .kind = TOKEN_SYMBOL};

/* What an operand denotes: a variable, a cell of memory, or neither. */
struct lvalue {
    struct value value;
    struct variable *variable;
    struct value address;
};

static struct value geometry_answer(const struct work_item *item, const struct token *name,
                                    struct value dimension)
{
    if (!dimension.known || dimension.number < 0 || dimension.number > 2)
        return unknown;
    int64_t local = item->local[dimension.number], size = item->local_size[dimension.number];
    int64_t group = item->group[dimension.number], count = item->group_count[dimension.number];
    const struct {
        const char *names;
        int64_t answer;
    } answers[] = {
        {"get_local_id", local},
        {"get_group_id", group},
        {"get_global_id", group * size + local},
        {"get_local_size get_enqueued_local_size", size},
        {"get_num_groups", count},
        {"get_global_size", count * size},
        {"get_global_offset", 0},
    };
    for (size_t i = 0; i < COUNT_OF(answers); i++)
        if (token_among(name, answers[i].names))
            return value_known(answers[i].answer);
    return unknown;
}

static struct value arithmetic_answer(const struct token *name, const struct value *arguments)
{
    struct value a = arguments[0], b = arguments[1], c = arguments[2];
    if (!a.known || !b.known)
        return unknown;
    if (token_is(name, "min"))
        return a.number < b.number ? a : b;
    if (token_is(name, "max"))
        return a.number > b.number ? a : b;
    if (token_is(name, "clamp") && c.known)
        return value_known(MIN_OF(MAX_OF(a.number, b.number), c.number));
    if (token_is(name, "mul24"))
        return value_combine(a, &times, b);
    return token_is(name, "mad24") ? value_combine(value_combine(a, &times, b), &plus, c) : unknown;
}

static struct value call_take(struct evaluator *evaluator, const struct token *name)
{
    struct tracer *tracer = evaluator->context;
    struct call_values call = {0};
    struct value *arguments = call.items;
    struct span list = span_take_group(&evaluator->rest);
    while (list.at != list.end && call.count < COUNT_OF(call.items))
        arguments[call.count++] = expression_evaluate(evaluator, span_take_until(&list, ","));
    const struct function *function = outline_function(&tracer->outline, name);
    if (function)
        return tracer->call(tracer, function, &call);
    if (text_starts_with(name->text, "get_"))
        return geometry_answer(&tracer->item, name, arguments[0]);
    if (text_starts_with(name->text, "vstore") && arguments[2].array) {
        arguments[2].stride = name_width(name);
        tracer_access(tracer, value_combine(arguments[2], &plus, arguments[1]), true);
    } else if (text_starts_with(name->text, "vload") && arguments[1].array &&
               arguments[1].array < ARRAY_C) {
        arguments[1].stride = name_width(name);
        tracer_access(tracer, value_combine(arguments[1], &plus, arguments[0]), false);
    } else if (text_starts_with(name->text, "atom")) {
        tracer_access(tracer, arguments[0], true);
    } else if (text_starts_with(name->text, "async_")) {
        tracer->trace.lost |= arguments[0].array == ARRAY_C;
    }
    return arithmetic_answer(name, arguments);
}

static struct lvalue pointer_follow(const struct tracer *tracer, struct value pointer)
{
    if (!pointer.array)
        return (struct lvalue){0};
    if (pointer.rank == 0)
        return (struct lvalue){.address = pointer};
    pointer.stride = tracer->arrays[pointer.array].strides[--pointer.rank];
    return (struct lvalue){.value = pointer};
}

static struct value place_change(struct tracer *tracer, struct lvalue place,
                                 const struct token *symbol, struct value operand)
{
    /* "+=" and "++" both combine by "+". */
    struct token combiner = *symbol;
    combiner.length--;
    struct value changed =
        combiner.length ? value_combine(place.value, &combiner, operand) : operand;
    if (place.variable)
        variable_set(place.variable, changed);
    tracer_access(tracer, place.address, true);
    return changed;
}

static struct lvalue suffixes_take(struct evaluator *evaluator, struct lvalue place)
{
    struct span *rest = &evaluator->rest;
    for (;;) {
        const struct token *next = span_peek(*rest, 0);
        if (token_is(next, "[")) {
            struct value index = expression_evaluate(evaluator, span_take_group(rest));
            place = pointer_follow(evaluator->context, value_combine(place.value, &plus, index));
        } else if (span_accept(rest, ".")) {
            span_take(rest);
            place = (struct lvalue){.address = place.address};
        } else if (token_among(next, "++ --")) {
            place_change(evaluator->context, place, span_take(rest), value_known(1));
            place = (struct lvalue){.value = place.value};
        } else {
            return place;
        }
    }
}

static struct lvalue place_take(struct evaluator *evaluator);

static struct lvalue brackets_take(struct evaluator *evaluator)
{
    struct span inside = span_take_group(&evaluator->rest);
    const struct tracer *tracer = evaluator->context;
    struct type type;
    if (!type_take(&tracer->outline, &inside, &type))
        return suffixes_take(evaluator,
                             (struct lvalue){.value = expression_evaluate(evaluator, inside)});
    struct variable cast = {.real = type.real, .stride = span_find(inside, "*") ? type.width : 0};
    variable_set(&cast, place_take(evaluator).value);
    return (struct lvalue){.value = cast.value};
}

static struct lvalue name_take(struct evaluator *evaluator)
{
    const struct token *name = span_take(&evaluator->rest);
    struct lvalue place = {0};
    if (token_is(span_peek(evaluator->rest, 0), "("))
        place.value = call_take(evaluator, name);
    else if ((place.variable = variable_find(evaluator->context, name)))
        place.value = place.variable->value;
    else if (token_among(name, "true false"))
        place.value = value_known(token_is(name, "true"));
    return suffixes_take(evaluator, place);
}

static struct lvalue prefix_take(struct evaluator *evaluator)
{
    const struct token *prefix = span_take(&evaluator->rest);
    struct lvalue place = place_take(evaluator);
    if (token_is(prefix, "*"))
        return pointer_follow(evaluator->context, place.value);
    if (token_is(prefix, "&"))
        return (struct lvalue){.value = place.value.array ? place.value : place.address};
    return (struct lvalue){.value =
                               place_change(evaluator->context, place, prefix, value_known(1))};
}

static bool opens_place(const struct token *token)
{
    return token->kind == TOKEN_NAME ||
           (token->kind == TOKEN_SYMBOL && token_among(token, "( * & ++ --"));
}

static struct lvalue place_take(struct evaluator *evaluator)
{
    const struct token *next = span_peek(evaluator->rest, 0);
    if (!opens_place(next) || evaluator->depth > EXPRESSION_DEEPEST)
        return (struct lvalue){.value = expression_take_operand(evaluator)};
    evaluator->depth++;
    struct lvalue place = next->kind == TOKEN_NAME ? name_take(evaluator)
                          : token_is(next, "(")    ? brackets_take(evaluator)
                                                   : prefix_take(evaluator);
    evaluator->depth--;
    return place;
}

bool operand_trace(struct evaluator *evaluator, struct value *value)
{
    if (!opens_place(span_peek(evaluator->rest, 0)))
        return false;
    struct lvalue place = place_take(evaluator);
    const struct token *symbol = span_peek(evaluator->rest, 0);
    *value = place.value;
    if (symbol->kind == TOKEN_SYMBOL && symbol->text[symbol->length - 1] == '=' &&
        !token_among(symbol, "== != <= >=")) {
        span_take(&evaluator->rest);
        *value = place_change(evaluator->context, place, symbol, expression_take(evaluator));
    } else {
        tracer_access(evaluator->context, place.address, false);
    }
    return true;
}

#include "harness/source/expression.h"

#include <stdlib.h>
#include <string.h>

/* Larger numbers are unknown, so that no operation can overflow. */
#define NUMBER_LARGEST ((int64_t)INT32_MAX)
#define PAIR(first, second) ((first) << 8 | (second))

static const struct value unknown;

struct value value_known(int64_t number)
{
    bool fits = number >= -NUMBER_LARGEST && number <= NUMBER_LARGEST;
    return fits ? (struct value){.known = true, .number = number} : unknown;
}

/* A character, or a PAIR of them; 0 for what is no operator. */
static int symbol_code(const struct token *token)
{
    if (token->kind != TOKEN_SYMBOL || token->length > 2)
        return 0;
    return token->length == 1 ? token->text[0] : PAIR(token->text[0], token->text[1]);
}

static int precedence_of(const struct token *token)
{
    static const char *const levels[] = {"||",    "&&",        "|",     "^",   "&",
                                         "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    for (int level = (int)COUNT_OF(levels); token->kind == TOKEN_SYMBOL && level > 0; level--)
        if (token_among(token, levels[level - 1]))
            return level;
    return 0;
}

static struct value numbers_combine(int64_t a, int code, int64_t b)
{
    bool shifts = b >= 0 && b < 32;
    // clang-format off
    switch (code) {
    case '+': return value_known(a + b);
    case '-': return value_known(a - b);
    case '*': return value_known(a * b);
    case '/': return b ? value_known(a / b) : unknown;
    case '%': return b ? value_known(a % b) : unknown;
    case '&': return value_known(a & b);
    case '|': return value_known(a | b);
    case '^': return value_known(a ^ b);
    case '<': return value_known(a < b);
    case '>': return value_known(a > b);
    case PAIR('<', '='): return value_known(a <= b);
    case PAIR('>', '='): return value_known(a >= b);
    case PAIR('=', '='): return value_known(a == b);
    case PAIR('!', '='): return value_known(a != b);
    case PAIR('&', '&'): return value_known(a && b);
    case PAIR('|', '|'): return value_known(a || b);
    case PAIR('<', '<'): return shifts ? value_known(a * ((int64_t)1 << b)) : unknown;
    case PAIR('>', '>'): return shifts ? value_known(a >> b) : unknown;
    default: return unknown;
    }
    // clang-format on
}

static struct value pointer_move(struct value pointer, int code, struct value steps)
{
    if (steps.array || (code != '+' && code != '-'))
        return unknown;
    struct value moved = numbers_combine(pointer.number, code, steps.number * pointer.stride);
    pointer.known = pointer.known && steps.known && moved.known;
    pointer.number = moved.number;
    return pointer;
}

struct value value_combine(struct value left, const struct token *symbol, struct value right)
{
    int code = symbol_code(symbol);
    if (left.array || right.array)
        return left.array ? pointer_move(left, code, right) : pointer_move(right, code, left);
    if (left.known && right.known)
        return numbers_combine(left.number, code, right.number);
    struct value other = left.known ? left : right;
    bool decides = other.known && code == (other.number ? PAIR('|', '|') : PAIR('&', '&'));
    return decides ? value_known(other.number != 0) : unknown;
}

static struct value number_read(const struct token *token)
{
    char *end;
    long long number = strtoll(token->text, &end, 0);
    return end + strspn(end, "uUlL") == token->text + token->length ? value_known(number) : unknown;
}

static struct value operand_take_plain(struct evaluator *evaluator)
{
    if (token_is(span_peek(evaluator->rest, 0), "("))
        return expression_evaluate(evaluator, span_take_group(&evaluator->rest));
    const struct token *token = span_take(&evaluator->rest);
    if (token->kind == TOKEN_NUMBER)
        return number_read(token);
    if (!token_among(token, "+ - ! ~"))
        return unknown;
    struct value operand = expression_take_operand(evaluator);
    if (!operand.known || operand.array)
        return unknown;
    if (token_is(token, "!"))
        return value_known(!operand.number);
    return token_is(token, "~") ? value_known(~operand.number)
                                : numbers_combine(0, symbol_code(token), operand.number);
}

struct value expression_take_operand(struct evaluator *evaluator)
{
    struct value value = unknown;
    if (++evaluator->depth > EXPRESSION_DEEPEST)
        evaluator->rest.at = evaluator->rest.end;
    else if (!evaluator->operand(evaluator, &value))
        value = operand_take_plain(evaluator);
    evaluator->depth--;
    return value;
}

static struct value operators_take(struct evaluator *evaluator, int weakest)
{
    struct value left = expression_take_operand(evaluator);
    for (int level; (level = precedence_of(span_peek(evaluator->rest, 0))) >= weakest;) {
        const struct token *symbol = span_take(&evaluator->rest);
        left = value_combine(left, symbol, operators_take(evaluator, level + 1));
    }
    return left;
}

struct value expression_take(struct evaluator *evaluator)
{
    struct value condition = operators_take(evaluator, 1);
    if (!span_accept(&evaluator->rest, "?"))
        return condition;
    evaluator->depth++;
    struct value if_true = expression_take(evaluator);
    span_accept(&evaluator->rest, ":");
    struct value if_false = expression_take(evaluator);
    evaluator->depth--;
    if (!condition.known)
        return unknown;
    return condition.number ? if_true : if_false;
}

struct value expression_evaluate(const struct evaluator *evaluator, struct span tokens)
{
    struct evaluator inner = *evaluator;
    inner.rest = tokens;
    struct value value = expression_take(&inner);
    while (span_accept(&inner.rest, ","))
        value = expression_take(&inner);
    return value;
}

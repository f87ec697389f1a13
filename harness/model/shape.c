#include "harness/model/shape.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *separator_skip(const char *text)
{
    if (text_starts_with(text, "×"))
        return text + strlen("×");
    return *text == 'x' || *text == 'X' ? text + 1 : NULL;
}

bool shape_parse(const char *text, struct shape *shape, struct error *error)
{
    long long sides[3];
    const char *next = text;
    for (int i = 0; i < 3 && next; i++) {
        char *end;
        sides[i] = strtoll(next, &end, 10);
        bool digits = isdigit((unsigned char)next[strspn(next, " ")]);
        end += strspn(end, " ");
        next = !digits ? NULL : i < 2 ? separator_skip(end) : end;
    }
    if (!next || *next)
        return error_input(error, "\"%.60s\" is not a shape such as 128x256x64 (MxNxK)", text);
    for (int i = 0; i < 3; i++)
        if (sides[i] < 1 || sides[i] > SHAPE_LONGEST_SIDE)
            return error_input(error, "each side of %.60s must be from 1 to %d", text,
                               SHAPE_LONGEST_SIDE);
    for (int i = 0; i < 3; i++)
        if (sides[i] * sides[(i + 1) % 3] > SHAPE_MOST_ELEMENTS)
            return error_input(error, "%.60s has a matrix of more than 2^28 elements", text);
    *shape = (struct shape){(int)sides[0], (int)sides[1], (int)sides[2]};
    return true;
}

static struct short_text shape_joined(struct shape shape, const char *by)
{
    struct short_text out;
    text_format(out.text, sizeof out.text, "%d%s%d%s%d", shape.m, by, shape.n, by, shape.k);
    return out;
}

struct short_text shape_spelled(struct shape shape)
{
    return shape_joined(shape, "x");
}

struct short_text shape_shown(struct shape shape)
{
    return shape_joined(shape, "×");
}

bool shape_equal(struct shape a, struct shape b)
{
    return a.m == b.m && a.n == b.n && a.k == b.k;
}

bool shape_is_aligned(struct shape shape)
{
    return (shape.m | shape.n | shape.k) % SHAPE_ALIGNMENT == 0;
}

bool shapes_are_proportional(struct shape a, struct shape b)
{
    return (long long)a.m * b.n == (long long)a.n * b.m &&
           (long long)a.m * b.k == (long long)a.k * b.m;
}

double shape_volume(struct shape shape)
{
    return (double)shape.m * shape.n * shape.k;
}

bool shape_field_parse(const char *text, void *shape, struct error *error)
{
    return shape_parse(text, shape, error);
}

void shape_field_spell(const void *shape, char *text, size_t size)
{
    text_copy(text, size, shape_spelled(*(const struct shape *)shape).text);
}

#include "harness/infer/group_size.h"

#include <math.h>
#include <stdlib.h>

#define UNUSUAL_SIDES_MOST 12
#define DEPTH_LARGEST 8

static bool is_power_of_two(int number)
{
    return (number & (number - 1)) == 0;
}

bool group_size_is_unusual(const struct group_size *size)
{
    return !is_power_of_two(size->sides[0]) || !is_power_of_two(size->sides[1]);
}

static void sides_choose(const struct code *code, bool chosen[GROUP_ITEMS_MOST + 1])
{
    bool written[GROUP_ITEMS_MOST + 1] = {false};
    for (size_t i = 0; i < code->tokens.count; i++) {
        const struct token *token = &code->tokens.items[i];
        long number = token->kind == TOKEN_NUMBER ? strtol(token->text, NULL, 0) : 0;
        if (number > 0 && number <= GROUP_ITEMS_MOST)
            written[number] = true;
    }
    for (int side = 1; side <= GROUP_ITEMS_MOST; side++)
        chosen[side] = is_power_of_two(side);
    /* Largest first, as small numbers are mostly indices. A 31 or a 33 is a mask or padding. */
    for (int number = GROUP_ITEMS_MOST, added = 0; number > 2; number--) {
        bool is_padding =
            number > 5 && number % 2 == 1 && (written[number - 1] || is_power_of_two(number + 1));
        for (int side = number; written[number] && !is_padding && side > 2; side--) {
            if (number % side == 0 && !chosen[side] && added++ < UNUSUAL_SIDES_MOST)
                chosen[side] = true;
        }
    }
}

/* A flat group may hold a square of work-items, such as 14 × 14, or a side times a power of two. */
static void sides_multiply(bool chosen[GROUP_ITEMS_MOST + 1])
{
    for (int side = GROUP_ITEMS_MOST; side > 2; side--) {
        if (!chosen[side] || is_power_of_two(side))
            continue;
        if (side * side <= GROUP_ITEMS_MOST)
            chosen[side * side] = true;
        for (int multiple = side; multiple <= GROUP_ITEMS_MOST; multiple *= 2)
            chosen[multiple] = true;
    }
}

/* How far it is from 16 × 16, or from 64 in one dimension. */
static double strangeness(const struct group_size *size, int dimensions)
{
    double x = log2(size->sides[0]), y = log2(size->sides[1]), z = log2(size->sides[2]);
    double distance = dimensions == 1 ? fabs(x - 6.1) : fabs(x + y - 7.9) + fabs(x - y - 0.1) / 4;
    return distance + 4 * z + 32 * group_size_is_unusual(size);
}

static void size_insert(struct group_sizes *sizes, struct group_size size, int dimensions)
{
    if (sizes->count == GROUP_SIZES_MOST)
        return;
    size_t at = sizes->count++;
    double own = strangeness(&size, dimensions);
    for (; at > 0 && strangeness(&sizes->items[at - 1], dimensions) > own; at--)
        sizes->items[at] = sizes->items[at - 1];
    sizes->items[at] = size;
}

static void sizes_enumerate(const struct outline *outline, struct group_sizes *sizes)
{
    int largest[3];
    for (int i = 0; i < 3; i++)
        largest[i] = outline_asks(outline, "get_local_id get_global_id", i) ? GROUP_ITEMS_MOST : 1;
    int dimensions = largest[0] > 1 && largest[1] > 1 ? 2 : 1;
    bool chosen[GROUP_ITEMS_MOST + 1] = {false};
    sides_choose(outline->code, chosen);
    if (dimensions == 1)
        sides_multiply(chosen);
    for (int z = 1; z <= MIN_OF(largest[2], DEPTH_LARGEST); z *= 2)
        for (int x = 1; x <= largest[0]; x++)
            for (int y = 1; chosen[x] && y <= largest[1] && x * y * z <= GROUP_ITEMS_MOST; y++)
                if (chosen[y])
                    size_insert(sizes, (struct group_size){{x, y, z}}, dimensions);
}

void group_sizes_list(const struct outline *outline, const struct declaration *declaration,
                      const struct signature *signature, struct group_sizes *sizes)
{
    const size_t *fixed =
        declaration->has_local ? declaration->geometry.local : signature->required_local;
    sizes->count = 0;
    sizes->dimensions = MAX_OF(declaration->geometry.dimensions, 1);
    for (int i = 0; i < 3; i++)
        if (fixed[i] > 1 || outline_asks(outline, "get_local_id get_global_id get_group_id", i))
            sizes->dimensions = MAX_OF(sizes->dimensions, i + 1);
    if (fixed[0] == 0) {
        sizes_enumerate(outline, sizes);
        return;
    }
    for (int i = 0; i < 3; i++)
        sizes->items[0].sides[i] = (int)MAX_OF(MIN_OF(fixed[i], (size_t)SHAPE_LONGEST_SIDE), 1);
    sizes->count = 1;
}

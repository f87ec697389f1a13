#include "harness/explain/cell_map.h"

#include <stdlib.h>
#include <string.h>

#define ROWS_MOST 18
#define COLUMNS_FEWEST 16
#define COLUMNS_MOST 68

struct block {
    int row, column, height, width;
};

/* The smallest power of two that brings `side` down to `most`, so that blocks follow tiles. */
static int block_side(int side, int most)
{
    int step = 1;
    while (step * most < side)
        step *= 2;
    return step;
}

static char block_symbol(const struct wrong_product *wrong, const float *units, struct block block)
{
    struct shape shape = wrong->problem->shape;
    char symbol = '.';
    for (int row = block.row; row < MIN_OF(block.row + block.height, shape.m); row++)
        for (int column = block.column; column < MIN_OF(block.column + block.width, shape.n);
             column++) {
            if (units[(size_t)row * (size_t)shape.n + (size_t)column] <= wrong->limit)
                continue;
            if (!problem_cell_is_unwritten(wrong->problem, row, column))
                return 'x';
            symbol = '?';
        }
    return symbol;
}

bool cell_map_draw(const struct wrong_product *wrong, struct buffer *out, struct error *error)
{
    struct shape shape = wrong->problem->shape;
    if (shape.m < 2 || shape.n < COLUMNS_FEWEST || shape_volume(shape) > 16.0 * VERIFY_WHOLE_VOLUME)
        return true;
    float *units = calloc((size_t)shape.m * (size_t)shape.n, sizeof *units);
    if (!units)
        return error_memory(error);
    bool ok = verify_elements(wrong->problem, units, error);
    struct block block = {0, 0, block_side(shape.m, ROWS_MOST), block_side(shape.n, COLUMNS_MOST)};
    char marks[ROWS_MOST * (COLUMNS_MOST + 1) + 1], *next = marks;
    for (; ok && block.row < shape.m; block.row += block.height) {
        for (block.column = 0; block.column < shape.n; block.column += block.width)
            *next++ = block_symbol(wrong, units, block);
        *next++ = '\n';
    }
    *next = '\0';
    if (ok && marks[strspn(marks, (char[]){marks[0], '\n', '\0'})]) {
        buffer_printf(out, "C at %s", shape_shown(shape).text);
        if (block.height * block.width > 1)
            buffer_printf(out, ", %d×%d cells a mark", block.height, block.width);
        buffer_printf(out, "    . right   x wrong   ? never written\n%s", marks);
    }
    free(units);
    return ok;
}

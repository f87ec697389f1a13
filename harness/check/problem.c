#include "harness/check/problem.h"

#include "harness/base/random.h"
#include "harness/check/parallel.h"

#include <stdatomic.h>
#include <string.h>

/* Signalling, so that even arithmetic which passes a NaN through changes its bits. */
#define GUARD_WORD 0x7fa5c3e1U
#define GUARD_FLOATS (GUARD_BYTES / sizeof(float))
#define WIDEST_EXPONENT 20
#define CHUNK 1024

static float *cells_of(const struct problem *problem, enum matrix matrix)
{
    return matrix == MATRIX_A ? problem->a : matrix == MATRIX_B ? problem->b : problem->c;
}

static inline uint32_t bits_at(uint64_t key, uint32_t index)
{
    uint32_t bits = (index + (uint32_t)key) * 0x9e3779b1U;
    bits = ((bits ^ bits >> 16) + (uint32_t)(key >> 32)) * 0x85ebca6bU;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
    return bits ^ bits >> 16;
}

VECTORISED static void uniform_draw(uint64_t key, uint32_t first, size_t count, float *out)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        out[i] = (float)(int32_t)bits_at(key, first + (uint32_t)i) * 0x1p-31F;
}

/* From 2 to 4 in size: never near zero, so that adding to it always shows. */
VECTORISED static void garbage_make(size_t count, float *values)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        values[i] = 2 * values[i] + (values[i] < 0 ? -2.0F : 2.0F);
}

static float scale_at(uint64_t key, size_t index)
{
    uint32_t exponent = bits_at(~key, (uint32_t)index) % (2 * WIDEST_EXPONENT + 1);
    return (float)((uint64_t)1 << exponent) / (float)(1 << WIDEST_EXPONENT);
}

void problem_values(const struct problem *problem, enum matrix matrix, size_t row, size_t column,
                    size_t count, float *out)
{
    struct sides used = sides_of(matrix == MATRIX_C ? problem->shape : problem->used, matrix);
    bool blank =
        row >= used.rows || column >= used.columns || (matrix == MATRIX_C && problem->c_zero);
    size_t drawn = blank ? 0 : MIN_OF(count, used.columns - column);
    uint64_t key = random_mix(problem->input_key + matrix);
    uniform_draw(key, (uint32_t)(row * used.columns + column), drawn, out);
    memset(out + drawn, 0, (count - drawn) * sizeof *out);
    if (matrix == MATRIX_C)
        garbage_make(drawn, out);
    else if (problem->style == STYLE_WIDE)
        for (size_t i = 0; i < drawn; i++)
            out[i] *= scale_at(key, matrix == MATRIX_A ? row : column + i);
    else if (problem->style == STYLE_COARSE)
        for (size_t i = 0; i < drawn; i++)
            out[i] = out[i] < 0 ? -1.0F : 1.0F;
}

bool problem_cell_is_unwritten(const struct problem *problem, int row, int column)
{
    float before;
    problem_values(problem, MATRIX_C, (size_t)row, (size_t)column, 1, &before);
    return problem->c[(size_t)row * (size_t)problem->shape.n + (size_t)column] == before;
}

struct pass {
    const struct problem *problem;
    enum matrix matrix;
    atomic_llong changed; /* the index of a changed cell, or -1 */
};

static void rows_draw(void *context, size_t begin, size_t end)
{
    const struct pass *pass = context;
    size_t columns = sides_of(pass->problem->shape, pass->matrix).columns;
    float *cells = cells_of(pass->problem, pass->matrix);
    for (size_t row = begin; row < end; row++)
        problem_values(pass->problem, pass->matrix, row, 0, columns, cells + row * columns);
}

static uint32_t word_at(const float *cell)
{
    uint32_t word;
    memcpy(&word, cell, sizeof word);
    return word;
}

static void rows_compare(void *context, size_t begin, size_t end)
{
    struct pass *pass = context;
    size_t columns = sides_of(pass->problem->shape, pass->matrix).columns;
    for (size_t row = begin; row < end; row++)
        for (size_t column = 0; column < columns; column += CHUNK) {
            float drawn[CHUNK];
            size_t count = MIN_OF(CHUNK, columns - column);
            size_t first = row * columns + column;
            const float *cells = cells_of(pass->problem, pass->matrix) + first;
            problem_values(pass->problem, pass->matrix, row, column, count, drawn);
            if (memcmp((const void *)drawn, (const void *)cells, count * sizeof *drawn) == 0)
                continue;
            size_t at = 0;
            while (at + 1 < count && word_at(drawn + at) == word_at(cells + at))
                at++;
            atomic_store(&pass->changed, (long long)(first + at));
            return;
        }
}

static void guard_fill(float *zone)
{
    const uint32_t word = GUARD_WORD;
    for (size_t i = 0; i < GUARD_FLOATS; i++)
        memcpy(zone + i, &word, sizeof word);
}

void problem_draw(struct problem *problem, void *memory)
{
    struct arena_layout layout = layout_of(problem->shape);
    float **starts[] = {&problem->a, &problem->b, &problem->c};
    for (enum matrix matrix = MATRIX_A; matrix < MATRIX_COUNT; matrix++) {
        struct sides sides = sides_of(problem->shape, matrix);
        float *cells = (float *)memory + layout.buffers[matrix].offset / sizeof(float);
        *starts[matrix] = cells;
        guard_fill(cells - GUARD_FLOATS);
        guard_fill(cells + sides.rows * sides.columns);
        parallel_for(sides.rows, sides.columns, rows_draw, &(struct pass){problem, matrix, -1});
    }
}

static bool guards_find_damage(const struct problem *problem, enum matrix matrix,
                               struct damage *damage)
{
    struct sides sides = sides_of(problem->shape, matrix);
    const float *cells = cells_of(problem, matrix);
    for (long long i = 0; i < (long long)GUARD_FLOATS; i++) {
        long long after = (long long)(sides.rows * sides.columns) + i;
        long long index = word_at(cells + after) != GUARD_WORD ? after : -1 - i;
        if (word_at(cells + index) != GUARD_WORD) {
            *damage = (struct damage){matrix, index, .inside = false};
            return true;
        }
    }
    return false;
}

bool problem_find_damage(const struct problem *problem, struct damage *damage)
{
    /* C first: a long overrun of it goes on into its neighbours. */
    if (guards_find_damage(problem, MATRIX_C, damage))
        return true;
    for (enum matrix matrix = MATRIX_A; matrix < MATRIX_C; matrix++) {
        if (guards_find_damage(problem, matrix, damage))
            return true;
        struct sides sides = sides_of(problem->shape, matrix);
        struct pass pass = {problem, matrix, -1};
        parallel_for(sides.rows, sides.columns, rows_compare, &pass);
        *damage = (struct damage){matrix, atomic_load(&pass.changed), .inside = true};
        if (damage->index >= 0)
            return true;
    }
    return false;
}

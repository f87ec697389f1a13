#include "harness/check/problem.h"

#include "harness/base/random.h"
#include "harness/check/parallel.h"
#include "harness/check/stream.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

/* Signalling, so that even arithmetic which passes a NaN through changes its bits. */
#define GUARD_WORD 0x7fa5c3e1U
#define QUIET_BIT 0x400000U
#define GUARD_FLOATS (GUARD_BYTES / sizeof(float))
#define WIDEST_EXPONENT 15
#define CHUNK 1024
#define STREAMED_CHUNK 4096
#define CACHED_CELLS_MOST (32 * MIB / sizeof(float))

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

/* 2 to a power that is drawn for this index, or with `sign` -1 the inverse of that. */
static inline float scale_at(uint64_t key, uint32_t index, int32_t sign)
{
    int32_t exponent = (int32_t)((bits_at(key, index) >> 16) * (2 * WIDEST_EXPONENT + 1) >> 16);
    uint32_t bits = (uint32_t)(127 + sign * (exponent - WIDEST_EXPONENT)) << 23;
    float scale;
    memcpy(&scale, &bits, sizeof scale);
    return scale;
}

VECTORISED static void widths_apply(const struct problem *problem, enum matrix matrix, size_t row,
                                    size_t column, size_t count, float *values)
{
    uint64_t along_k = random_mix(~problem->input_key);
    uint64_t across = random_mix(along_k + matrix);
    float of_row = matrix == MATRIX_A ? scale_at(across, (uint32_t)row, 1)
                                      : scale_at(along_k, (uint32_t)row, -1);
    uint64_t key = matrix == MATRIX_A ? along_k : across;
    for (size_t i = 0; i < count; i++)
        values[i] *= of_row * scale_at(key, (uint32_t)(column + i), 1);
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
        widths_apply(problem, matrix, row, column, drawn, out);
    else if (problem->style == STYLE_COARSE)
        for (size_t i = 0; i < drawn; i++)
            out[i] = out[i] < 0 ? -1.0F : 1.0F;
}

/* Arithmetic makes a signalling NaN quiet, so only a copy can have brought one here. */
bool problem_cell_is_garbage(const struct problem *problem, int row, int column, float before)
{
    const float *cell = &problem->c[(size_t)row * (size_t)problem->shape.n + (size_t)column];
    uint32_t word;
    memcpy(&word, cell, sizeof word);
    return *cell == before || (isnan(*cell) && !(word & QUIET_BIT) && word != GUARD_WORD &&
                               problem->plan && plan_copies_to_c(problem->plan));
}

bool problem_cell_is_unwritten(const struct problem *problem, int row, int column)
{
    float before;
    problem_values(problem, MATRIX_C, (size_t)row, (size_t)column, 1, &before);
    return problem_cell_is_garbage(problem, row, column, before);
}

struct matrix_work {
    const struct problem *problem;
    enum matrix matrix;
    atomic_llong changed; /* the index of a changed cell, or -1 */
};

static void rows_draw(void *context, size_t begin, size_t end)
{
    const struct matrix_work *work = context;
    size_t columns = sides_of(work->problem->shape, work->matrix).columns;
    float *cells = cells_of(work->problem, work->matrix);
    for (size_t row = begin; row < end; row++)
        problem_values(work->problem, work->matrix, row, 0, columns, cells + row * columns);
}

/* The same for a matrix that no cache can hold. */
static void rows_draw_past_cache(void *context, size_t begin, size_t end)
{
    const struct matrix_work *work = context;
    size_t columns = sides_of(work->problem->shape, work->matrix).columns;
    float *cells = cells_of(work->problem, work->matrix);
    for (size_t row = begin; row < end; row++)
        for (size_t column = 0; column < columns; column += STREAMED_CHUNK) {
            _Alignas(64) float drawn[STREAMED_CHUNK];
            size_t count = MIN_OF(STREAMED_CHUNK, columns - column);
            problem_values(work->problem, work->matrix, row, column, count, drawn);
            stream_copy(cells + row * columns + column, drawn, count);
        }
    stream_finish();
}

static uint32_t word_at(const float *cell)
{
    uint32_t word;
    memcpy(&word, cell, sizeof word);
    return word;
}

static void rows_compare(void *context, size_t begin, size_t end)
{
    struct matrix_work *work = context;
    size_t columns = sides_of(work->problem->shape, work->matrix).columns;
    for (size_t row = begin; row < end; row++)
        for (size_t column = 0; column < columns; column += CHUNK) {
            float drawn[CHUNK];
            size_t count = MIN_OF(CHUNK, columns - column);
            size_t first = row * columns + column;
            const float *cells = cells_of(work->problem, work->matrix) + first;
            problem_values(work->problem, work->matrix, row, column, count, drawn);
            if (memcmp((const void *)drawn, (const void *)cells, count * sizeof *drawn) == 0)
                continue;
            size_t at = 0;
            while (at + 1 < count && word_at(drawn + at) == word_at(cells + at))
                at++;
            atomic_store(&work->changed, (long long)(first + at));
            return;
        }
}

/* One buffer as it lies in memory. */
struct placed {
    float *cells;
    size_t count;
    uint64_t key; /* of its garbage, if it is scratch */
};

static size_t buffer_count_of(const struct problem *problem)
{
    return problem->plan ? problem->plan->buffer_count : MATRIX_COUNT;
}

static struct placed placed_of(const struct problem *problem, size_t buffer)
{
    struct region region =
        (problem->plan ? layout_of_plan(problem->plan) : layout_of(problem->shape)).buffers[buffer];
    return (struct placed){problem->a - GUARD_FLOATS + region.offset / sizeof(float),
                           region.size / sizeof(float), random_mix(problem->input_key + buffer)};
}

/* A signalling NaN with random bits. */
static inline uint32_t garbage_at(uint64_t key, size_t index)
{
    return (bits_at(key, (uint32_t)index) & 0x803fffffU) | 0x7f800001U;
}

VECTORISED static void scratch_draw(void *context, size_t begin, size_t end)
{
    const struct placed scratch = *(const struct placed *)context;
    for (size_t i = begin; i < end; i++) {
        uint32_t word = garbage_at(scratch.key, i);
        memcpy(scratch.cells + i, &word, sizeof word);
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
    problem->a = (float *)memory + GUARD_FLOATS;
    problem->b = placed_of(problem, MATRIX_B).cells;
    problem->c = placed_of(problem, MATRIX_C).cells;
    for (enum matrix matrix = MATRIX_A; matrix < MATRIX_COUNT; matrix++) {
        struct sides sides = sides_of(problem->shape, matrix);
        bool is_large = sides.rows * sides.columns > CACHED_CELLS_MOST;
        parallel_for(sides.rows, sides.columns, is_large ? rows_draw_past_cache : rows_draw,
                     &(struct matrix_work){problem, matrix, -1});
    }
    for (size_t i = 0; i < buffer_count_of(problem); i++) {
        struct placed buffer = placed_of(problem, i);
        guard_fill(buffer.cells - GUARD_FLOATS);
        guard_fill(buffer.cells + buffer.count);
        if (i >= MATRIX_COUNT && problem->zeroed >> i & 1)
            memset(buffer.cells, 0, buffer.count * sizeof(float));
        else if (i >= MATRIX_COUNT)
            parallel_for(buffer.count, 1, scratch_draw, &buffer);
    }
}

struct unwritten_scratch problem_find_unwritten(const struct problem *problem, size_t buffer)
{
    struct placed scratch = placed_of(problem, buffer);
    struct unwritten_scratch unwritten = {0};
    for (size_t i = 0; i < scratch.count; i++)
        if (word_at(scratch.cells + i) == garbage_at(scratch.key, i) && unwritten.count++ == 0)
            unwritten.first = i;
    return unwritten;
}

bool problem_has_new_nan(const struct problem *problem)
{
    for (size_t index = MATRIX_C; index < buffer_count_of(problem); index++) {
        if (index != MATRIX_C && problem->plan->buffers[index].holds_integers)
            continue;
        struct placed buffer = placed_of(problem, index);
        for (size_t i = 0; i < buffer.count; i++)
            if (isnan(buffer.cells[i]) && word_at(buffer.cells + i) != garbage_at(buffer.key, i))
                return true;
    }
    return false;
}

static bool guards_find_damage(const struct problem *problem, size_t buffer, struct damage *damage)
{
    struct placed guarded = placed_of(problem, buffer);
    for (long long i = 0; i < (long long)GUARD_FLOATS; i++) {
        long long after = (long long)guarded.count + i;
        long long index = word_at(guarded.cells + after) != GUARD_WORD ? after : -1 - i;
        if (word_at(guarded.cells + index) != GUARD_WORD) {
            *damage = (struct damage){buffer, index, .inside = false};
            return true;
        }
    }
    return false;
}

bool problem_find_damage(const struct problem *problem, struct damage *damage)
{
    /* What may be written comes first: a long overrun goes on into its neighbours. */
    for (size_t buffer = MATRIX_C; buffer < buffer_count_of(problem); buffer++)
        if (guards_find_damage(problem, buffer, damage))
            return true;
    for (enum matrix matrix = MATRIX_A; matrix < MATRIX_C; matrix++) {
        if (guards_find_damage(problem, matrix, damage))
            return true;
        struct sides sides = sides_of(problem->shape, matrix);
        struct matrix_work work = {problem, matrix, -1};
        parallel_for(sides.rows, sides.columns, rows_compare, &work);
        *damage = (struct damage){matrix, atomic_load(&work.changed), .inside = true};
        if (damage->index >= 0)
            return true;
    }
    return false;
}

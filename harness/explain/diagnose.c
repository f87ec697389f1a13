#include "harness/explain/diagnose.h"

#include "harness/base/random.h"

#include <math.h>

#define SAMPLES 256
#define CHUNK 1024

struct position {
    size_t row, column;
};

/* A way to get the product wrong. With no member set, it is the right product. */
struct mistake {
    bool a_transposed, b_transposed, c_transposed, adds_to_c;
    size_t terms_dropped; /* from the end of each sum */
};

static float cell_before(const struct problem *problem, struct position cell)
{
    float value;
    problem_values(problem, MATRIX_C, cell.row, cell.column, 1, &value);
    return value;
}

static float cell_now(const struct problem *problem, struct position cell)
{
    return problem->c[cell.row * (size_t)problem->shape.n + cell.column];
}

struct unwritten unwritten_find(const struct problem *problem)
{
    struct shape shape = problem->shape;
    struct unwritten found = {0, shape.m, -1, shape.n, -1};
    for (int row = 0; row < shape.m; row++)
        for (int first = 0; first < shape.n; first += CHUNK) {
            float before[CHUNK];
            int count = MIN_OF(CHUNK, shape.n - first);
            problem_values(problem, MATRIX_C, (size_t)row, (size_t)first, (size_t)count, before);
            for (int column = first; column < first + count; column++)
                if (problem_cell_is_garbage(problem, row, column, before[column - first]))
                    found = (struct unwritten){found.count + 1, MIN_OF(found.first_row, row), row,
                                               MIN_OF(found.first_column, column),
                                               MAX_OF(found.last_column, column)};
        }
    return found;
}

/* How far the cell is, in units of rounding, from what the mistake would have stored there. */
static double cell_error(const struct problem *problem, struct position cell, struct mistake made)
{
    size_t m = (size_t)problem->shape.m, n = (size_t)problem->shape.n, k = (size_t)problem->shape.k;
    size_t index = cell.row * n + cell.column;
    struct position meant = made.c_transposed ? (struct position){index % m, index / m} : cell;
    struct exact exact =
        exact_dot(problem->a + meant.row * (made.a_transposed ? 1 : k), made.a_transposed ? m : 1,
                  problem->b + meant.column * (made.b_transposed ? k : 1),
                  made.b_transposed ? 1 : n, k - made.terms_dropped);
    double before = made.adds_to_c ? cell_before(problem, cell) : 0;
    /* Summing into C rounds at its size in every step. */
    exact = (struct exact){exact.value + before, exact.size + fabs(before) * sqrt((double)k)};
    return error_in_units(cell_now(problem, cell), exact);
}

/* Whether the mistake gives the worst cell, and every cell of a sample (or of a small C). */
static bool mistake_explains(const struct wrong_product *wrong, struct mistake made)
{
    const struct problem *problem = wrong->problem;
    size_t n = (size_t)problem->shape.n;
    size_t cells = (size_t)problem->shape.m * n;
    struct position worst = {(size_t)wrong->worst.row, (size_t)wrong->worst.column};
    uint64_t random = problem->check_key;
    for (size_t i = 0; i <= MIN_OF(cells, SAMPLES); i++) {
        size_t index = cells <= SAMPLES ? i - 1 : random_next(&random) % cells;
        struct position cell = i == 0 ? worst : (struct position){index / n, index % n};
        if (cell_error(problem, cell, made) > wrong->limit)
            return false;
    }
    return true;
}

static const struct {
    struct mistake made;
    enum finding_kind kind;
    const char *summary;
} mistakes[] = {
    {{.adds_to_c = true},
     FINDING_ADDS_TO_C,
     "The kernel adds to C: every cell holds the right value plus what was there before. C starts "
     "as garbage, so sum in a private variable and store it with =, not +=."},
    {{.b_transposed = true},
     FINDING_TRANSPOSED,
     "The kernel reads B transposed, as B[col * K + k]. B is K×N and row-major: its element is "
     "B[k * N + col]."},
    {{.a_transposed = true},
     FINDING_TRANSPOSED,
     "The kernel reads A transposed, as A[k * M + row]. A is M×K and row-major: its element is "
     "A[row * K + k]."},
    {{.c_transposed = true},
     FINDING_TRANSPOSED,
     "The kernel stores C transposed, as C[col * M + row]. C is M×N and row-major: its element is "
     "C[row * N + col]."},
    {{.a_transposed = true, .b_transposed = true, .c_transposed = true},
     FINDING_TRANSPOSED,
     "The kernel takes all three matrices as transposed (column-major). They are row-major: "
     "A[row * K + k], B[k * N + col], C[row * N + col]."},
};

bool finding_is_column_major(const struct finding *cause)
{
    struct mistake made = mistakes[cause->variant].made;
    return made.a_transposed && made.b_transposed && made.c_transposed;
}

static bool is_never_written(const struct wrong_product *wrong, struct finding *cause)
{
    struct shape shape = wrong->problem->shape;
    struct unwritten gap = unwritten_find(wrong->problem);
    /* Where C starts as zeros, a stored zero looks the same. */
    if (gap.count == 0 || wrong->problem->c_zero)
        return false;
    int rows = gap.last_row - gap.first_row + 1;
    int columns = gap.last_column - gap.first_column + 1;
    bool solid = gap.count == (size_t)rows * (size_t)columns;
    if (gap.count == 1 &&
        !problem_cell_is_unwritten(wrong->problem, wrong->worst.row, wrong->worst.column))
        return false; /* among millions of cells, one may equal its garbage by chance */
    if (solid && rows == shape.m && columns == shape.n)
        finding_say(cause, "C is never written.");
    else if (solid && columns == shape.n && gap.last_row == shape.m - 1)
        finding_say(cause, "C is never written from row %d on (counting from 0).", gap.first_row);
    else if (solid && rows == shape.m && gap.last_column == shape.n - 1)
        finding_say(cause, "C is never written from column %d on (counting from 0).",
                    gap.first_column);
    else
        finding_say(cause, "%zu of C's %zu cells are never written.", gap.count,
                    (size_t)shape.m * (size_t)shape.n);
    cause->kind = FINDING_NEVER_WRITTEN;
    return true;
}

static bool is_not_finite(const struct wrong_product *wrong, struct finding *cause)
{
    if (isfinite(wrong->worst.found))
        return false;
    cause->kind = FINDING_NOT_FINITE;
    return finding_say(cause, "C holds %s, though every input is finite.",
                       isnan(wrong->worst.found) ? "NaN" : "infinity");
}

static bool is_a_known_mistake(const struct wrong_product *wrong, struct finding *cause)
{
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        if (mistake_explains(wrong, mistakes[i].made)) {
            cause->kind = mistakes[i].kind;
            cause->variant = (int)i;
            return text_copy(cause->summary, sizeof cause->summary, mistakes[i].summary);
        }
    return false;
}

static bool is_all_zeros(const struct wrong_product *wrong, struct finding *cause)
{
    size_t cells = (size_t)wrong->problem->shape.m * (size_t)wrong->problem->shape.n;
    for (size_t i = 0; i < cells; i++)
        if (wrong->problem->c[i] != 0)
            return false;
    cause->kind = FINDING_ALL_ZEROS;
    return finding_say(cause, "Every cell of C is zero.");
}

static bool is_cut_short(const struct wrong_product *wrong, struct finding *cause)
{
    size_t k = (size_t)wrong->problem->shape.k;
    for (size_t dropped = 1; dropped < MIN_OF(k, 257); dropped++)
        if (mistake_explains(wrong, (struct mistake){.terms_dropped = dropped})) {
            cause->kind = FINDING_DROPS_TERMS;
            return finding_say(cause,
                               "Each sum stops early: it has only the first %zu of its %zu terms.",
                               k - dropped, k);
        }
    return false;
}

bool diagnose_cause(const struct wrong_product *wrong, struct finding *cause)
{
    static bool (*const diagnoses[])(const struct wrong_product *, struct finding *) = {
        is_never_written, is_not_finite, is_all_zeros, is_a_known_mistake, is_cut_short,
    };
    for (size_t i = 0; i < COUNT_OF(diagnoses); i++)
        if (diagnoses[i](wrong, cause))
            return true;
    return false;
}

bool errors_are_slight(const struct wrong_product *wrong)
{
    const struct problem *problem = wrong->problem;
    uint64_t random = problem->check_key;
    int off = 0;
    for (int i = 0; i < SAMPLES; i++) {
        struct position cell = {(size_t)random_below(&random, problem->used.m),
                                (size_t)random_below(&random, problem->used.n)};
        off += cell_error(problem, cell, (struct mistake){0}) > 8;
    }
    return off > SAMPLES / 2 && wrong->worst.units <= 0x1p18;
}

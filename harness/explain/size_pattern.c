#include "harness/explain/failure.h"

static const struct shape cube = {SHAPE_ALIGNMENT, SHAPE_ALIGNMENT, SHAPE_ALIGNMENT};

static enum verdict cube_lengthened(struct prober *prober, int dimension, int extra)
{
    struct shape shape = cube;
    *shape_side(&shape, dimension) += extra;
    return probe_run(prober, shape, STYLE_UNIFORM);
}

static bool is_failure(enum verdict verdict)
{
    return verdict != VERDICT_PASSED && verdict != VERDICT_SKIPPED;
}

/* The power of two that this side must be a multiple of: 1 if any will do, 0 if that is not it. */
static int multiple_find(struct prober *prober, int dimension)
{
    enum verdict one_over = cube_lengthened(prober, dimension, 1);
    if (!is_failure(one_over))
        return one_over == VERDICT_PASSED;
    int multiple = SHAPE_ALIGNMENT;
    for (; multiple > 2; multiple /= 2) {
        enum verdict verdict = cube_lengthened(prober, dimension, multiple / 2);
        if (verdict == VERDICT_SKIPPED)
            return 0;
        if (verdict != VERDICT_PASSED)
            break;
    }
    return cube_lengthened(prober, dimension, 3 * multiple) == VERDICT_PASSED ? multiple : 0;
}

static bool multiples_describe(struct prober *prober, struct shape failing, struct finding *finding)
{
    char conditions[3][40];
    int count = 0;
    bool explains = false;
    for (int dimension = 0; dimension < 3; dimension++) {
        int multiple = multiple_find(prober, dimension);
        if (multiple == 0)
            return false;
        if (multiple > 1)
            text_format(conditions[count++], sizeof conditions[0], "%c is a multiple of %d",
                        "MNK"[dimension], multiple);
        explains |= *shape_side(&failing, dimension) % multiple != 0;
    }
    if (!explains)
        return false;
    finding->kind = FINDING_ONLY_MULTIPLES;
    return finding_say(finding, "Of the sizes tried, it is right only when %s%s%s%s%s.",
                       conditions[0], count > 2 ? ", " : "", count > 2 ? conditions[1] : "",
                       count > 1 ? " and " : "", count > 1 ? conditions[count - 1] : "");
}

static bool squares_describe(struct prober *prober, struct finding *finding)
{
    static const char *const equalities[8] = {
        [3] = "M equals N", [5] = "M equals K", [6] = "N equals K", [7] = "M, N and K are equal"};
    unsigned failing = 0;
    for (int dimension = 0; dimension < 3; dimension++)
        failing |= (unsigned)is_failure(cube_lengthened(prober, dimension, SHAPE_ALIGNMENT))
                   << dimension;
    struct shape larger = {2 * SHAPE_ALIGNMENT, 2 * SHAPE_ALIGNMENT, 2 * SHAPE_ALIGNMENT};
    if (!equalities[failing] || probe_run(prober, larger, STYLE_UNIFORM) != VERDICT_PASSED)
        return false;
    finding->kind = FINDING_ONLY_SQUARES;
    return finding_say(finding, "Of the sizes tried, it is right only for squares: when %s.",
                       equalities[failing]);
}

bool pattern_explain(const struct launcher *launcher, struct shape failing, struct result *result,
                     struct error *error)
{
    /* A misaligned vector fails on most sizes too, but not for want of an edge check. */
    if (result_finding(result, FINDING_MISALIGNED))
        return true;
    struct prober prober;
    struct finding finding = {.shape = failing};
    bool is_cube = failing.m == failing.n && failing.n == failing.k;
    prober_init(&prober, launcher);
    bool found = probe_run(&prober, cube, STYLE_UNIFORM) == VERDICT_PASSED &&
                 ((!is_cube && squares_describe(&prober, &finding)) ||
                  (!shape_is_aligned(failing) && multiples_describe(&prober, failing, &finding)));
    return !found || result_add_finding(result, &finding, error);
}

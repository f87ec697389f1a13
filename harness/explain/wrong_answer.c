#include "harness/explain/cell_map.h"
#include "harness/explain/failure.h"

/* What one wrong launch showed. */
struct evidence {
    struct shape shape;
    char worst[sizeof((struct finding *)0)->summary];
    bool has_cause;
    struct finding cause;
    bool slight;
    bool worst_is_unwritten;
};

struct shape_search {
    struct prober prober;
    struct evidence smallest;
    struct buffer map;
    struct error *error;
    bool failed;
};

static struct wrong_product product_of(const struct launcher *launcher,
                                       const struct outcome *outcome)
{
    return (struct wrong_product){&outcome->problem, outcome->worst, launcher->tolerance};
}

static struct evidence evidence_of(const struct launcher *launcher, const struct outcome *outcome)
{
    struct wrong_product wrong = product_of(launcher, outcome);
    struct evidence evidence = {.shape = outcome->problem.used,
                                .slight = errors_are_slight(&wrong)};
    text_copy(evidence.worst, sizeof evidence.worst, outcome->finding.summary);
    evidence.worst_is_unwritten =
        problem_cell_is_unwritten(wrong.problem, wrong.worst.row, wrong.worst.column);
    evidence.has_cause = diagnose_cause(&wrong, &evidence.cause);
    return evidence;
}

/* The report has one shape. So once a map shows a pattern, a shape that loses it is not kept. */
static bool evidence_keep(struct shape_search *search, const struct evidence *evidence,
                          const struct outcome *outcome)
{
    struct wrong_product wrong = product_of(search->prober.launcher, outcome);
    struct buffer map = buffer_with_cap(FINDING_DETAIL_LONGEST);
    search->failed |= !cell_map_draw(&wrong, &map, search->error);
    bool keeps = map.length > 0 || search->map.length == 0;
    buffer_free(keeps ? &search->map : &map);
    if (keeps) {
        search->map = map;
        search->smallest = *evidence;
    }
    return keeps;
}

/* Along a side of 1, the ways of transposing look alike, so those must be the same way. */
static bool causes_agree(const struct evidence *known, const struct evidence *next)
{
    const struct finding *a = &known->cause, *b = &next->cause;
    if (!known->has_cause || !next->has_cause)
        return known->has_cause == next->has_cause;
    /* A written cell that is worse than the unwritten ones has another cause. */
    if (known->worst_is_unwritten && !next->worst_is_unwritten)
        return false;
    return a->kind == b->kind && (a->kind != FINDING_TRANSPOSED || a->variant == b->variant);
}

/* Keeps a smaller shape only if it fails in the same way: it must not slide to another bug. */
static bool side_try(struct shape_search *search, int dimension, int side)
{
    struct shape shape = search->smallest.shape;
    *shape_side(&shape, dimension) = side;
    if (probe_run(&search->prober, shape, STYLE_UNIFORM) != VERDICT_WRONG_ANSWER)
        return false;
    struct evidence evidence = evidence_of(search->prober.launcher, &search->prober.outcome);
    const struct evidence *known = &search->smallest;
    if (known->has_cause && known->cause.kind == FINDING_REDUCED_PRECISION && !evidence.has_cause &&
        evidence.slight) {
        evidence.has_cause = true;
        evidence.cause = known->cause;
    }
    return causes_agree(known, &evidence) &&
           evidence_keep(search, &evidence, &search->prober.outcome);
}

/* Doubles until a side fails, then bisects between that and the last that did not. */
static void side_shrink(struct shape_search *search, int dimension)
{
    const int *failing = shape_side(&search->smallest.shape, dimension);
    int passing = 0;
    for (int side = 1; side < *failing && !side_try(search, dimension, side); side *= 2) {
        passing = side;
        if (side > 1 && side + 1 < *failing && side_try(search, dimension, side + 1))
            break;
    }
    while (*failing - passing > 1 && search->prober.launches_left > 0) {
        int middle = passing + (*failing - passing) / 2;
        if (!side_try(search, dimension, middle))
            passing = middle;
    }
}

/* Small errors that vanish on inputs which every format holds exactly come from rounding. */
static void precision_test(struct shape_search *search, struct shape shape)
{
    struct evidence *evidence = &search->smallest;
    if (evidence->has_cause || !evidence->slight ||
        probe_run(&search->prober, shape, STYLE_COARSE) != VERDICT_PASSED)
        return;
    evidence->has_cause = true;
    evidence->cause.kind = FINDING_REDUCED_PRECISION;
    finding_say(
        &evidence->cause,
        "The kernel works in reduced precision: its errors are small, and vanish when every "
        "input is 1 or -1.");
}

static bool findings_add(const struct shape_search *search, const char *when, struct result *result)
{
    const struct evidence *evidence = &search->smallest;
    struct finding finding = {FINDING_WRONG_ANSWER, .shape = evidence->shape,
                              .detail = search->map.length ? search->map.data : NULL};
    finding_say(&finding, "Wrong at %s (M×N×K), %s: %s", shape_shown(evidence->shape).text, when,
                evidence->worst);
    struct finding cause = evidence->cause;
    cause.shape = evidence->shape;
    return result_add_finding(result, &finding, search->error) &&
           (!evidence->has_cause || result_add_finding(result, &cause, search->error));
}

bool wrong_answer_explain(const struct launcher *launcher, const struct outcome *failure,
                          struct result *result, struct error *error)
{
    struct shape_search search = {.map = buffer_with_cap(FINDING_DETAIL_LONGEST), .error = error};
    struct evidence first = evidence_of(launcher, failure);
    bool was_wide = failure->problem.style == STYLE_WIDE;
    const char *when = "the smallest failing shape found";
    prober_init(&search.prober, launcher);
    evidence_keep(&search, &first, failure);
    if (probe_run(&search.prober, first.shape, STYLE_UNIFORM) == VERDICT_PASSED) {
        bool needs_wide =
            was_wide && probe_run(&search.prober, first.shape, STYLE_WIDE) == VERDICT_WRONG_ANSWER;
        when = needs_wide ? "but only when the inputs differ widely in magnitude, so the kernel "
                            "lacks a float's range"
                          : "but not on every launch";
    } else {
        precision_test(&search, first.shape);
        for (int dimension = 2; dimension >= 0; dimension--)
            side_shrink(&search, dimension);
        if (search.map.length > 0)
            when = "the smallest shape found that shows the pattern below";
    }
    bool ok = !search.failed && findings_add(&search, when, result);
    buffer_free(&search.map);
    return ok;
}

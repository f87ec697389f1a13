#include "harness/supervisor/scaled_down.h"

#include "harness/model/voiding.h"
#include "harness/supervisor/case_run.h"

/* Halving keeps the largest shape, and keeps it a multiple of whichever tiles divided it. Fails if
 * a side becomes odd too soon. */
static bool shape_scale_down(struct shape *shape)
{
    while (!inspection_is_practical(*shape) && (shape->m | shape->n | shape->k) % 2 == 0)
        *shape = (struct shape){shape->m / 2, shape->n / 2, shape->k / 2};
    return inspection_is_practical(*shape);
}

static void case_scale_down(struct examination *examination, struct case_result *timed)
{
    struct result *result = examination->result;
    struct test_case smaller =
        *assignment_case(examination->device.assignment, result->device.type, timed->name);
    if (!shape_scale_down(&smaller.shape))
        return;
    smaller.group = GROUP_CORRECTNESS;
    smaller.inspect = true;
    struct case_result judged = {.group = smaller.group, .shape = smaller.shape};
    size_t known = result->finding_count;
    case_run(examination, &smaller, &judged);
    open_cases_close(examination);
    findings_assign(result, known, timed);
    timed->clean_scaled_down =
        judged.verdict == VERDICT_PASSED && judged.inspection == INSPECTION_DONE;
    /* Points that were lost for want of an inspection must come to the staff's notice. */
    if (judged.inspection == INSPECTION_UNFINISHED)
        timed->inspection = INSPECTION_UNFINISHED;
    if (judged.verdict == VERDICT_SYSTEM_ERROR) {
        timed->verdict = VERDICT_SYSTEM_ERROR;
        text_copy(timed->message, sizeof timed->message, judged.message);
    }
}

void timed_cases_scale_down(struct examination *examination)
{
    struct result *result = examination->result;
    for (size_t i = 0; !result->partial && i < result->case_count; i++)
        if (speed_could_be_spared(examination->device.assignment, result, &result->cases[i]))
            case_scale_down(examination, &result->cases[i]);
}

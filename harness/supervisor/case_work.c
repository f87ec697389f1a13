#include "harness/supervisor/case_work.h"

bool finding_add(struct case_work *work, const struct finding *finding)
{
    return result_add_finding(work->examination->result, finding, &work->error);
}

bool kernel_ran(enum verdict verdict)
{
    return verdict == VERDICT_PASSED || verdict == VERDICT_WRONG_ANSWER ||
           verdict == VERDICT_MEMORY_ERROR || verdict == VERDICT_CRASHED;
}

bool stray_is_placed(const struct result *result)
{
    for (size_t i = 0; i < result->finding_count; i++)
        if (finding_type(result->findings[i].kind)->topic == TOPIC_MEMORY &&
            result->findings[i].line > 0)
            return true;
    return false;
}

void fault_announce(void *context, const struct finding *fault)
{
    struct examination *examination = context;
    if (examination->announce_fault && !atomic_exchange(&examination->fault_announced, true))
        examination->announce_fault(fault);
}

void outcome_announce(struct case_work *work)
{
    work->outcome.finding.shape = work->launch.shape;
    if (!work->test_case->hidden)
        fault_announce(work->examination, &work->outcome.finding);
}

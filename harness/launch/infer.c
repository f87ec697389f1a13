#include "harness/launch/infer.h"

const struct shape inference_shape = {256, 384, 128};

bool launch_infer(const struct inference *inference, struct inferred *inferred, struct error *error)
{
    static const struct launch_rule rules[] = {
        {2, {16, 16, 1}, {{.rows = 16}, {.columns = 16}}},
        {2, {16, 16, 1}, {{.columns = 16}, {.rows = 16}}},
    };
    (void)error;
    *inferred = (struct inferred){.rule = rules[0], .record.origin = LAUNCH_INFERRED};
    for (size_t i = 0; i < COUNT_OF(rules) && !inferred->right; i++) {
        struct plan plan = *inference->plan;
        launch_rule_apply(&rules[i], inference_shape, &plan);
        inferred->record.trials++;
        inferred->right =
            inference->try_launch(inference->context, &plan.geometry).outcome == TRIAL_RIGHT;
        if (inferred->right)
            inferred->rule = rules[i];
    }
    launch_rule_spell(&inferred->rule, &inferred->record);
    return true;
}

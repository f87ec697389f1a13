/* The simulator's record, from its reader through to the advice and the listing. */
#include "harness/profile/listing.h"
#include "tests/fuzz/examine.h"

static void advice_check(struct analysed_step *step, bool arithmetic_is_counted)
{
    struct analysed_plans plans = {{{{4096, 4096, 4096}, step, 1}}, 1};
    struct profile profile;
    struct error error;
    if (!analysed_plan_settle(&plans.plans[0], arithmetic_is_counted, &error))
        return;
    profile_init(&profile, gpu_model_default());
    profile_assess(&plans, gpu_model_default(), &profile);
    for (size_t i = 0; i < profile.advice_count; i++)
        fuzz_require(profile.advice[i].speedup > 1 && text_is_safe(profile.advice[i].summary) &&
                     text_is_safe(profile.advice[i].remedy));

    struct buffer listing = buffer_with_cap(MIB);
    profile_listing_write(&plans, sample_unit(), gpu_model_default(), &profile, &listing);
    buffer_free(&listing);

    /* Whatever the record said, the result that holds this profile must load again. */
    cJSON *json = fields_write(profile_fields, &profile);
    fuzz_require(fields_read(json, profile_fields, &profile, UNKNOWN_KEYS_IGNORED, &error));
    cJSON_Delete(json);
}

bool fuzz_profile_record(const struct buffer *input)
{
    static struct analysed_step step = {.is_launch = true};
    struct recording recording;
    struct error error;
    bool ok = record_read(buffer_text(input), input->length, &recording, &error) &&
              analysis_make(&recording, (struct shape){4096, 4096, 4096}, &step.analysis, &error);
    record_free(&recording);
    if (ok) {
        advice_check(&step, true);
        advice_check(&step, false);
    }
    return ok;
}

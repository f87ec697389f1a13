#include "harness/model/ladder.h"

#include "harness/base/text.h"

#include <string.h>

static const struct field listed_rung_fields[] = {
    {"name", FIELD_TEXT, MEMBER(struct rung, name), .required = true},
    {"title", FIELD_TEXT, MEMBER(struct rung, title), .required = true},
    {"idea", FIELD_TEXT, MEMBER(struct rung, idea), .required = true},
    {"needs", FIELD_OBJECT, MEMBER(struct rung, needs), .fields = rung_needs_fields},
    {0},
};

static const struct field ladder_fields[] = {
    {"rungs", FIELD_LIST, LIST_MEMBER(struct ladder, rungs, count), .fields = listed_rung_fields,
     .required = true},
    {0},
};

bool ladder_from_json(const cJSON *json, struct ladder *ladder, struct error *error)
{
    *ladder = (struct ladder){0};
    return json_check_format(json, "gemmgrade-ladder", 1, error) &&
           fields_read(json, ladder_fields, ladder, UNKNOWN_KEYS_IGNORED, error);
}

static bool device_is_among(const char *device, const char *names)
{
    while (*(names += strspn(names, ", "))) {
        char name[DEVICE_NAME_SIZE];
        const size_t length = strcspn(names, ",");
        text_format(name, sizeof name, "%.*s", (int)length, names);
        if (text_contains_folded(device, name))
            return true;
        names += length;
    }
    return false;
}

struct rung_lack rung_lack_in(const struct rung *rung, const struct rung_setting *setting)
{
    const struct rung_needs *needs = &rung->needs;
    const struct limits *limits = &setting->assignment->limits;
    const struct language *language = &languages[needs->language];
    /* What can be written in OpenCL can be written in any of our languages. */
    const bool needs_language = language->id != LANGUAGE_OPENCL;
    struct rung_lack lack = {""};
    if (needs->gpus[0] && !device_is_among(setting->device, needs->gpus))
        text_format(lack.text, sizeof lack.text, "it needs one of these GPUs: %s", needs->gpus);
    else if (needs_language && !language_is_listed(&setting->assignment->languages, language->id))
        text_format(lack.text, sizeof lack.text, "it needs %s, which the assignment does not list",
                    language->title);
    else if (needs->steps > limits->steps)
        text_format(lack.text, sizeof lack.text, "it needs a plan of %d steps", needs->steps);
    else if (needs->scratch_mib > limits->scratch_mib)
        text_format(lack.text, sizeof lack.text, "it needs %d MiB of scratch", needs->scratch_mib);
    else if (language->id == LANGUAGE_CUDA && !setting->times_cuda)
        text_copy(lack.text, sizeof lack.text, "it needs an NVIDIA GPU and nvcc");
    return lack;
}

static void limit_raise(cJSON *limits, const char *key, int least)
{
    cJSON *limit = cJSON_GetObjectItemCaseSensitive(limits, key);
    if (cJSON_IsNumber(limit) && limit->valuedouble < least)
        cJSON_SetNumberHelper(limit, least);
}

bool assignment_admit_references(cJSON *json, struct error *error)
{
    cJSON *limits = cJSON_GetObjectItemCaseSensitive(json, "limits");
    limit_raise(limits, "steps", USUAL_STEPS);
    limit_raise(limits, "scratch_mib", USUAL_SCRATCH_MIB);
    cJSON_DeleteItemFromObjectCaseSensitive(json, "languages");
    cJSON *all = cJSON_CreateStringArray(language_names, LANGUAGE_COUNT);
    if (cJSON_AddItemToObject(json, "languages", all))
        return true;
    cJSON_Delete(all);
    return error_memory(error);
}

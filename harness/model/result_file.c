/* The format of a result's JSON. */
#include "harness/model/result.h"

static const char *const inspection_names[] = {"none", "done", "unfinished", NULL};
static const char *const origin_names[] = {"declared", "inferred", NULL};

#define SPEED_FIELD(key, type, part) key, FIELD_NUMBER, MEMBER(type, speed.part), .high = 1e12
#define SIDE_FIELD(side)                                      \
#side, FIELD_INT, MEMBER(struct case_result, shape.side), \
        .low = 1, .high = SHAPE_LONGEST_SIDE, .required = true
#define SECONDS_FIELD(phase) #phase, FIELD_NUMBER, MEMBER(struct time_spent, phase)

static const struct field case_fields[] = {
    {"name", FIELD_TEXT, MEMBER(struct case_result, name), .required = true},
    {"group", FIELD_CHOICE, MEMBER(struct case_result, group), .choices = case_group_names},
    {SIDE_FIELD(m)},
    {SIDE_FIELD(n)},
    {SIDE_FIELD(k)},
    {"verdict", FIELD_CHOICE, MEMBER(struct case_result, verdict), .choices = verdict_names,
     .required = true},
    {"message", FIELD_TEXT, MEMBER(struct case_result, message)},
    {"error_ratio", FIELD_NUMBER, MEMBER(struct case_result, error_ratio)},
    {"inspection", FIELD_CHOICE, MEMBER(struct case_result, inspection),
     .choices = inspection_names},
    {SPEED_FIELD("gflops", struct case_result, gflops)},
    {SPEED_FIELD("gflops_low", struct case_result, low)},
    {SPEED_FIELD("gflops_high", struct case_result, high)},
    {"repeats", FIELD_INT, MEMBER(struct case_result, repeats)},
    {"disturbed", FIELD_BOOL, MEMBER(struct case_result, disturbed)},
    {"left_for_gpu", FIELD_BOOL, MEMBER(struct case_result, left_for_gpu)},
    {"clean_scaled_down", FIELD_BOOL, MEMBER(struct case_result, clean_scaled_down)},
    {0},
};

static const struct field launch_fields[] = {
    {"origin", FIELD_CHOICE, MEMBER(struct launch_record, origin), .choices = origin_names},
    {"local", FIELD_TEXT, MEMBER(struct launch_record, local)},
    {"global", FIELD_TEXT, MEMBER(struct launch_record, global)},
    {"trials", FIELD_INT, MEMBER(struct launch_record, trials)},
    {0},
};

const struct field time_spent_fields[] = {
    {SECONDS_FIELD(starting)},   {SECONDS_FIELD(building)},  {SECONDS_FIELD(inferring)},
    {SECONDS_FIELD(checking)},   {SECONDS_FIELD(timing)},    {SECONDS_FIELD(inspecting)},
    {SECONDS_FIELD(explaining)}, {SECONDS_FIELD(waiting)},   {SECONDS_FIELD(total)},
    {SECONDS_FIELD(exclusive)},  {SECONDS_FIELD(processor)}, {0},
};

static const struct field result_fields[] = {
    {"format", FIELD_TEXT, MEMBER(struct result, format)},
    {"harness_version", FIELD_TEXT, MEMBER(struct result, harness_version)},
    {"language", FIELD_CHOICE, MEMBER(struct result, language), .choices = language_names},
    {"verdict", FIELD_CHOICE, MEMBER(struct result, verdict), .choices = verdict_names,
     .required = true},
    {"message", FIELD_TEXT, MEMBER(struct result, message)},
    {"seed", FIELD_TEXT, MEMBER(struct result, seed)},
    {SPEED_FIELD("gflops", struct result, gflops)},
    {SPEED_FIELD("gflops_low", struct result, low)},
    {SPEED_FIELD("gflops_high", struct result, high)},
    {"partial", FIELD_BOOL, MEMBER(struct result, partial)},
    {"confined", FIELD_BOOL, MEMBER(struct result, confined)},
    {"inspected", FIELD_BOOL, MEMBER(struct result, inspected)},
    {"device", FIELD_OBJECT, MEMBER(struct result, device), .fields = device_fields},
    {"launch", FIELD_OBJECT, MEMBER(struct result, launch), .fields = launch_fields},
    {"cases", FIELD_LIST, LIST_MEMBER(struct result, cases, case_count), .fields = case_fields},
    {"findings", FIELD_LIST, LIST_MEMBER(struct result, findings, finding_count),
     .fields = finding_fields},
    {"profile", FIELD_OBJECT, MEMBER(struct result, profile), .fields = profile_fields},
    {"seconds", FIELD_OBJECT, MEMBER(struct result, seconds), .fields = time_spent_fields},
    {0},
};

cJSON *result_to_json(const struct result *result)
{
    cJSON *json = fields_write(result_fields, result);
    if (!result->profile.format[0])
        cJSON_DeleteItemFromObjectCaseSensitive(json, "profile");
    return json;
}

bool result_from_json(const cJSON *json, struct result *result, struct error *error)
{
    result_init(result);
    return json_check_format(json, RESULT_FORMAT, RESULT_VERSION, error) &&
           fields_read(json, result_fields, result, UNKNOWN_KEYS_IGNORED, error);
}

bool result_load(const char *path, struct result *result, struct error *error)
{
    result_init(result);
    cJSON *json = json_load(path, RESULT_LARGEST, error);
    bool ok = json && (result_from_json(json, result, error) || error_context(error, "%s", path));
    cJSON_Delete(json);
    return ok;
}

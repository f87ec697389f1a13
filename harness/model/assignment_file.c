/* The format of assignment.json: its keys, defaults and rules. */
#include "harness/model/assignment.h"
#include "harness/model/ladder.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

const char *const case_group_names[GROUP_COUNT + 1] = {"correctness", "odd", "timed"};
static const char *const inputs_names[] = {"uniform", "wide", NULL};
static const char *const curve_names[] = {"logarithmic", "linear", NULL};
static const char *const voided_by_names[] = {"any-proportions", "own-proportions", NULL};
const char *const board_keep_names[] = {"latest", "best", NULL};
const char *const board_names_names[] = {"pseudonym", "nickname", "id", NULL};
static const char *const penalty_base_names[] = {"kernel", "total", NULL};
static const char *const c_starts_names[] = {"garbage", "zero", NULL};

static const struct field case_fields[] = {
    {"name", FIELD_TEXT, MEMBER(struct test_case, name)},
    {"group", FIELD_CHOICE, MEMBER(struct test_case, group), .choices = case_group_names,
     .required = true},
    {SHAPE_FIELD(struct test_case)},
    {"points", FIELD_NUMBER, MEMBER(struct test_case, points), .high = 1e6, .required = true},
    {"hidden", FIELD_BOOL, MEMBER(struct test_case, hidden)},
    {"device", FIELD_CHOICE, MEMBER(struct test_case, device), .choices = device_type_names},
    {"inputs", FIELD_CHOICE, MEMBER(struct test_case, inputs), .choices = inputs_names},
    {"inspect", FIELD_BOOL, MEMBER(struct test_case, inspect)},
    {0},
};

static const struct field limits_fields[] = {
    {"build_seconds", FIELD_NUMBER, MEMBER(struct limits, build_seconds), .low = 1, .high = 3600},
    {"launch_seconds", FIELD_NUMBER, MEMBER(struct limits, launch_seconds), .low = 0.1,
     .high = 3600},
    {"inspect_seconds", FIELD_NUMBER, MEMBER(struct limits, inspect_seconds), .low = 0.1,
     .high = 3600},
    {"timing_seconds", FIELD_NUMBER, MEMBER(struct limits, timing_seconds), .high = 3600},
    {"timing_precision", FIELD_NUMBER, MEMBER(struct limits, timing_precision), .low = 0.0001,
     .high = 1},
    {"memory_mib", FIELD_INT, MEMBER(struct limits, memory_mib), .low = 256, .high = 1 << 20},
    {"steps", FIELD_INT, MEMBER(struct limits, steps), .low = 1, .high = STEPS_MOST},
    {"scratch_mib", FIELD_INT, MEMBER(struct limits, scratch_mib), .high = 1 << 14},
    {0},
};

static const struct field course_gpu_fields[] = {
    {"name", FIELD_TEXT, MEMBER(struct course_gpu, name), .required = true},
    {"work_group_size", FIELD_INT, MEMBER(struct course_gpu, work_group_size), .low = 1,
     .high = 1 << 20},
    {"local_memory_bytes", FIELD_INT, MEMBER(struct course_gpu, local_memory_bytes), .low = 1,
     .high = 1 << 30},
    {"work_group_depth", FIELD_INT, MEMBER(struct course_gpu, work_group_depth), .low = 1,
     .high = 1 << 20},
    {"constant_memory_bytes", FIELD_INT, MEMBER(struct course_gpu, constant_memory_bytes), .low = 1,
     .high = 1 << 30},
    {"model", FIELD_OBJECT, MEMBER(struct course_gpu, model), .fields = gpu_model_fields},
    {0},
};

static const struct field speed_fields[] = {
    {"curve", FIELD_CHOICE, MEMBER(struct speed_curve, curve), .choices = curve_names},
    {"zero_at", FIELD_NUMBER, MEMBER(struct speed_curve, zero_at), .high = 100},
    {"full_at", FIELD_NUMBER, MEMBER(struct speed_curve, full_at), .high = 100},
    {"far_above_baseline", FIELD_BOOL, MEMBER(struct speed_curve, far_above_baseline)},
    {"voided_by", FIELD_CHOICE, MEMBER(struct speed_curve, voided_by), .choices = voided_by_names},
    {"zero_at_gflops", FIELD_NUMBER, MEMBER(struct speed_curve, zero_at_gflops), .high = 1e9},
    {"full_at_gflops", FIELD_NUMBER, MEMBER(struct speed_curve, full_at_gflops), .low = 1e-6,
     .high = 1e9},
    {0},
};

#define GFLOPS_FIELD(type) \
    "gflops", FIELD_NUMBER, MEMBER(type, gflops), .low = 1e-6, .high = 1e9, .required = true

static const struct field baseline_speed_fields[] = {
    {SHAPE_FIELD(struct baseline_speed)},
    {GFLOPS_FIELD(struct baseline_speed)},
    {0},
};

const struct field rung_needs_fields[] = {
    {"language", FIELD_CHOICE, MEMBER(struct rung_needs, language), .choices = language_names},
    {"steps", FIELD_INT, MEMBER(struct rung_needs, steps), .high = STEPS_MOST},
    {"scratch_mib", FIELD_INT, MEMBER(struct rung_needs, scratch_mib), .high = 1 << 14},
    {"gpus", FIELD_TEXT, MEMBER(struct rung_needs, gpus)},
    {0},
};

const struct field rung_fields[] = {
    {"name", FIELD_TEXT, MEMBER(struct rung, name), .required = true},
    {"title", FIELD_TEXT, MEMBER(struct rung, title), .required = true},
    {"idea", FIELD_TEXT, MEMBER(struct rung, idea)},
    {GFLOPS_FIELD(struct rung)},
    {"needs", FIELD_OBJECT, MEMBER(struct rung, needs), .fields = rung_needs_fields,
     .sparse = true},
    {0},
};

const struct field baseline_fields[] = {
    {"device", FIELD_TEXT, MEMBER(struct baseline, device), .required = true},
    {"speeds", FIELD_LIST, LIST_MEMBER(struct baseline, speeds, speed_count),
     .fields = baseline_speed_fields, .required = true},
    {"rungs", FIELD_LIST, LIST_MEMBER(struct baseline, rungs, rung_count), .fields = rung_fields},
    {0},
};

static const struct field reference_fields[] = {
    {"cpu", FIELD_TEXT, MEMBER(struct reference_kernels, cpu)},
    {"gpu", FIELD_TEXT, MEMBER(struct reference_kernels, gpu)},
    {0},
};

static const struct field part_fields[] = {
    {"name", FIELD_TEXT, MEMBER(struct marked_part, name), .required = true},
    {"points", FIELD_NUMBER, MEMBER(struct marked_part, points), .high = 1e6, .required = true},
    {0},
};

static const struct field section_fields[] = {
    {"due", FIELD_TEXT, MEMBER(struct section_dates, due)},
    {"cutoff", FIELD_TEXT, MEMBER(struct section_dates, cutoff)},
    {0},
};

static const struct field late_fields[] = {
    {"due", FIELD_TEXT, MEMBER(struct late_policy, due)},
    {"cutoff", FIELD_TEXT, MEMBER(struct late_policy, cutoff)},
    {"time_zone", FIELD_TEXT, MEMBER(struct late_policy, time_zone)},
    {"grace_minutes", FIELD_NUMBER, MEMBER(struct late_policy, grace_minutes), .high = 1e6},
    {"penalty_per_day", FIELD_NUMBER, MEMBER(struct late_policy, penalty_per_day), .high = 1},
    {"applies_to", FIELD_CHOICE, MEMBER(struct late_policy, applies_to),
     .choices = penalty_base_names},
    {"free_days", FIELD_INT, MEMBER(struct late_policy, free_days), .high = 1000},
    {"sections", FIELD_MAP, MAP_MEMBER(struct late_policy, sections, section_count),
     .fields = section_fields},
    {0},
};

static const struct field board_fields[] = {
    {"keep", FIELD_CHOICE, MEMBER(struct board_policy, keep), .choices = board_keep_names},
    {"names", FIELD_CHOICE, MEMBER(struct board_policy, names), .choices = board_names_names},
    {0},
};

static const struct field submit_fields[] = {
    {"per_hour", FIELD_INT, MEMBER(struct submit_policy, per_hour), .low = 1, .high = 1000,
     .required = true},
    {"hands_in", FIELD_BOOL, MEMBER(struct submit_policy, hands_in)},
    {"server", FIELD_TEXT, MEMBER(struct submit_policy, server)},
    {0},
};

static const struct field header_fields[] = {
    {"name", FIELD_TEXT, MEMBER(struct course_header, name), .required = true},
    {"text", FIELD_TEXT, MEMBER(struct course_header, text), .required = true},
    {0},
};

const struct field cuda_setup_fields[] = {
    {"call", FIELD_TEXT, MEMBER(struct cuda_setup, call)},
    {"headers", FIELD_LIST, LIST_MEMBER(struct cuda_setup, headers, header_count),
     .fields = header_fields},
    {0},
};

static const struct field assignment_fields[] = {
    {"format", FIELD_TEXT, MEMBER(struct assignment, format)},
    {"name", FIELD_TEXT, MEMBER(struct assignment, name)},
    {"title", FIELD_TEXT, MEMBER(struct assignment, title)},
    {"languages", FIELD_LIST, LIST_MEMBER(struct assignment, languages.ids, languages.count),
     .choices = language_names},
    {"cuda", FIELD_OBJECT, MEMBER(struct assignment, cuda), .fields = cuda_setup_fields},
    {"tolerance", FIELD_NUMBER, MEMBER(struct assignment, tolerance), .low = 8, .high = 1e6},
    {"c_starts", FIELD_CHOICE, MEMBER(struct assignment, c_starts), .choices = c_starts_names},
    {"allow_padding", FIELD_BOOL, MEMBER(struct assignment, allow_padding)},
    {"release_hidden", FIELD_BOOL, MEMBER(struct assignment, release_hidden)},
    {"limits", FIELD_OBJECT, MEMBER(struct assignment, limits), .fields = limits_fields},
    {"course_gpu", FIELD_OBJECT, MEMBER(struct assignment, course_gpu),
     .fields = course_gpu_fields},
    {"cases", FIELD_LIST, LIST_MEMBER(struct assignment, cases, case_count), .fields = case_fields},
    {"hidden_points", FIELD_NUMBER, MEMBER(struct assignment, hidden_points), .high = 1e9},
    {"parts", FIELD_LIST, LIST_MEMBER(struct assignment, parts, part_count), .fields = part_fields},
    {"counts", FIELD_CHOICE, MEMBER(struct assignment, counts), .choices = board_keep_names},
    {"speed", FIELD_OBJECT, MEMBER(struct assignment, speed), .fields = speed_fields},
    {"baselines", FIELD_LIST, LIST_MEMBER(struct assignment, baselines, baseline_count),
     .fields = baseline_fields},
    {"reference", FIELD_OBJECT, MEMBER(struct assignment, reference), .fields = reference_fields},
    {"late", FIELD_OBJECT, MEMBER(struct assignment, late), .fields = late_fields},
    {"board", FIELD_OBJECT, MEMBER(struct assignment, board), .fields = board_fields},
    {"submit", FIELD_OBJECT, MEMBER(struct assignment, submit), .fields = submit_fields},
    {0},
};

static void assignment_set_defaults(struct assignment *assignment)
{
    memset(assignment, 0, sizeof *assignment);
    text_copy(assignment->name, sizeof assignment->name, "sgemm");
    assignment->languages = (struct language_list){{LANGUAGE_OPENCL}, 1};
    assignment->tolerance = 64;
    assignment->limits = (struct limits){.build_seconds = 60,
                                         .launch_seconds = 10,
                                         .inspect_seconds = 30,
                                         .timing_seconds = 1,
                                         .timing_precision = 0.005,
                                         .memory_mib = 4096,
                                         .steps = USUAL_STEPS,
                                         .scratch_mib = USUAL_SCRATCH_MIB};
    /* Every NVIDIA GPU has these two. */
    assignment->course_gpu =
        (struct course_gpu){.work_group_depth = 64, .constant_memory_bytes = 65536};
    assignment->speed = (struct speed_curve){CURVE_LOGARITHMIC, .zero_at = 0.01, .full_at = 0.6,
                                             .zero_at_gflops = NAN, .full_at_gflops = NAN};
}

bool assignment_name_is_valid(const char *name)
{
    bool plain = isalnum((unsigned char)name[0]);
    for (const char *letter = name; *letter; letter++)
        plain = plain && (isalnum((unsigned char)*letter) || strchr("-_.", *letter));
    return plain;
}

static bool name_check(const char *name, struct error *error)
{
    return assignment_name_is_valid(name) ||
           error_input(error, "name: is part of the leaderboard's address, so use only "
                              "letters, digits, -, _ and . (\"title\" takes any text)");
}

/* A case with no name is called after its group and place, which tells nothing of its shape. */
static bool cases_finish(struct assignment *assignment, struct error *error)
{
    int in_group[GROUP_COUNT] = {0};
    for (size_t i = 0; i < assignment->case_count; i++) {
        struct test_case *next = &assignment->cases[i];
        in_group[next->group]++;
        if (!next->name[0])
            text_format(next->name, sizeof next->name, "%s-%d", case_group_names[next->group],
                        in_group[next->group]);
        text_make_safe_line(next->name);
        for (const struct test_case *earlier = assignment->cases; earlier < next; earlier++)
            if (strcmp(earlier->name, next->name) == 0 &&
                (next->device == DEVICE_ANY || case_runs_on(earlier, next->device)))
                return error_input(error, "cases[%zu].name: \"%s\" is used twice", i, next->name);
    }
    return assignment->case_count > 0 || error_input(error, "cases: needs at least one case");
}

static bool speed_check(const struct speed_curve *speed, struct error *error)
{
    bool zero_is_share = isnan(speed->zero_at_gflops);
    if (zero_is_share && isnan(speed->full_at_gflops) && speed->zero_at >= speed->full_at)
        return error_input(error, "speed.full_at: must be more than speed.zero_at");
    if (speed->zero_at_gflops >= speed->full_at_gflops)
        return error_input(error, "speed.full_at_gflops: must be more than speed.zero_at_gflops");
    return speed->curve == CURVE_LINEAR ||
           (zero_is_share ? speed->zero_at : speed->zero_at_gflops) > 0 ||
           error_input(error, "speed.zero_at%s: must be more than 0 on a logarithmic curve",
                       zero_is_share ? "" : "_gflops");
}

/* A part's name heads its column in the overrides, where letter case makes no difference. */
static bool parts_finish(struct assignment *assignment, struct error *error)
{
    for (size_t i = 0; i < assignment->part_count; i++) {
        char *name = assignment->parts[i].name;
        text_make_safe_line(name);
        if (!*name)
            return error_input(error, "parts[%zu].name: is empty", i);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcasecmp(assignment->parts[earlier].name, name) == 0)
                return error_input(error, "parts[%zu].name: \"%s\" is used twice", i, name);
    }
    return true;
}

static bool languages_finish(struct assignment *assignment, struct error *error)
{
    struct cuda_setup *cuda = &assignment->cuda;
    text_make_safe_line(cuda->call);
    if (assignment->languages.count == 0)
        return error_input(error, "languages: needs at least one language");
    return language_is_listed(&assignment->languages, LANGUAGE_CUDA) ||
           (!cuda->call[0] && cuda->header_count == 0) ||
           error_input(error, "cuda: has no effect unless \"languages\" lists \"cuda\"");
}

/* A course may change its languages or limits after its rungs were timed. A rung that its students
 * cannot take is dropped here, so that no report or board can send them to it. */
static void baselines_finish(struct assignment *assignment)
{
    for (size_t i = 0; i < assignment->baseline_count; i++) {
        struct baseline *baseline = &assignment->baselines[i];
        const struct rung_setting setting = {assignment, baseline->device, .times_cuda = true};
        size_t kept = 0;
        for (size_t j = 0; j < baseline->rung_count; j++)
            if (!rung_lack_in(&baseline->rungs[j], &setting).text[0])
                baseline->rungs[kept++] = baseline->rungs[j];
        baseline->rung_count = kept;
    }
}

bool assignment_from_json(const cJSON *json, struct assignment *assignment, struct error *error)
{
    assignment_set_defaults(assignment);
    bool versioned = cJSON_GetObjectItemCaseSensitive(json, "format") != NULL;
    if ((versioned && !json_check_format(json, ASSIGNMENT_FORMAT, ASSIGNMENT_VERSION, error)) ||
        !fields_read(json, assignment_fields, assignment, UNKNOWN_KEYS_REFUSED, error))
        return false;
    baselines_finish(assignment);
    return name_check(assignment->name, error) && speed_check(&assignment->speed, error) &&
           languages_finish(assignment, error) && cases_finish(assignment, error) &&
           parts_finish(assignment, error);
}

bool assignment_load(const char *path, struct assignment *assignment, struct error *error)
{
    const char *text = default_assignment_text;
    cJSON *json =
        path ? json_load(path, ASSIGNMENT_LARGEST, error) : json_parse(text, strlen(text), error);
    bool ok = json && (assignment_from_json(json, assignment, error) ||
                       error_context(error, "%s", path ? path : "the built-in assignment"));
    cJSON_Delete(json);
    return ok;
}

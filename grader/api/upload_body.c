#include "grader/api/upload_body.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define GFLOPS_RANGE .low = 1e-9, .high = 1e9

static const struct field case_fields[] = {
    {"name", FIELD_TEXT, MEMBER(struct board_case, name), .required = true},
    {"shape", FIELD_TEXT, MEMBER(struct board_case, shape), .required = true},
    {"baseline_gflops", FIELD_NUMBER, MEMBER(struct board_case, baseline_gflops), GFLOPS_RANGE},
    {0},
};

const struct field board_head_fields[] = {
    {"title", FIELD_TEXT, MEMBER(struct board_head, title)},
    {"device", FIELD_TEXT, MEMBER(struct board_head, device), .required = true},
    {"measured", FIELD_PARSED, MEMBER(struct board_head, measured), .required = true,
     .parse = timestamp_parse, .spell = timestamp_spell},
    {"keep", FIELD_CHOICE, MEMBER(struct board_head, keep), .choices = board_keep_names},
    {"baseline_gflops", FIELD_NUMBER, MEMBER(struct board_head, baseline_gflops), GFLOPS_RANGE},
    {"cases", FIELD_LIST, LIST_MEMBER(struct board_head, cases, case_count), .fields = case_fields},
    {"rungs", FIELD_LIST, LIST_MEMBER(struct board_head, rungs, rung_count), .fields = rung_fields},
    {0},
};

/* Also "cases", whose keys vary. */
static const struct field student_fields[] = {
    {"id", FIELD_TEXT, MEMBER(struct upload_student, id), .required = true},
    {"nickname", FIELD_TEXT, MEMBER(struct upload_student, nickname)},
    {"off_board", FIELD_BOOL, MEMBER(struct upload_student, off_board)},
    {"source", FIELD_TEXT, MEMBER(struct upload_student, source), .required = true},
    {"submitted", FIELD_PARSED, MEMBER(struct upload_student, submitted),
     .parse = timestamp_parse_optional, .spell = timestamp_spell},
    {"cutoff", FIELD_PARSED, MEMBER(struct upload_student, cutoff),
     .parse = timestamp_parse_optional, .spell = timestamp_spell},
    {"verdict", FIELD_CHOICE, MEMBER(struct upload_student, verdict), .choices = verdict_names,
     .required = true},
    {"score", FIELD_NUMBER, MEMBER(struct upload_student, score)},
    {"maximum", FIELD_NUMBER, MEMBER(struct upload_student, maximum)},
    {"gflops", FIELD_NUMBER, MEMBER(struct upload_student, speed.gflops), GFLOPS_RANGE},
    {"gflops_low", FIELD_NUMBER, MEMBER(struct upload_student, speed.low)},
    {"gflops_high", FIELD_NUMBER, MEMBER(struct upload_student, speed.high)},
    {"feedback", FIELD_LONG_TEXT, MEMBER(struct upload_student, feedback)},
    {0},
};

/* Also "students", which has no fixed room. */
static const struct field upload_fields[] = {
    {"format", FIELD_TEXT, MEMBER(struct upload, format)},
    {"run", FIELD_TEXT, MEMBER(struct upload, run), .required = true},
    {"sequence", FIELD_INT, MEMBER(struct upload, sequence), .low = 1, .high = 2e9,
     .required = true},
    {"setup", FIELD_TEXT, MEMBER(struct upload, setup), .required = true},
    {"complete", FIELD_BOOL, MEMBER(struct upload, complete)},
    {"names", FIELD_CHOICE, MEMBER(struct upload, names), .choices = board_names_names},
    {"board", FIELD_OBJECT, MEMBER(struct upload, head), .fields = board_head_fields,
     .required = true},
    {0},
};

const struct field receipt_fields[] = {
    {"repeated", FIELD_BOOL, MEMBER(struct receipt, repeated)},
    {"stored", FIELD_INT, MEMBER(struct receipt, stored), .required = true},
    {"forgotten", FIELD_INT, MEMBER(struct receipt, forgotten)},
    {"dropped", FIELD_INT, MEMBER(struct receipt, dropped)},
    {0},
};

static void head_set_defaults(struct board_head *head)
{
    *head = (struct board_head){.baseline_gflops = NAN};
    for (size_t i = 0; i < COUNT_OF(head->cases); i++)
        head->cases[i].baseline_gflops = NAN;
}

static void head_make_safe(struct board_head *head)
{
    text_make_safe_line(head->title);
    text_make_safe_line(head->device);
    for (size_t i = 0; i < head->rung_count; i++) {
        text_make_safe_line(head->rungs[i].title);
        text_make_safe_line(head->rungs[i].idea);
    }
}

bool board_head_from_json(const cJSON *json, struct board_head *head, struct error *error)
{
    head_set_defaults(head);
    return fields_read(json, board_head_fields, head, UNKNOWN_KEYS_IGNORED, error);
}

bool board_name_is_valid(const char *name)
{
    return strlen(name) < BOARD_NAME_SIZE && assignment_name_is_valid(name);
}

bool upload_init(struct upload *upload, size_t most, struct error *error)
{
    *upload = (struct upload){.students = calloc(most + 1, sizeof *upload->students)};
    text_format(upload->format, sizeof upload->format, "%s/%d", UPLOAD_FORMAT, UPLOAD_VERSION);
    head_set_defaults(&upload->head);
    if (!upload->students)
        return error_memory(error);
    for (size_t i = 0; i < most; i++) {
        upload->students[i].score = upload->students[i].maximum = NAN;
        upload->students[i].speed = (struct speed){NAN, NAN, NAN};
    }
    return true;
}

void upload_free(struct upload *upload)
{
    for (size_t i = 0; i < upload->student_count; i++) {
        cJSON_Delete(upload->students[i].cases);
        free(upload->students[i].feedback);
    }
    free(upload->students);
    *upload = (struct upload){0};
}

/* Keeps only the cases that the board lists. */
static bool student_cases_read(const cJSON *cases, const struct board_head *head,
                               struct upload_student *student, struct error *error)
{
    if (!cases || cJSON_IsNull(cases))
        return true;
    if (!cJSON_IsObject(cases))
        return error_input(error, "cases: must be an object in { }");
    if (!(student->cases = cJSON_CreateObject()))
        return error_memory(error);
    for (size_t i = 0; i < head->case_count; i++) {
        const char *name = head->cases[i].name;
        const cJSON *gflops = cJSON_GetObjectItemCaseSensitive(cases, name);
        if (!gflops || cJSON_IsNull(gflops))
            continue;
        if (!cJSON_IsNumber(gflops) || gflops->valuedouble <= 0)
            return error_input(error, "cases.%s: must be a number above 0", name);
        if (!cJSON_AddNumberToObject(student->cases, name, gflops->valuedouble))
            return error_memory(error);
    }
    return true;
}

static bool student_read(const cJSON *json, const struct board_head *head,
                         struct upload_student *student, struct error *error)
{
    if (!fields_read(json, student_fields, student, UNKNOWN_KEYS_IGNORED, error))
        return false;
    text_make_safe_line(student->nickname);
    g_strstrip(student->nickname);
    if (!student->id[0])
        return error_input(error, "id: is empty");
    if (student->verdict == VERDICT_SKIPPED)
        return error_input(error, "verdict: only a case can be skipped");
    if (student->verdict != VERDICT_PASSED && !isnan(student->speed.gflops))
        return error_input(error, "gflops: must be null unless the verdict is \"passed\"");
    if (student->feedback && strlen(student->feedback) > UPLOAD_FEEDBACK_LONGEST)
        return error_input(error, "feedback: is longer than %zu bytes", UPLOAD_FEEDBACK_LONGEST);
    const cJSON *cases = cJSON_GetObjectItemCaseSensitive(json, "cases");
    return student_cases_read(cases, head, student, error);
}

static bool students_read(const cJSON *list, struct upload *upload, struct error *error)
{
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    bool ok = true;
    for (const cJSON *item = list->child; ok && item; item = item->next) {
        struct upload_student *student = &upload->students[upload->student_count++];
        ok = student_read(item, &upload->head, student, error) &&
             (g_hash_table_add(ids, student->id) || error_input(error, "id: appears twice"));
    }
    return ok || error_context(error, "students[%zu]", upload->student_count - 1);
}

static bool cases_check(const struct board_head *head, struct error *error)
{
    for (size_t i = 0; i < head->case_count; i++)
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(head->cases[earlier].name, head->cases[i].name) == 0)
                return error_input(error, "board.cases[%zu].name: appears twice", i);
    return true;
}

static bool upload_from_json(const cJSON *json, struct upload *upload, struct error *error)
{
    if (!json_check_format(json, UPLOAD_FORMAT, UPLOAD_VERSION, error))
        return false;
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(json, "students");
    if (!cJSON_IsArray(list))
        return error_input(error, "students: must be a list in [ ]");
    size_t count = (size_t)cJSON_GetArraySize(list);
    if (count > UPLOAD_STUDENTS_MOST)
        return error_input(error, "students: has more than %d entries", UPLOAD_STUDENTS_MOST);
    if (!upload_init(upload, count, error) ||
        !fields_read(json, upload_fields, upload, UNKNOWN_KEYS_IGNORED, error))
        return false;
    head_make_safe(&upload->head);
    return cases_check(&upload->head, error) && students_read(list, upload, error);
}

bool upload_parse(const char *text, size_t length, struct upload *upload, struct error *error)
{
    *upload = (struct upload){0};
    if (length > UPLOAD_LARGEST)
        return error_input(error, "it is larger than %zu MiB", UPLOAD_LARGEST / MIB);
    g_autoptr(cJSON) json = json_parse(text, length, error);
    return json && upload_from_json(json, upload, error);
}

bool upload_print(const struct upload *upload, struct buffer *out, struct error *error)
{
    g_autoptr(cJSON) json = fields_write(upload_fields, upload);
    cJSON *list = cJSON_AddArrayToObject(json, "students");
    bool ok = list != NULL;
    for (size_t i = 0; ok && i < upload->student_count; i++) {
        const struct upload_student *student = &upload->students[i];
        cJSON *item = fields_write(student_fields, student);
        ok = cJSON_AddItemToArray(list, item) &&
             (!student->cases || cJSON_AddItemReferenceToObject(item, "cases", student->cases));
    }
    return json_print(ok ? json : NULL, out, error);
}

#include "grader/api/upload_body.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define GFLOPS_RANGE .low = 1e-9, .high = 1e9

const char *const holding_names[] = {
    [HOLDS_NOTHING] = "nothing", [HOLDS_SKELETON] = "skeleton", [HOLDS_KERNEL] = "kernel", NULL};

/* Release 1.0 sends the start of 1970 for a run that has no result. */
static bool measured_parse(const char *text, void *stamp, struct error *error)
{
    return timestamp_parse_optional(strcmp(text, timestamp_of(0).text) == 0 ? "" : text, stamp,
                                    error);
}

static const struct field case_fields[] = {
    {"name", FIELD_TEXT, MEMBER(struct board_case, name), .required = true},
    {"shape", FIELD_TEXT, MEMBER(struct board_case, shape), .required = true},
    {"baseline_gflops", FIELD_NUMBER, MEMBER(struct board_case, baseline_gflops), GFLOPS_RANGE},
    {0},
};

static const struct field queue_fields[] = {
    {"per_hour", FIELD_INT, MEMBER(struct board_queue, per_hour), .high = 1e6},
    {"hands_in", FIELD_BOOL, MEMBER(struct board_queue, hands_in)},
    {"edition", FIELD_TEXT, MEMBER(struct board_queue, edition)},
    {"kernels", FIELD_TEXT, MEMBER(struct board_queue, kernels)},
    {0},
};

const struct field board_head_fields[] = {
    {"title", FIELD_TEXT, MEMBER(struct board_head, title)},
    {"device", FIELD_TEXT, MEMBER(struct board_head, device), .required = true},
    {"measured", FIELD_PARSED, MEMBER(struct board_head, measured), .required = true,
     .parse = measured_parse, .spell = timestamp_spell},
    {"keep", FIELD_CHOICE, MEMBER(struct board_head, keep), .choices = board_keep_names},
    {"baseline_gflops", FIELD_NUMBER, MEMBER(struct board_head, baseline_gflops), GFLOPS_RANGE},
    {"cases", FIELD_LIST, LIST_MEMBER(struct board_head, cases, case_count), .fields = case_fields},
    {"rungs", FIELD_LIST, LIST_MEMBER(struct board_head, rungs, rung_count), .fields = rung_fields},
    {"submit", FIELD_OBJECT, MEMBER(struct board_head, submit), .fields = queue_fields},
    {0},
};

/* Also "cases", whose keys vary. A student's object has these too, for their graded attempt. */
static const struct field attempt_fields[] = {
    {"source", FIELD_TEXT, MEMBER(struct upload_attempt, source), .required = true},
    {"submitted", FIELD_PARSED, MEMBER(struct upload_attempt, submitted),
     .parse = timestamp_parse_optional, .spell = timestamp_spell},
    {"verdict", FIELD_CHOICE, MEMBER(struct upload_attempt, verdict), .choices = verdict_names,
     .required = true},
    {"score", FIELD_NUMBER, MEMBER(struct upload_attempt, score)},
    {"gflops", FIELD_NUMBER, MEMBER(struct upload_attempt, speed.gflops), GFLOPS_RANGE},
    {"gflops_low", FIELD_NUMBER, MEMBER(struct upload_attempt, speed.low)},
    {"gflops_high", FIELD_NUMBER, MEMBER(struct upload_attempt, speed.high)},
    {0},
};

/* What an attempt has besides, in a history. */
static const struct field history_fields[] = {
    {"holds", FIELD_CHOICE, MEMBER(struct upload_attempt, holds), .choices = holding_names},
    {"chosen", FIELD_BOOL, MEMBER(struct upload_attempt, chosen)},
    {"practice", FIELD_BOOL, MEMBER(struct upload_attempt, practice)},
    {0},
};

/* Also "history", which has no fixed room. */
static const struct field student_fields[] = {
    {"id", FIELD_TEXT, MEMBER(struct upload_student, id), .required = true},
    {"site_id", FIELD_TEXT, MEMBER(struct upload_student, site_id)},
    {"nickname", FIELD_TEXT, MEMBER(struct upload_student, nickname)},
    {"team", FIELD_TEXT, MEMBER(struct upload_student, team)},
    {"off_board", FIELD_BOOL, MEMBER(struct upload_student, off_board)},
    {"excused", FIELD_BOOL, MEMBER(struct upload_student, excused)},
    {"due", FIELD_PARSED, MEMBER(struct upload_student, due), .parse = timestamp_parse_optional,
     .spell = timestamp_spell},
    {"cutoff", FIELD_PARSED, MEMBER(struct upload_student, cutoff),
     .parse = timestamp_parse_optional, .spell = timestamp_spell},
    {"history_only", FIELD_BOOL, MEMBER(struct upload_student, history_only)},
    {"maximum", FIELD_NUMBER, MEMBER(struct upload_student, maximum)},
    {"feedback", FIELD_LONG_TEXT, MEMBER(struct upload_student, feedback)},
    {0},
};

static const struct upload_attempt blank_attempt = {
    .score = NAN, .speed = {NAN, NAN, NAN}, .holds = HOLDS_KERNEL};

/* Also "students", which has no fixed room. */
static const struct field upload_fields[] = {
    {"format", FIELD_TEXT, MEMBER(struct upload, format)},
    {"run", FIELD_TEXT, MEMBER(struct upload, run), .required = true},
    {"sequence", FIELD_INT, MEMBER(struct upload, sequence), .low = 1, .high = 2e9,
     .required = true},
    {"setup", FIELD_TEXT, MEMBER(struct upload, setup), .required = true},
    {"complete", FIELD_BOOL, MEMBER(struct upload, complete)},
    {"excerpt", FIELD_BOOL, MEMBER(struct upload, excerpt)},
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
    {"dropped_hidden", FIELD_INT, MEMBER(struct receipt, dropped_hidden)},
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
    for (size_t i = 0; i < most; i++)
        upload->students[i] = (struct upload_student){.graded = blank_attempt, .maximum = NAN};
    return true;
}

void upload_history_init(struct upload_student *student, size_t count)
{
    student->history = g_new(struct upload_attempt, count + 1);
    for (student->history_count = 0; student->history_count < count; student->history_count++)
        student->history[student->history_count] = blank_attempt;
}

void upload_free(struct upload *upload)
{
    for (size_t i = 0; i < upload->student_count; i++) {
        struct upload_student *student = &upload->students[i];
        for (size_t j = 0; j < student->history_count; j++)
            cJSON_Delete(student->history[j].cases);
        g_free(student->history);
        cJSON_Delete(student->graded.cases);
        free(student->feedback);
    }
    free(upload->students);
    *upload = (struct upload){0};
}

/* Keeps only the cases that the board lists. */
static bool attempt_cases_read(const cJSON *cases, const struct board_head *head,
                               struct upload_attempt *attempt, struct error *error)
{
    if (!cases || cJSON_IsNull(cases))
        return true;
    if (!cJSON_IsObject(cases))
        return error_input(error, "cases: must be an object in { }");
    if (!(attempt->cases = cJSON_CreateObject()))
        return error_memory(error);
    for (size_t i = 0; i < head->case_count; i++) {
        const char *name = head->cases[i].name;
        const cJSON *gflops = cJSON_GetObjectItemCaseSensitive(cases, name);
        if (!gflops || cJSON_IsNull(gflops))
            continue;
        if (!cJSON_IsNumber(gflops) || gflops->valuedouble <= 0)
            return error_input(error, "cases.%s: must be a number above 0", name);
        if (!cJSON_AddNumberToObject(attempt->cases, name, gflops->valuedouble))
            return error_memory(error);
    }
    return true;
}

static bool attempt_read(const cJSON *json, const struct board_head *head,
                         struct upload_attempt *attempt, struct error *error)
{
    if (!fields_read(json, attempt_fields, attempt, UNKNOWN_KEYS_IGNORED, error))
        return false;
    if (attempt->verdict == VERDICT_SKIPPED)
        return error_input(error, "verdict: only a case can be skipped");
    if (attempt->verdict != VERDICT_PASSED && !isnan(attempt->speed.gflops))
        return error_input(error, "gflops: must be null unless the verdict is \"passed\"");
    return attempt_cases_read(cJSON_GetObjectItemCaseSensitive(json, "cases"), head, attempt,
                              error);
}

static bool history_read(const cJSON *list, const struct board_head *head,
                         struct upload_student *student, struct error *error)
{
    if ((!list || cJSON_IsNull(list)) && !student->history_only)
        return true;
    if (!list || !cJSON_IsArray(list))
        return error_input(error, "history: must be a list in [ ]");
    if (cJSON_GetArraySize(list) > UPLOAD_HISTORY_LONGEST)
        return error_input(error, "history: has more than %d entries", UPLOAD_HISTORY_LONGEST);
    upload_history_init(student, (size_t)cJSON_GetArraySize(list));
    size_t i = 0;
    for (const cJSON *item = cJSON_GetArrayItem(list, 0); item; item = item->next, i++)
        if (!attempt_read(item, head, &student->history[i], error) ||
            !fields_read(item, history_fields, &student->history[i], UNKNOWN_KEYS_IGNORED, error))
            return error_context(error, "history[%zu]", i);
    return true;
}

static bool student_read(const cJSON *json, const struct board_head *head,
                         struct upload_student *student, struct error *error)
{
    if (!fields_read(json, student_fields, student, UNKNOWN_KEYS_IGNORED, error))
        return false;
    text_make_safe_line(student->team);
    text_make_safe_line(student->nickname);
    g_strstrip(student->nickname);
    if (!student->id[0])
        return error_input(error, "id: is empty");
    if (student->feedback && strlen(student->feedback) > UPLOAD_FEEDBACK_LONGEST)
        return error_input(error, "feedback: is longer than %zu bytes", UPLOAD_FEEDBACK_LONGEST);
    return attempt_read(json, head, &student->graded, error) &&
           history_read(cJSON_GetObjectItemCaseSensitive(json, "history"), head, student, error);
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
    if (upload->complete && upload->excerpt)
        return error_input(error, "excerpt: must be false if the upload is complete");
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

/* Moves the members of `more` to `object`, and frees it. */
static bool object_extend(cJSON *object, cJSON *more)
{
    bool ok = object && more;
    for (cJSON *item; ok && (item = cJSON_DetachItemFromArray(more, 0));)
        ok = cJSON_AddItemToArray(object, item);
    cJSON_Delete(more);
    return ok;
}

static bool attempt_write(cJSON *object, const struct upload_attempt *attempt)
{
    return object_extend(object, fields_write(attempt_fields, attempt)) &&
           (!attempt->cases || cJSON_AddItemReferenceToObject(object, "cases", attempt->cases));
}

/* Each attempt takes one line, and leaves out what is null or false: a class has very many. */
static bool history_write(cJSON *list, const struct upload_attempt *attempt)
{
    g_autoptr(cJSON) json = fields_write(history_fields, attempt);
    if (!attempt_write(json, attempt))
        return false;
    for (cJSON *item = json->child, *next; item; item = next) {
        next = item->next;
        if (cJSON_IsNull(item) || cJSON_IsFalse(item))
            cJSON_Delete(cJSON_DetachItemViaPointer(json, item));
    }
    g_autofree char *line = cJSON_PrintUnformatted(json);
    return line && cJSON_AddItemToArray(list, cJSON_CreateRaw(line));
}

static bool student_write(cJSON *list, const struct upload_student *student)
{
    cJSON *json = fields_write(student_fields, student);
    cJSON *history = NULL;
    bool ok = cJSON_AddItemToArray(list, json) && attempt_write(json, &student->graded) &&
              (!student->history || (history = cJSON_AddArrayToObject(json, "history")));
    for (size_t i = 0; ok && student->history && i < student->history_count; i++)
        ok = history_write(history, &student->history[i]);
    return ok;
}

cJSON *upload_to_json(const struct upload *upload)
{
    g_autoptr(cJSON) json = fields_write(upload_fields, upload);
    cJSON *list = cJSON_AddArrayToObject(json, "students");
    bool ok = list != NULL;
    for (size_t i = 0; ok && i < upload->student_count; i++)
        ok = student_write(list, &upload->students[i]);
    return ok ? g_steal_pointer(&json) : NULL;
}

bool upload_print(const struct upload *upload, struct buffer *out, struct error *error)
{
    g_autoptr(cJSON) json = upload_to_json(upload);
    return json_print(json, out, error);
}

#include "grader/store/attempt.h"

#include "grader/store/files.h"

#include <stdarg.h>
#include <string.h>

static const char *const state_names[] = {"ready", "empty", "refused", NULL};
static const char *const decision_names[] = {"none", "chosen", "withdrawn", NULL};

#define TEXT_FIELD(type, member) #member, FIELD_LONG_TEXT, MEMBER(type, member), .required = true

static const struct field attachment_fields[] = {
    {HASH_FIELD("source", struct attachment, source)},
    {MOMENT_FIELD("time", struct attachment, time), .required = true},
    {TEXT_FIELD(struct attachment, reason)},
    {0},
};

static const struct field decision_fields[] = {
    {"kind", FIELD_CHOICE, MEMBER(struct decision, kind), .choices = decision_names},
    {HASH_FIELD("source", struct decision, source)},
    {MOMENT_FIELD("time", struct decision, time)},
    {TEXT_FIELD(struct decision, reason)},
    {0},
};

static const struct field attempt_fields[] = {
    {TEXT_FIELD(struct attempt, id)},
    {"site", FIELD_CHOICE, MEMBER(struct attempt, site), .choices = site_names},
    {TEXT_FIELD(struct attempt, name)},
    {TEXT_FIELD(struct attempt, origin)},
    {HASH_FIELD("source", struct attempt, source)},
    {MOMENT_FIELD("time", struct attempt, time), .required = true},
    {"clock", FIELD_LONG_TEXT, MEMBER(struct attempt, clock)},
    {"marked_late", FIELD_BOOL, MEMBER(struct attempt, marked_late)},
    {"state", FIELD_CHOICE, MEMBER(struct attempt, state), .choices = state_names},
    {TEXT_FIELD(struct attempt, problem)},
    {TEXT_FIELD(struct attempt, notes)},
    {"attachment", FIELD_OBJECT, MEMBER(struct attempt, attachment), .fields = attachment_fields},
    {"other_ids", FIELD_LONG_TEXT, MEMBER(struct attempt, other_ids)},
    {"submitters", FIELD_LONG_TEXT, MEMBER(struct attempt, submitters)},
    {"job", FIELD_LONG_TEXT, MEMBER(struct attempt, job)},
    {"practice", FIELD_BOOL, MEMBER(struct attempt, practice)},
    {"decision", FIELD_OBJECT, MEMBER(struct attempt, decision), .fields = decision_fields},
    {0},
};

#define TEXTS_OF(attempt)                                                                      \
    {                                                                                          \
        &(attempt)->id, &(attempt)->name, &(attempt)->origin, &(attempt)->problem,             \
            &(attempt)->notes, &(attempt)->other_ids, &(attempt)->submitters, &(attempt)->job, \
            &(attempt)->attachment.reason, &(attempt)->decision.reason                         \
    }

static const struct attempt blank = {
    .time = TIME_NONE, .attachment.time = TIME_NONE, .decision.time = TIME_NONE};

static struct attempt *absent_texts_fill(struct attempt *attempt)
{
    char **texts[] = TEXTS_OF(attempt);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (!*texts[i])
            *texts[i] = g_strdup("");
    return attempt;
}

struct attempt *attempt_new(enum site site, const char *id)
{
    struct attempt *attempt = g_memdup2(&blank, sizeof blank);
    attempt->site = site;
    attempt->id = g_strdup(id);
    attempt->state = ATTEMPT_EMPTY;
    return absent_texts_fill(attempt);
}

void attempt_free(void *pointer)
{
    struct attempt *attempt = pointer;
    if (!attempt)
        return;
    char **texts[] = TEXTS_OF(attempt);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        g_free(*texts[i]);
    g_free(attempt->clock);
    g_free(attempt);
}

void attempt_text_set(char **text, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *line = g_strdup_vprintf(format, values);
    va_end(values);
    text_make_safe_line(line);
    g_free(*text);
    *text = line;
}

void attempt_note(struct attempt *attempt, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *line = g_strdup_vprintf(format, values);
    va_end(values);
    text_make_safe_line(line);
    attempt_line_add(&attempt->notes, line);
}

void attempt_line_add(char **lines, const char *line)
{
    g_autofree char *earlier = *lines;
    *lines = g_strconcat(earlier, line, "\n", NULL);
}

struct hash attempt_source(const struct attempt *attempt)
{
    if (attempt->attachment.source.text[0])
        return attempt->attachment.source;
    return attempt->decision.source.text[0] ? attempt->decision.source : attempt->source;
}

enum attempt_state attempt_state_of(const struct attempt *attempt)
{
    return attempt->decision.source.text[0] ? ATTEMPT_READY : attempt->state;
}

const char *attempt_problem(const struct attempt *attempt)
{
    return attempt->decision.source.text[0] ? "" : attempt->problem;
}

void attempt_decide(struct attempt *attempt, struct decision decision)
{
    char *earlier = attempt->decision.reason;
    attempt->decision = decision;
    attempt->decision.reason = g_strdup(decision.reason ? decision.reason : "");
    text_make_safe_line(attempt->decision.reason);
    g_free(earlier);
}

bool attempts_are_alike(const struct attempt *a, const struct attempt *b)
{
    char *const *a_texts[] = TEXTS_OF(a);
    char *const *b_texts[] = TEXTS_OF(b);
    for (size_t i = 0; i < COUNT_OF(a_texts); i++)
        if (strcmp(*a_texts[i], *b_texts[i]) != 0)
            return false;
    return a->site == b->site && a->time == b->time && g_strcmp0(a->clock, b->clock) == 0 &&
           a->marked_late == b->marked_late && a->state == b->state && a->practice == b->practice &&
           hash_equal(a->source, b->source) && a->attachment.time == b->attachment.time &&
           hash_equal(a->attachment.source, b->attachment.source) &&
           a->decision.kind == b->decision.kind && a->decision.time == b->decision.time &&
           hash_equal(a->decision.source, b->decision.source);
}

/* What few attempts have is left out of the rest. */
cJSON *attempt_to_json(const struct attempt *attempt)
{
    const struct {
        const char *key;
        bool is_needed;
    } seldom[] = {{"other_ids", *attempt->other_ids},
                  {"submitters", *attempt->submitters},
                  {"job", *attempt->job},
                  {"practice", attempt->practice},
                  {"attachment", attempt->attachment.source.text[0] || *attempt->attachment.reason},
                  {"decision", attempt->decision.kind != DECISION_NONE}};
    cJSON *json = fields_write(attempt_fields, attempt);
    for (size_t i = 0; i < COUNT_OF(seldom); i++)
        if (!seldom[i].is_needed)
            cJSON_DeleteItemFromObjectCaseSensitive(json, seldom[i].key);
    return json;
}

struct attempt *attempt_from_json(const cJSON *json, struct error *error)
{
    struct attempt *attempt = g_memdup2(&blank, sizeof blank);
    if (fields_read(json, attempt_fields, attempt, UNKNOWN_KEYS_IGNORED, error))
        return absent_texts_fill(attempt);
    attempt_free(attempt);
    return NULL;
}

#include "grader/score/changes.h"

#include "grader/base/text_table.h"
#include "grader/score/standings.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define LIST_FORMAT "gemmgrade-scores"
#define LIST_FILE "scores.json"
#define LIST_LARGEST (256 * MIB)

struct score_line {
    double score;
    enum grade_state state;
    enum verdict verdict;
    int rank;
    double gflops;
    struct hash source, setup;
    int64_t measured;
    double baseline; /* the sum of its speeds */
    double points, late_fraction, marks, adjust, override;
};

#define NUMBER_FIELD(name) #name, FIELD_NUMBER, MEMBER(struct score_line, name)

static const struct field line_fields[] = {
    {NUMBER_FIELD(score)},
    {"state", FIELD_CHOICE, MEMBER(struct score_line, state), .choices = grade_state_names},
    {"verdict", FIELD_CHOICE, MEMBER(struct score_line, verdict), .choices = verdict_names},
    {"rank", FIELD_INT, MEMBER(struct score_line, rank)},
    {NUMBER_FIELD(gflops)},
    {HASH_FIELD("source", struct score_line, source)},
    {HASH_FIELD("setup", struct score_line, setup)},
    {MOMENT_FIELD("measured", struct score_line, measured)},
    {NUMBER_FIELD(baseline)},
    {NUMBER_FIELD(points)},
    {NUMBER_FIELD(late_fraction)},
    {NUMBER_FIELD(marks)},
    {NUMBER_FIELD(adjust)},
    {NUMBER_FIELD(override)},
    {0},
};

static struct score_line line_of(const struct gradebook *book, const struct grade *grade)
{
    double baseline = 0;
    for (size_t i = 0; book->baseline && i < book->timed_count; i++)
        baseline += baseline_gflops_at(book->baseline, book->timed[i]->shape);
    return (struct score_line){.score = grade->score,
                               .state = grade->state,
                               .verdict = grade->verdict,
                               .rank = grade->rank,
                               .gflops = grade->speed.gflops,
                               .source = grade->source,
                               .setup = book->setup,
                               .measured = grade->measured,
                               .baseline = baseline,
                               .points = grade->points,
                               .late_fraction = grade->late.fraction,
                               .marks = grade_marks(grade, &book->assignment),
                               .adjust = grade->adjust,
                               .override = grade->override};
}

static GHashTable *list_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

GHashTable *score_list_of(const struct gradebook *book)
{
    GHashTable *list = list_new();
    for (size_t i = 0; i < book->count; i++) {
        struct score_line line = line_of(book, &book->grades[i]);
        g_hash_table_insert(list, g_strdup(book->grades[i].id), g_memdup2(&line, sizeof line));
    }
    return list;
}

static bool figures_differ(double a, double b)
{
    return isnan(a) != isnan(b) || fabs(a - b) > 1e-9 * fabs(a);
}

static const char *points_cause(const struct score_line *old, const struct score_line *new)
{
    if (!hash_equal(old->source, new->source))
        return "another attempt counts";
    if (!hash_equal(old->setup, new->setup))
        return "the cases, limits or device changed";
    if (old->measured != new->measured || figures_differ(old->gflops, new->gflops))
        return "measured again";
    return figures_differ(old->baseline, new->baseline) ? "the baseline changed"
                                                        : "the points or thresholds changed";
}

static void causes_add(struct text_table *table, const struct score_line *old,
                       const struct score_line *new)
{
    const struct {
        bool holds;
        const char *words;
    } causes[] = {
        {figures_differ(old->points, new->points), points_cause(old, new)},
        {figures_differ(old->late_fraction, new->late_fraction), "the late penalty changed"},
        {figures_differ(old->marks, new->marks), "a part's mark changed"},
        {figures_differ(old->adjust, new->adjust), "the adjustment changed"},
        {figures_differ(old->override, new->override), "the score set by staff changed"},
        {(old->state == GRADE_EXCUSED) != (new->state == GRADE_EXCUSED), "the excusal changed"},
    };
    char all[256] = "";
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (causes[i].holds)
            text_join(all, sizeof all, "; ", causes[i].words);
    bool moved = figures_differ(old->score, new->score);
    text_table_add(table, "%s", all[0] || !moved ? all : "the assignment's rules changed");
}

/* NULL if it is not to be listed. */
static const char *change_direction(const struct score_line *old, const struct score_line *new,
                                    enum listed_changes listed)
{
    if (listed == CHANGES_OF_SCORE &&
        (old->state == GRADE_UNGRADED || new->state == GRADE_UNGRADED))
        return NULL;
    if (isnan(old->score) != isnan(new->score))
        return isnan(old->score) ? "scored" : "unscored";
    if (figures_differ(old->score, new->score))
        return new->score > old->score ? "up" : "down";
    bool same_speed = strcmp(speed_shown(old->gflops).text, speed_shown(new->gflops).text) == 0;
    bool same = old->rank == new->rank && old->verdict == new->verdict &&same_speed;
    return listed == CHANGES_OF_ANY && !same ? "same score" : NULL;
}

static void change_add(struct text_table *table, const char *old, const char *new)
{
    if (strcmp(old, new) == 0)
        text_table_add(table, "%s", new);
    else
        text_table_add(table, "%s → %s", *old ? old : "-", *new ? new : "-");
}

void changes_write(GHashTable *before, const struct gradebook *after, enum listed_changes listed,
                   struct buffer *out)
{
    struct text_table table = text_table_new("lllllll");
    text_table_add_headings(&table, "id|change|score|verdict|rank|GFLOP/s|why");
    size_t changed = 0, compared = 0;
    for (size_t i = 0; i < after->count; i++) {
        const struct score_line new = line_of(after, &after->grades[i]);
        const struct score_line *old = g_hash_table_lookup(before, after->grades[i].id);
        const char *direction = old ? change_direction(old, &new, listed) : NULL;
        compared += old && old->state == GRADE_GRADED;
        if (!direction)
            continue;
        changed++;
        text_table_add(&table, "%s", after->grades[i].id);
        text_table_add(&table, "%s", direction);
        change_add(&table, points_shown(old->score).text, points_shown(new.score).text);
        change_add(&table, verdict_shown(old->verdict), verdict_shown(new.verdict));
        change_add(&table, rank_shown(old->rank).text, rank_shown(new.rank).text);
        change_add(&table, speed_shown(old->gflops).text, speed_shown(new.gflops).text);
        causes_add(&table, old, &new);
    }
    text_table_finish(&table, out);
    if (changed == 0 && listed == CHANGES_OF_ANY)
        buffer_add(out, "No score, verdict or rank changes.\n");
    else if (changed == 0 && compared > 0)
        buffer_add(out, "No earlier score has moved.\n");
}

static bool list_load(const char *path, GHashTable *list, struct error *error)
{
    cJSON *json = json_load(path, LIST_LARGEST, error);
    if (!json)
        return false;
    bool ok = json_check_format(json, LIST_FORMAT, 1, error);
    const cJSON *students = cJSON_GetObjectItemCaseSensitive(json, "students");
    for (const cJSON *item = cJSON_GetArrayItem(students, 0); ok && item; item = item->next) {
        struct score_line *line = g_new0(struct score_line, 1);
        g_hash_table_insert(list, g_strdup(json_member_text(item, "id")), line);
        ok = fields_read(item, line_fields, line, UNKNOWN_KEYS_IGNORED, error);
    }
    cJSON_Delete(json);
    return ok || error_context(error, "%s", path);
}

/* A student who has no score just now keeps their old line, to be compared with once they have.
 * With no book, the list is empty. */
static bool list_save(const char *path, GHashTable *before, const struct gradebook *after,
                      struct error *error)
{
    cJSON *json = fields_object(LIST_FORMAT, (const struct field[]){{0}}, "");
    cJSON *students = cJSON_AddArrayToObject(json, "students");
    bool ok = students != NULL;
    for (size_t i = 0; ok && after && i < after->count; i++) {
        const struct grade *grade = &after->grades[i];
        const struct score_line new = line_of(after, grade);
        const struct score_line *old = g_hash_table_lookup(before, grade->id);
        cJSON *item = fields_write(line_fields, old && new.state == GRADE_UNGRADED ? old : &new);
        ok = cJSON_AddItemToArray(students, item) && cJSON_AddStringToObject(item, "id", grade->id);
    }
    ok = json_save(ok ? json : NULL, path, error);
    cJSON_Delete(json);
    return ok;
}

bool changes_begin(const struct store *store, struct error *error)
{
    if (path_is_file(store_state_path(store, LIST_FILE).text))
        return true;
    struct error unscored; /* the files that are given now may put that right */
    struct gradebook *book = gradebook_load_last_measured(store->folder, &unscored);
    if (!book)
        return true;
    if (book->measured != TIME_NONE)
        fputs("notice: this run has no list of its earlier scores, so they are worked out from its "
              "measurements. Points, dates and sheets that have already been edited in its folder "
              "count on both sides\n",
              stderr);
    struct store_state state;
    g_autoptr(GHashTable) none = list_new();
    bool ok = store_state_open(store, LIST_FILE, &state, error) &&
              list_save(state.path.text, none, book->measured != TIME_NONE ? book : NULL, error);
    store_state_close(&state);
    gradebook_free(book);
    return ok;
}

bool changes_announce(GHashTable *before, const struct gradebook *after, enum listed_changes listed,
                      struct buffer *out, struct error *error)
{
    struct store_state state;
    if (!store_state_open(&after->store, LIST_FILE, &state, error))
        return false;
    g_autoptr(GHashTable) list = before ? g_hash_table_ref(before) : list_new();
    bool ok = (!path_is_file(state.path.text) || list_load(state.path.text, list, error)) &&
              list_save(state.path.text, list, after, error);
    changes_write(list, after, listed, out);
    store_state_close(&state);
    return ok;
}

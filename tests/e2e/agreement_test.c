/* Over random histories of a course, `rank`, `export` and the board say the same of every student.
 * One board is uploaded to now and then, and another only at the end. No kernel is run: each
 * source states its own speed. */
#include "grader/admit/admit.h"
#include "grader/dispatch/missing.h"
#include "harness/base/random.h"
#include "tests/support/class.h"
#include "tests/support/web.h"

#include <math.h>
#include <stdio.h>

enum {
    CLASS = 6,
    STEPS = 36,
    SEEDS = 3
};

static struct {
    uint64_t seed;
    int hour; /* since the course began; the cut-off comes at about two thirds of the steps */
    struct {
        char id[8];
        int account; /* what downloads call them */
        int team;    /* or 0 */
        bool excused, extended;
    } students[CLASS];
    int handed_in[CLASS]; /* by account: the hour of the latest attempt, or 0 */
    bool keeps_best, counts_best;
    int tolerance;
} course;

static struct server server;
static const char *run;
static struct error error;

static int draw(int sides)
{
    return random_below(&course.seed, sides);
}

static const char *roster_write(void)
{
    const char *text = "id,github,team\n";
    for (int i = 0; i < CLASS; i++)
        text = test_format("%s%s,g%d,%s\n", text, course.students[i].id, course.students[i].account,
                           (const char *[]){"", "Red", "Blue"}[course.students[i].team]);
    return scratch_write("roster.csv", text);
}

static const char *overrides_write(void)
{
    const char *text = "id,extension,score,reason\n";
    for (int i = 0; i < CLASS; i++)
        if (course.students[i].excused || course.students[i].extended)
            text = test_format("%s%s,%s,%s,Illness\n", text, course.students[i].id,
                               course.students[i].extended ? "1 day" : "",
                               course.students[i].excused ? "excused" : "");
    return scratch_write("overrides.csv", text);
}

static const char *times_write(void)
{
    const char *text = "id,time\n";
    for (int account = 0; account < CLASS; account++)
        if (course.handed_in[account])
            text = test_format("%sg%d,2030-03-%02d %02d:00\n", text, account,
                               1 + course.handed_in[account] / 24, course.handed_in[account] % 24);
    return scratch_write("times.csv", text);
}

static const char *assignment_write(void)
{
    return scratch_write(
        "assignment.json",
        class_assignment(test_format(
            CLASS_BASELINE
            ", \"tolerance\": %d, \"counts\": \"%s\","
            " \"board\": {\"keep\": \"%s\", \"names\": \"id\"}, \"late\": {\"due\": \"2030-03-02 "
            "00:00\","
            " \"cutoff\": \"2030-03-03 00:00\", \"time_zone\": \"UTC\", \"penalty_per_day\": 0.1}",
            course.tolerance, course.counts_best ? "best" : "latest",
            course.keeps_best ? "best" : "latest")));
}

static void run_admit(const char *download)
{
    struct admission admission = {download,
                                  {[COPY_ASSIGNMENT] = assignment_write(),
                                   [COPY_ROSTER] = roster_write(),
                                   [COPY_OVERRIDES] = overrides_write(),
                                   [COPY_TIMES] = times_write()}};
    struct store store;
    assert_ok(store_open(&store, run, STORE_CREATE, &error) &&
                  admission_apply(&admission, &store, &error) &&
                  measure_adopt_device(&store, &class_device, &error),
              error);
    store_close(&store);
}

/* Speeds are few and close, so that kernels come back and ranks are shared. */
static void download_arrives(void)
{
    int first = draw(CLASS);
    for (int account = 0; account < CLASS; account++) {
        if (account != first && draw(2))
            continue;
        course.handed_in[account] = course.hour;
        scratch_write(test_format("download/g%d/kernel.cl", account),
                      test_format("/* %d GFLOP/s */ __kernel void sgemm() {}\n",
                                  draw(5) ? 50 + draw(12) : 0));
    }
    run_admit(scratch_path("download"));
}

static void staff_decide(void)
{
    struct store store;
    struct manifest manifest;
    assert_ok(store_open(&store, run, STORE_WRITE, &error) &&
                  manifest_load(&store, &manifest, &error),
              error);
    enum decision_kind kind = (enum decision_kind[]){DECISION_WITHDRAWN, DECISION_WITHDRAWN,
                                                     DECISION_CHOSEN, DECISION_NONE}[draw(4)];
    attempt_decide(manifest.attempts->pdata[draw((int)manifest.attempts->len)],
                   (struct decision){kind, .time = 1900000000, .reason = "Appeal"});
    assert_ok(manifest_save(&store, &manifest, &error), error);
    manifest_free(&manifest);
    store_close(&store);
}

static void roster_is_edited(void)
{
    int one = draw(CLASS), other = draw(CLASS), account = course.students[one].account;
    switch (draw(4)) {
    case 0:
        course.students[one].account = course.students[other].account;
        course.students[other].account = account;
        break;
    case 1:
        course.students[one].id[0] = course.students[one].id[0] == 's' ? 'S' : 's';
        break;
    case 2:
        course.students[one].id[2] = "ab"[draw(2)];
        break;
    default:
        course.students[one].team = course.students[other].team = draw(3);
    }
    run_admit(NULL);
}

static void rules_are_edited(void)
{
    int one = draw(CLASS);
    bool *flags[] = {&course.students[one].excused, &course.students[one].extended,
                     &course.keeps_best, &course.counts_best};
    if (draw(5))
        *flags[draw(COUNT_OF(flags))] ^= true;
    else
        course.tolerance++;
    run_admit(NULL);
}

static double source_speed(const struct store *store, struct hash source)
{
    g_autoptr(GPtrArray) files = store_source_read(store, source, &error);
    assert_ok(files, error);
    const struct stored_file *kernel = files->pdata[0];
    return strtod(kernel->data + strlen("/* "), NULL);
}

/* Stores the results that `grade` would measure. */
static void run_grade(void)
{
    struct store store;
    assert_ok(store_open(&store, run, STORE_WRITE, &error), error);
    struct gradebook *book = gradebook_load(run, &error);
    assert_ok(book, error);
    g_autoptr(GArray) items = measure_missing_items(book, &(struct machine_request){0});
    for (guint i = 0; i < items->len; i++) {
        struct hash source = g_array_index(items, struct batch_item, i).source;
        double gflops = source_speed(&store, source);
        struct result result;
        class_result(&(struct classmate_result){"", fmax(gflops, 1), gflops > 0 ? NULL : "odd",
                                                VERDICT_WRONG_ANSWER},
                     &result);
        struct record record = {.measured = 1900000000 + course.hour};
        assert_ok(results_add(&store, (struct result_key){book->setup, source}, STANDING_COUNTS,
                              &result, &record, &error),
                  error);
        result_free(&result);
    }
    gradebook_free(book);
    store_close(&store);
}

static const cJSON *list_find(const cJSON *list, const char *key, const char *value)
{
    const cJSON *item = list->child;
    while (item && strcmp(json_text_at(item, key), value) != 0)
        item = item->next;
    return item;
}

static const char *figure_of(const cJSON *object, const char *key)
{
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsNumber(item) ? test_format("%g", item->valuedouble) : "";
}

static const cJSON *api_get(const char *path, const char *bearer)
{
    struct answer answer = http_send("GET", test_format("%s/api/v1/boards/%s", server.url, path),
                                     test_format("Authorization: Bearer %s", bearer), NULL);
    assert_status(answer, 200);
    return test_json(answer.body);
}

/* Returns how many entries the board has. */
static int all_agree(const char *board)
{
    const cJSON *ranking =
        json_at(test_json(test_run(GRADER, "rank", run, "--json").out), "entries");
    struct finished export = test_run(GRADER, "export", run, "--format", "csv");
    assert_exit(export, 0);
    const char *sheet = export.out;
    const cJSON *entries = json_at(api_get(board, ""), "entries");
    const cJSON *links = json_at(api_get(test_format("%s/links", board), server.token), "links");
    ck_assert_int_eq(cJSON_GetArraySize(links), cJSON_GetArraySize(ranking));
    g_autoptr(GHashTable) ranked = g_hash_table_new(g_str_hash, g_str_equal);
    for (const cJSON *grade = ranking->child; grade; grade = grade->next) {
        const char *id = json_text_at(grade, "id"), *team = json_text_at(grade, "team");
        const char *rank = figure_of(grade, "rank"), *score = figure_of(grade, "score");
        const char *speed = figure_of(grade, "gflops");
        assert_contains(sheet, test_format("\n%s,%s,%s,%s,%s,", id, rank, score,
                                           json_text_at(grade, "verdict"), speed));
        const char *path = json_text_at(list_find(links, "id", id), "path");
        const cJSON *page = api_get(test_format("%s/me", board), strchr(path, '#') + 1);
        ck_assert_str_eq(figure_of(page, "score"), score);
        ck_assert_str_eq(json_text_at(page, "name"), *team ? team : id);
        if (!*rank)
            continue;
        const cJSON *entry = list_find(entries, "name", *team ? team : id);
        ck_assert_str_eq(figure_of(entry, "rank"), rank);
        ck_assert_str_eq(figure_of(entry, "gflops"), speed);
        g_hash_table_add(ranked, (void *)(*team ? team : id));
    }
    ck_assert_int_eq(cJSON_GetArraySize(entries), g_hash_table_size(ranked));
    return cJSON_GetArraySize(entries);
}

static struct finished upload(const char *board)
{
    return test_run(GRADER, "upload", run, "--server", server.url, "--board", board);
}

static int graded_upload_agrees(const char *board)
{
    run_grade();
    struct finished uploaded = upload(board);
    assert_exit(uploaded, 0);
    return all_agree(board);
}

START_TEST(rank_export_and_the_board_always_agree)
{
    static void (*const events[])(void) = {download_arrives, download_arrives, staff_decide,
                                           roster_is_edited, rules_are_edited};
    ck_assert(freopen(scratch_path("notices"), "w", stderr));
    server = server_start(NULL);
    run = scratch_path("run");
    course.seed = (uint64_t)_i;
    course.keeps_best = _i % 3 > 0;
    course.tolerance = 64;
    course.hour = 1;
    for (int i = 0; i < CLASS; i++) {
        text_format(course.students[i].id, sizeof course.students[i].id, "s%da", i);
        course.students[i].account = i;
    }
    download_arrives();
    int entries_seen = 0;
    for (int step = 0; step < STEPS; step++) {
        course.hour += 2;
        events[draw(COUNT_OF(events))]();
        int next = draw(4);
        if (next == 0)
            entries_seen += graded_upload_agrees("often");
        else if (next == 1) /* before grading, which the server may refuse */
            ck_assert(upload("often").status != 2);
    }
    ck_assert_int_gt(entries_seen, CLASS);
    graded_upload_agrees("often");
    graded_upload_agrees("once");
    ck_assert(cJSON_Compare(json_at(api_get("often", ""), "entries"),
                            json_at(api_get("once", ""), "entries"), true));
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_loop_test(tests, rank_export_and_the_board_always_agree, 0, SEEDS);
}

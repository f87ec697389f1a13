#include "grader/intake/by_names.h"

#include "grader/base/notes.h"
#include "grader/base/pattern.h"
#include "grader/intake/canvas.h"
#include "grader/intake/names.h"

#include <string.h>

#define PART "^(?<folder>(?:[^/]*/)*?)"
#define KERNELS_OF_ONE_STUDENT_MOST 3
#define USERNAME_PREFIX_LONGEST 3
#define REST "(?:/(?<rest>.*))?$"

/* The likelier a name is to fit a pattern by chance, the later that pattern comes. */
static struct site_pattern {
    enum site site;
    struct pattern pattern;
} site_patterns[] = {
    {SITE_MOODLE,
     {.text = PART
      "(?<name>[^/]*)_(?<id>[0-9]+)_assignsubmission_(?:file|onlinetext)_?(?<file>[^/]*)" REST}},
    {SITE_BLACKBOARD,
     {.text = PART "(?<id>[^/]+?_[^/]+?)_[^_/]+_(?<time>[0-9]{4}(?:-[0-9]{2}){5})(?:_(?<file>[^/"
                   "]+)|\\.txt)" REST}},
    {SITE_GRADESCOPE, {.text = PART "submission_(?<id>[0-9]+)" REST}},
    {SITE_CANVAS,
     {.text = PART "(?<late>late_)?anon_(?<id>[a-z0-9]+)_(?<upload>[0-9]+)_(?<file>[^/]+)" REST}},
    {SITE_CANVAS,
     {.text = PART "(?<canvas>[^/]*_[0-9]+_(?:[0-9]+_[^/]+|(?:text|link)\\.html))" REST}},
};

static GMatchInfo *site_match(enum site site, const char *path)
{
    GMatchInfo *match = NULL;
    for (size_t i = 0; !match && i < COUNT_OF(site_patterns); i++)
        if (site_patterns[i].site == site)
            match = pattern_match(&site_patterns[i].pattern, path);
    return match;
}

static struct name_reading match_read(const GMatchInfo *match, GHashTable *canvas_lengths)
{
    g_autofree char *canvas = match_group(match, "canvas");
    struct name_reading reading;
    if (canvas_name_read(canvas, canvas_lengths, &reading))
        return reading;
    g_autofree char *late = match_group(match, "late");
    return (struct name_reading){.name = match_group(match, "name"),
                                 .id = match_group(match, "id"),
                                 .upload = match_group(match, "upload"),
                                 .file = match_group(match, "file"),
                                 .other_ids = g_strdup(""),
                                 .is_late = *late != '\0'};
}

/* gemm_16_16_v2.cl is a student's own name for a kernel, but gemm_101_5001_kernel.cl is a group's.
 */
static bool numbers_are_sizes(const struct name_reading *reading)
{
    gint64 id = g_ascii_strtoll(reading->id, NULL, 10);
    gint64 upload = g_ascii_strtoll(reading->upload, NULL, 10);
    return upload > 0 && file_name_is_generic(reading->name) &&
           (upload < 100 || (id % 8 == 0 && upload % 8 == 0));
}

struct site_fit {
    size_t named;                /* files whose names fit the site */
    size_t kernels;              /* of those, kernels and archives */
    size_t unnamed;              /* kernels and archives whose names do not fit */
    size_t ids, people, folders; /* different ones among the named; a person is a name and an id */
};

static struct site_fit site_fit_count(const struct inventory *inventory, enum site site)
{
    struct site_fit fit = {0};
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) people = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < inventory->placements->len; i++) {
        const struct placement *placement = inventory->placements->pdata[i];
        g_autoptr(GMatchInfo) match = site_match(site, placement->path);
        bool is_kernel = path_is_work(placement->path, &inventory->accepted);
        struct name_reading reading = match ? match_read(match, NULL) : (struct name_reading){0};
        bool fits = match && !numbers_are_sizes(&reading);
        fit.unnamed += !fits && is_kernel;
        if (fits && placement->kind == ENTRY_FILE) {
            fit.named++;
            fit.kernels += is_kernel;
            fit.ids += g_hash_table_add(ids, g_strdup(reading.id)) ? 1 : 0;
            fit.people +=
                g_hash_table_add(people, g_strjoin("/", reading.name, reading.id, NULL)) ? 1 : 0;
            fit.folders += g_hash_table_add(folders, match_group(match, "folder")) ? 1 : 0;
        }
        name_reading_free(&reading);
    }
    return fit;
}

/* A site's download may have strays in it. Names as plain as hw_3_1_kernel.cl and submission_2 may
 * be the students' own, so they must also tell students apart better than their folders do, and
 * not give several of them one id, as a year in a name would. */
static bool site_explains(const struct inventory *inventory, enum site site)
{
    struct site_fit fit = site_fit_count(inventory, site);
    bool is_unmistakable = site == SITE_MOODLE || site == SITE_BLACKBOARD;
    bool is_one_student = fit.folders == 1 && fit.kernels <= KERNELS_OF_ONE_STUDENT_MOST;
    return fit.named > fit.unnamed &&
           (is_unmistakable ||
            (fit.people < 2 * fit.ids && (is_one_student || fit.ids > fit.folders)));
}

static void placement_fill(struct inventory *inventory, struct placement *placement,
                           const GMatchInfo *match, GHashTable *canvas_lengths)
{
    struct name_reading reading = match_read(match, canvas_lengths);
    g_autofree char *time = match_group(match, "time");
    g_autofree char *rest = match_group(match, "rest");
    /* In Moodle, a group may have the same number as a participant. */
    g_autofree char *key =
        g_strjoin("/", reading.id, time, inventory->site == SITE_MOODLE ? reading.name : "", NULL);
    struct attempt *attempt = inventory_attempt(inventory, key, reading.id);
    attempt_text_set(&attempt->name, "%s", reading.name);
    if (*time)
        attempt_text_set(&attempt->clock, "%.10s %.2s:%.2s:%.2s", time, time + 11, time + 14,
                         time + 17);
    attempt->marked_late |= reading.is_late;
    g_free(attempt->other_ids);
    attempt->other_ids = g_steal_pointer(&reading.other_ids);
    placement->attempt = attempt;
    placement->inner = g_strconcat(reading.file, *reading.file && *rest ? "/" : "", rest, NULL);
    placement->sequence = g_ascii_strtoll(reading.upload, NULL, 10);
    name_reading_free(&reading);
}

/* The title's length within `shared`, which ends in an underscore. Usernames may all begin alike,
 * as cs_ann and cs_bo do, so a short last word is theirs unless the download is named with it. */
static size_t title_length(struct inventory *inventory, const char *shared)
{
    static struct pattern last = {.text = "._(?<word>\\p{L}+)_$"};
    size_t length = strlen(shared);
    g_autoptr(GMatchInfo) match = pattern_match(&last, shared);
    if (!match || strstr(inventory->name, shared))
        return length;
    g_autofree char *word = match_group(match, "word");
    if (strlen(word) <= USERNAME_PREFIX_LONGEST && !folder_name_is_generic(word))
        length -= strlen(word) + 1;
    note_add(inventory->found.notes,
             "Took \"%.*s\" as the assignment's title and what follows as the username, "
             "except where the roster or Blackboard's own notes say otherwise.",
             (int)length - 1, shared);
    return length;
}

/* Blackboard writes TITLE_USERNAME, and either may hold underscores. The title lies within what all
 * the names share. */
static void titles_strip(struct inventory *inventory)
{
    const GPtrArray *attempts = inventory->found.attempts;
    g_autofree char *shared = g_strdup(((struct attempt *)attempts->pdata[0])->id);
    for (guint i = 0; i < attempts->len; i++) {
        const struct attempt *attempt = attempts->pdata[i];
        g_autofree char *all_but_last = g_strndup(attempt->id, strlen(attempt->id) - 1);
        prefix_narrow(shared, all_but_last);
    }
    char *end = strrchr(shared, '_');
    if (end)
        end[1] = '\0';
    size_t title = end ? title_length(inventory, shared) : 0;
    for (guint i = 0; i < attempts->len; i++) {
        struct attempt *attempt = attempts->pdata[i];
        const char *username = end ? attempt->id + title : strrchr(attempt->id, '_') + 1;
        const char *limit = attempt->id + (end ? strlen(shared) : strlen(attempt->id));
        for (const char *at = attempt->id; (at = strchr(at, '_')) && ++at <= limit;)
            if (at != username && *at)
                attempt_line_add(&attempt->other_ids, at);
        if (*username)
            attempt_text_set(&attempt->id, "%s", username);
    }
}

bool inventory_settle_by_names(struct inventory *inventory)
{
    for (size_t i = 0; inventory->site == SITE_PLAIN && i < COUNT_OF(site_patterns); i++)
        if (site_explains(inventory, site_patterns[i].site))
            inventory->site = site_patterns[i].site;
    if (inventory->site == SITE_PLAIN)
        return false;
    g_autoptr(GHashTable) lengths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; inventory->site == SITE_CANVAS && i < inventory->placements->len; i++)
        canvas_name_learn(path_name(((struct placement *)inventory->placements->pdata[i])->path),
                          lengths);
    for (guint i = 0; i < inventory->placements->len; i++) {
        struct placement *placement = inventory->placements->pdata[i];
        g_autoptr(GMatchInfo) match = site_match(inventory->site, placement->path);
        if (match)
            placement_fill(inventory, placement, match, lengths);
    }
    if (inventory->site == SITE_BLACKBOARD)
        titles_strip(inventory);
    return true;
}

#include "grader/intake/by_names.h"

#include "grader/base/pattern.h"
#include "grader/intake/names.h"

#include <string.h>

#define PART "^(?<folder>(?:[^/]*/)*?)"
#define KERNELS_OF_ONE_STUDENT_MOST 3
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
     {.text = PART "(?<late>late_)?anon_(?<id>[a-z0-9]+)_(?<sequence>[0-9]+)_(?<file>[^/]+)" REST}},
    {SITE_CANVAS,
     {.text = PART
      "(?!(?:s?gemm|kernel|matmul)_)(?<name>[^_/]*(?:_[^_/0-9]+)*?)_(?<late>late_)?(?<id>[0-9]+)_"
      "(?:(?<sequence>[0-9]+)_|(?=(?:text|link)\\.html$))(?<file>[^/]+)" REST}},
};

static GMatchInfo *site_match(enum site site, const char *path)
{
    GMatchInfo *match = NULL;
    for (size_t i = 0; !match && i < COUNT_OF(site_patterns); i++)
        if (site_patterns[i].site == site)
            match = pattern_match(&site_patterns[i].pattern, path);
    return match;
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
        bool is_kernel = path_is_work(placement->path);
        fit.unnamed += !match && is_kernel;
        if (!match || placement->kind != ENTRY_FILE)
            continue;
        fit.named++;
        fit.kernels += is_kernel;
        g_autofree char *id = match_group(match, "id");
        g_autofree char *name = match_group(match, "name");
        fit.ids += g_hash_table_add(ids, g_strdup(id)) ? 1 : 0;
        fit.people += g_hash_table_add(people, g_strjoin("/", name, id, NULL)) ? 1 : 0;
        fit.folders += g_hash_table_add(folders, match_group(match, "folder")) ? 1 : 0;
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
                           const GMatchInfo *match)
{
    g_autofree char *id = match_group(match, "id");
    g_autofree char *name = match_group(match, "name");
    g_autofree char *time = match_group(match, "time");
    g_autofree char *late = match_group(match, "late");
    g_autofree char *sequence = match_group(match, "sequence");
    g_autofree char *file = match_group(match, "file");
    g_autofree char *rest = match_group(match, "rest");
    g_autofree char *key = g_strjoin("/", id, time, NULL);
    struct attempt *attempt = inventory_attempt(inventory, key, id);
    attempt_text_set(&attempt->name, "%s", name);
    if (*time)
        attempt_text_set(&attempt->clock, "%.10s %.2s:%.2s:%.2s", time, time + 11, time + 14,
                         time + 17);
    attempt->marked_late |= *late != '\0';
    placement->attempt = attempt;
    placement->inner = g_strconcat(file, *file && *rest ? "/" : "", rest, NULL);
    placement->sequence = g_ascii_strtoll(sequence, NULL, 10);
}

/* Blackboard writes TITLE_USERNAME, and either may hold underscores: the title is what all share.
 */
static void titles_strip(struct inventory *inventory)
{
    g_autofree char *title = g_strdup(((struct attempt *)inventory->found.attempts->pdata[0])->id);
    for (guint i = 0; i < inventory->found.attempts->len; i++) {
        const struct attempt *attempt = inventory->found.attempts->pdata[i];
        g_autofree char *all_but_last = g_strndup(attempt->id, strlen(attempt->id) - 1);
        prefix_narrow(title, all_but_last);
    }
    const char *title_end = strrchr(title, '_');
    for (guint i = 0; i < inventory->found.attempts->len; i++) {
        char *id = ((struct attempt *)inventory->found.attempts->pdata[i])->id;
        const char *username = 1 + (title_end ? id + (title_end - title) : strrchr(id, '_'));
        if (*username)
            memmove(id, username, strlen(username) + 1);
    }
}

bool inventory_settle_by_names(struct inventory *inventory)
{
    for (size_t i = 0; inventory->site == SITE_PLAIN && i < COUNT_OF(site_patterns); i++)
        if (site_explains(inventory, site_patterns[i].site))
            inventory->site = site_patterns[i].site;
    if (inventory->site == SITE_PLAIN)
        return false;
    for (guint i = 0; i < inventory->placements->len; i++) {
        struct placement *placement = inventory->placements->pdata[i];
        g_autoptr(GMatchInfo) match = site_match(inventory->site, placement->path);
        if (match)
            placement_fill(inventory, placement, match);
    }
    if (inventory->site == SITE_BLACKBOARD)
        titles_strip(inventory);
    return true;
}

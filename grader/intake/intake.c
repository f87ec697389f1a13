/* Two passes: names first, since whose a file is depends on them all, and then contents. */
#include "grader/intake/intake.h"

#include "grader/base/pattern.h"
#include "grader/intake/download.h"
#include "grader/intake/select.h"
#include "harness/base/file.h"

#include <stdlib.h>
#include <string.h>

#define UNPLACED_NAMED_MOST 200
#define DETAILS_LARGEST (64 * KIB)

struct gathered {
    const struct owner *owner;
    char id[ATTEMPT_ID_LONGEST + 1];
    char name[ATTEMPT_ID_LONGEST + 1];
    struct bundle bundle;
};

struct gathering {
    const struct layout *layout;
    struct gathered *attempts; /* by the owners' index */
};

/* Blackboard's note on an attempt begins "Name: Full Name (username)". */
static void details_read(struct gathered *attempt, const struct entry *entry)
{
    static struct pattern first_line = {
        .text = "^[^:\\n]+: *(?<name>[^\\n]*?) *\\((?<id>[^()\\n]+)\\)\\s*(\\n|$)"};
    struct error ignored; /* the file names serve without it */
    struct buffer bytes = buffer_with_cap(DETAILS_LARGEST);
    (void)entry_read(entry, &bytes, &ignored);
    g_autofree char *text = g_utf8_make_valid(buffer_text(&bytes), -1);
    buffer_free(&bytes);
    g_autoptr(GMatchInfo) match = pattern_match(&first_line, text);
    if (!match)
        return;
    g_autofree char *name = match_group(match, "name");
    g_autofree char *id = match_group(match, "id");
    g_autofree char *ending = g_strconcat("_", id, "/", NULL);
    text_copy(attempt->name, sizeof attempt->name, name);
    text_make_safe_line(attempt->name);
    if (strstr(attempt->owner->key, ending))
        text_copy(attempt->id, sizeof attempt->id, id);
}

static bool entry_gather(const struct entry *entry, void *context, struct error *error)
{
    const struct gathering *gathering = context;
    const struct placement *placement = layout_find(gathering->layout, entry->path);
    if (!placement || !placement->owner)
        return true;
    struct gathered *attempt = &gathering->attempts[placement->owner->index];
    if (gathering->layout->site == SITE_BLACKBOARD && !*placement->inner &&
        entry->kind == ENTRY_FILE)
        details_read(attempt, entry);
    return bundle_add(&attempt->bundle, entry, placement, error);
}

static int gathered_compare(const void *left, const void *right)
{
    const struct gathered *a = left;
    const struct gathered *b = right;
    int order = strcmp(a->id, b->id);
    if (order == 0)
        order = strcmp(a->owner->time, b->owner->time);
    return order != 0 ? order : strcmp(a->owner->key, b->owner->key);
}

static char *clock_spell(const char *named)
{
    return *named
               ? g_strdup_printf("%.10s %.2s:%.2s:%.2s", named, named + 11, named + 14, named + 17)
               : NULL;
}

static int64_t time_read(struct gathered *gathered, const char *clock, const char *zone)
{
    struct error error;
    int64_t time = TIME_NONE;
    if (clock && !date_parse(clock, &(struct date_rules){.zone = zone}, &time, &error))
        g_ptr_array_add(gathered->bundle.notes,
                        g_strdup_printf("It has no usable time: %s.", error.message));
    return time;
}

static char *problem_describe(const struct bundle *bundle)
{
    if (bundle->refusal)
        return g_strdup(bundle->refusal);
    if (!bundle->first)
        return g_strdup("no file was handed in");
    return g_strdup_printf("no kernel (a .cl file) is among what was handed in, such as %s",
                           path_name(bundle->first));
}

static bool attempt_hand_over(const struct intake_request *request, enum site site,
                              struct gathered *gathered, struct error *error)
{
    struct bundle *bundle = &gathered->bundle;
    struct selection selection;
    bool ok = selection_make(bundle, &selection, error);
    if (*gathered->owner->note)
        g_ptr_array_add(bundle->notes, g_strdup(gathered->owner->note));
    g_autofree char *clock = clock_spell(gathered->owner->time);
    int64_t time = time_read(gathered, clock, request->zone);
    bool is_ready = selection.files->len > 0;
    enum attempt_state unready = bundle->refusal ? ATTEMPT_REFUSED : ATTEMPT_EMPTY;
    const char *remark = selection.is_skeleton ? "its kernel is the skeleton, unchanged" : "";
    g_autofree char *problem = is_ready ? g_strdup(remark) : problem_describe(bundle);
    const char *origin = selection.origin ? selection.origin : bundle->first;
    struct found_attempt attempt = {.site = site,
                                    .id = gathered->id,
                                    .name = gathered->name,
                                    .origin = origin ? origin : "",
                                    .time = time,
                                    .clock = clock,
                                    .marked_late = gathered->owner->marked_late,
                                    .state = is_ready ? ATTEMPT_READY : unready,
                                    .problem = problem,
                                    .files = (const struct attempt_file *)selection.files->data,
                                    .file_count = selection.files->len,
                                    .notes = (const char *const *)bundle->notes->pdata,
                                    .note_count = bundle->notes->len};
    ok = ok && request->visit(&attempt, request->context, error);
    selection_free(&selection);
    return ok;
}

static bool attempts_read(const struct intake_request *request, const struct download *download,
                          FILE *spool, struct error *error)
{
    const struct layout *layout = &download->layout;
    size_t count = layout->owners->len;
    g_autofree struct gathered *attempts = g_new0(struct gathered, count);
    for (size_t i = 0; i < count; i++) {
        attempts[i].owner = layout->owners->pdata[i];
        text_copy(attempts[i].id, sizeof attempts[i].id, attempts[i].owner->id);
        text_copy(attempts[i].name, sizeof attempts[i].name, attempts[i].owner->name);
        bundle_init(&attempts[i].bundle, attempts[i].owner->id, spool);
        attempts[i].bundle.skeleton = request->skeleton;
    }
    struct gathering gathering = {layout, attempts};
    struct walk walk = download_walk(download);
    walk.visit = entry_gather;
    walk.context = &gathering;
    bool ok = walk_run(&walk, error);
    qsort(attempts, count, sizeof *attempts, gathered_compare);
    for (size_t i = 0; i < count; i++) {
        ok = ok && attempt_hand_over(request, layout->site, &attempts[i], error);
        bundle_free(&attempts[i].bundle);
    }
    return ok;
}

static void summary_fill(const struct layout *layout, struct intake_summary *summary)
{
    summary->site = layout->site;
    summary->attempt_count = layout->owners->len;
    for (guint i = 0; i < layout->notes->len; i++)
        g_ptr_array_add(summary->notes, g_strdup(layout->notes->pdata[i]));
    size_t unplaced = 0;
    for (guint i = 0; i < layout->placements->len; i++) {
        const struct placement *placement = layout->placements->pdata[i];
        bool is_file = placement->kind == ENTRY_FILE || placement->kind == ENTRY_LINK;
        if (is_file && !placement->owner && ++unplaced <= UNPLACED_NAMED_MOST)
            g_ptr_array_add(summary->notes,
                            g_strdup_printf("Left out %s: %s.", placement->path,
                                            path_climbs(placement->path)
                                                ? "its path climbs out of the download"
                                                : "it belongs to no student"));
    }
    if (unplaced > UNPLACED_NAMED_MOST)
        g_ptr_array_add(summary->notes, g_strdup_printf("Left out %zu more such files.",
                                                        unplaced - UNPLACED_NAMED_MOST));
}

static bool download_read(const struct intake_request *request, const struct download *download,
                          struct intake_summary *summary, struct error *error)
{
    summary_fill(&download->layout, summary);
    if (summary->attempt_count == 0)
        return error_input(
            error,
            "%s holds no submission; expected ID/kernel.cl, ID.cl or ID.zip for each "
            "student, or a course site's download",
            request->path);
    FILE *spool = spool_open(error);
    if (!spool)
        return false;
    bool ok = attempts_read(request, download, spool, error);
    (void)fclose(spool); /* all of it has been read back already */
    return ok;
}

bool intake_read(const struct intake_request *request, struct intake_summary *summary,
                 struct error *error)
{
    *summary = (struct intake_summary){.notes = g_ptr_array_new_with_free_func(g_free)};
    if (!zone_check(request->zone, error))
        return false;
    struct download download;
    bool ok = download_open(&download, request->path, request->leave_out, error) &&
              download_read(request, &download, summary, error);
    download_close(&download);
    return ok;
}

void intake_summary_free(struct intake_summary *summary)
{
    g_clear_pointer(&summary->notes, g_ptr_array_unref);
}

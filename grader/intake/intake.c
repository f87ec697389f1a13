/* Two passes: names first, since whose a file is depends on them all, and then contents. */
#include "grader/intake/intake.h"

#include "grader/base/notes.h"
#include "grader/intake/download.h"
#include "grader/intake/select.h"
#include "grader/intake/site_notes.h"

#include <string.h>

#define UNPLACED_NAMED_MOST 200

struct intake {
    const struct intake_request *request;
    struct download download;
    GHashTable *unpackers; /* by attempt */
};

static bool entry_unpack(const struct walk_entry *entry, void *context, struct error *error)
{
    const struct intake *intake = context;
    const struct inventory *inventory = &intake->download.inventory;
    const struct placement *placement = inventory_find(inventory, entry->path);
    if (placement && placement_is_site_note(inventory, placement))
        return site_note_read(inventory, placement, entry, error);
    return !placement || !placement->attempt ||
           unpacker_add(g_hash_table_lookup(intake->unpackers, placement->attempt), entry,
                        placement, error);
}

/* The sort is stable, so attempts that tie stay in the order in which they were found. */
static int attempts_compare(const void *left, const void *right)
{
    const struct attempt *a = *(struct attempt *const *)left;
    const struct attempt *b = *(struct attempt *const *)right;
    int order = strncmp(a->id, b->id, ATTEMPT_ID_LONGEST);
    return order != 0 ? order : g_strcmp0(a->clock, b->clock);
}

static void text_cut(char **text)
{
    char cut[ATTEMPT_ID_LONGEST + 1];
    text_copy(cut, sizeof cut, *text);
    attempt_text_set(text, "%s", cut);
}

static bool attempt_finish(const struct intake *intake, struct attempt *attempt,
                           struct error *error)
{
    const struct intake_request *request = intake->request;
    g_autoptr(GPtrArray) files = stored_files_new();
    if (!files_select(g_hash_table_lookup(intake->unpackers, attempt), request->skeletons, files,
                      error))
        return false;
    text_cut(&attempt->id);
    text_cut(&attempt->name);
    struct date_rules rules = {.zone = request->zone};
    if (attempt->clock && !date_parse(attempt->clock, &rules, &attempt->time, error))
        attempt_note(attempt, "It has no usable time: %s.", error->message);
    return request->visit(attempt, files, request->context, error);
}

static bool attempts_read(struct intake *intake, struct error *error)
{
    GPtrArray *attempts = intake->download.inventory.found.attempts;
    const struct language_list *accepted = &intake->download.inventory.accepted;
    const struct language *first = &languages[accepted->ids[0]];
    if (attempts->len == 0)
        return error_input(error,
                           "%s holds no submission; expected ID/%s, ID%s or ID.zip for each "
                           "student, or a course site's download",
                           intake->request->path, first->kernel_file, first->ending);
    FILE *spool = spool_open(error);
    if (!spool)
        return false;
    for (guint i = 0; i < attempts->len; i++)
        g_hash_table_insert(
            intake->unpackers, attempts->pdata[i],
            unpacker_new(attempts->pdata[i], spool, intake->download.encoding, accepted));
    bool ok = download_walk(&intake->download, entry_unpack, intake, error);
    g_ptr_array_sort(attempts, attempts_compare);
    for (guint i = 0; ok && i < attempts->len; i++)
        ok = attempt_finish(intake, attempts->pdata[i], error);
    (void)fclose(spool); /* all of it has been read back already */
    return ok;
}

static void unplaced_note(const struct inventory *inventory)
{
    size_t unplaced = 0;
    for (guint i = 0; i < inventory->placements->len; i++) {
        const struct placement *placement = inventory->placements->pdata[i];
        bool is_file = placement->kind == ENTRY_FILE || placement->kind == ENTRY_LINK;
        if (is_file && !placement->attempt && !placement_is_site_note(inventory, placement) &&
            ++unplaced <= UNPLACED_NAMED_MOST)
            note_add(inventory->found.notes, "Left out %s: %s.", placement->path,
                     path_climbs(placement->path) ? "its path climbs out of the download"
                                                  : "it belongs to no student");
    }
    if (unplaced > UNPLACED_NAMED_MOST)
        note_add(inventory->found.notes, "Left out %zu more such files.",
                 unplaced - UNPLACED_NAMED_MOST);
}

static void encoding_tell(struct name_encoding *encoding)
{
    if (encoding->notice)
        fprintf(stderr, "warning: %s\n", encoding->notice);
    g_clear_pointer(&encoding->notice, g_free);
}

bool intake_read(const struct intake_request *request, struct manifest *manifest,
                 struct error *error)
{
    struct name_encoding encoding = {.given = request->encoding};
    g_autoptr(GHashTable) unpackers = g_hash_table_new_full(NULL, NULL, NULL, unpacker_free);
    struct intake intake = {.request = request, .unpackers = unpackers};
    struct inventory *inventory = &intake.download.inventory;
    struct language_list accepted = request->accepted;
    accepted.count = MAX_OF(accepted.count, 1);
    bool ok = download_open(&intake.download, request->path, request->leave_out, &encoding,
                            accepted, error) &&
              zone_check(request->zone, error) && attempts_read(&intake, error);
    if (ok)
        unplaced_note(inventory);
    encoding_tell(&encoding);
    *manifest = inventory->found;
    inventory->found = (struct manifest){0};
    download_close(&intake.download);
    return ok;
}

static bool loose_entry_unpack(const struct walk_entry *entry, void *unpacker, struct error *error)
{
    return unpacker_add(unpacker, entry, &(struct placement){.inner = (char *)entry->path}, error);
}

static bool loose_path_unpack(const char *path, struct unpacker *unpacker, struct error *error)
{
    struct walk walk = {.path = path,
                        .encoding = unpacker->encoding,
                        .visit = loose_entry_unpack,
                        .context = unpacker};
    if (!path_is_file(path))
        return walk_run(&walk, error);
    g_autofree char *name = path_decode(path_name(path), unpacker->encoding);
    return loose_entry_unpack(
        &(struct walk_entry){.path = name, .kind = ENTRY_FILE, .disk_path = path}, unpacker, error);
}

bool intake_read_loose(const char *const *paths, size_t count, const char *encoding,
                       const struct language_list *accepted, struct attempt *attempt,
                       GPtrArray *files, struct error *error)
{
    FILE *spool = spool_open(error);
    if (!spool)
        return false;
    struct name_encoding names = {.given = encoding};
    struct unpacker *unpacker = unpacker_new(attempt, spool, &names, accepted);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = loose_path_unpack(paths[i], unpacker, error);
    ok = ok && files_select(unpacker, (const char *[LANGUAGE_COUNT]){0}, files, error);
    encoding_tell(&names);
    unpacker_free(unpacker);
    (void)fclose(spool);
    return ok;
}

/* What course sites and staff hand in: downloads, sheets and dates. */
#include "grader/export/fill.h"
#include "grader/intake/intake.h"
#include "grader/intake/names.h"
#include "grader/roll/roll.h"
#include "grader/sheet/overrides.h"
#include "grader/sheet/times.h"
#include "grader/sheet/writer.h"
#include "tests/fuzz/targets.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>

static la_ssize_t block_append(struct archive *archive, void *out, const void *bytes, size_t count)
{
    (void)archive;
    buffer_append(out, bytes, count);
    return (la_ssize_t)count;
}

/* Each line is a name, then perhaps a tab and the file's text, or a tab alone for a link. The
 * last of `lines_most` takes all that is left. */
static void tar_pack(const char *listing, int lines_most, struct buffer *out)
{
    struct archive *archive = archive_write_new();
    archive_write_set_format_gnutar(archive);
    archive_write_open(archive, out, NULL, block_append, NULL);
    g_auto(GStrv) lines = g_strsplit(listing, "\n", lines_most);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, "\t", 2);
        if (!parts[0])
            continue;
        const char *text = parts[1] ? parts[1] : "__kernel";
        struct archive_entry *header = archive_entry_new();
        archive_entry_copy_pathname(header, parts[0]);
        archive_entry_set_filetype(header, *text ? AE_IFREG : AE_IFLNK);
        archive_entry_set_size(header, (la_int64_t)strlen(text));
        if (archive_write_header(archive, header) >= ARCHIVE_WARN)
            archive_write_data(archive, text, strlen(text));
        archive_entry_free(header);
    }
    archive_write_free(archive);
}

static bool attempt_examine(const struct attempt *attempt, const GPtrArray *files, void *context,
                            struct error *error)
{
    (void)error;
    char *previous = context;
    fuzz_require(*attempt->id && strncmp(previous, attempt->id, strlen(attempt->id)) <= 0);
    fuzz_require(text_copy(previous, ATTEMPT_ID_LONGEST + 1, attempt->id));
    fuzz_require(text_is_safe(attempt->id) && text_is_safe(attempt->name));
    fuzz_require(text_is_safe(attempt->origin) && text_is_safe(attempt->problem));
    fuzz_require(text_is_safe(attempt->notes) && text_is_safe(attempt->submitters));
    fuzz_require(attempt->state == ATTEMPT_READY ? stored_files_find(files, "kernel.cl") ||
                                                       stored_files_find(files, "kernel.cu")
                                                 : files->len == 0);
    for (guint i = 0; i < files->len; i++) {
        const struct stored_file *file = files->pdata[i];
        fuzz_require(!path_climbs(file->name) && text_is_safe(file->name));
    }
    return true;
}

/* The roll decides whose each attempt is, from the ids and names that the download gave. */
static void roll_examine(const struct manifest *manifest)
{
    static struct policy policy;
    struct roll roll;
    struct error error;
    if (!policy.warnings) {
        struct policy_paths paths = {.of[COPY_ROSTER] = {"tests/fuzz/inputs/sheet/seed-teams"}};
        fuzz_require(policy_load(&paths, &policy, &error));
    }
    fuzz_require(roll_call(&policy, manifest, &roll, &error));
    guint filed = 0;
    for (guint i = 0; i < roll.students->len; i++)
        filed += ((const struct student *)roll.students->pdata[i])->attempts->len;
    fuzz_require(filed == manifest->attempts->len);
    roll_free(&roll);
}

static bool archive_examine(const struct buffer *archive)
{
    char previous[ATTEMPT_ID_LONGEST + 1] = "";
    struct intake_request request = {.path = fuzz_file(archive, "download"),
                                     .zone = "",
                                     .accepted = every_language,
                                     .visit = attempt_examine,
                                     .context = previous};
    struct manifest manifest;
    struct error error;
    bool ok = intake_read(&request, &manifest, &error);
    fuzz_require(ok || error.kind == ERROR_INPUT);
    for (guint i = 0; i < manifest.notes->len; i++)
        fuzz_require(text_is_safe(manifest.notes->pdata[i]));
    if (ok)
        roll_examine(&manifest);
    manifest_free(&manifest);
    return ok;
}

static bool listing_examine(const char *listing, int lines_most)
{
    struct buffer tar = buffer_with_cap(MIB);
    tar_pack(listing, lines_most, &tar);
    bool ok = archive_examine(&tar);
    buffer_free(&tar);
    return ok;
}

bool fuzz_download(const struct buffer *input)
{
    return listing_examine(input->data, 64);
}

bool fuzz_archive(const struct buffer *input)
{
    return archive_examine(input);
}

bool fuzz_gradescope_metadata(const struct buffer *input)
{
    g_autofree char *listing = g_strconcat("export/submission_55/kernel.cl\n"
                                           "export/submission_56/kernel.cl\n"
                                           "export/submission_metadata.yml\t",
                                           input->data, NULL);
    return listing_examine(listing, 3);
}

static void form_examine(const struct form *form, const struct roster *roster,
                         const struct buffer *input)
{
    static struct grade grade = {.id = "1",
                                 .name = "Un",
                                 .site_id = "",
                                 .site_team = "",
                                 .comment = "",
                                 .message = "",
                                 .score = 7.5,
                                 .maximum = 10};
    static struct gradebook book = {.grades = &grade, .count = 1, .maximum = 10};
    book.roster = roster;
    struct error error;
    struct buffer out = buffer_with_cap(MIB);
    struct buffer account = buffer_with_cap(MIB);
    fuzz_require(table_write(&form->table, NULL, 0, &out, &error));
    fuzz_require(out.length == input->length && memcmp(out.data, input->data, out.length) == 0);
    fuzz_require(sheet_fill(form, &book, &out, &account, &(struct site_scale){0}, &error) ||
                 error.kind == ERROR_INPUT);
    fuzz_require(text_is_safe(buffer_text(&account)));
    buffer_free(&out);
    buffer_free(&account);
}

bool fuzz_sheet(const struct buffer *input)
{
    struct sheet_file file = {.path = fuzz_file(input, "sheet.csv"), .zone = ""};
    struct error error;
    struct roster roster;
    struct overrides overrides;
    struct times times;
    bool ok = roster_load(&file, &roster, &error);
    for (size_t i = 0; ok && i < roster.count; i++)
        fuzz_require(roster_find(&roster, SITE_PLAIN, roster.students[i].id) ==
                     &roster.students[i]);
    static const struct assignment assignment = {.parts = {{"report", 20}}, .part_count = 1};
    ok |= overrides_load(&file, &assignment, &overrides, &error);
    for (size_t i = 0; i < overrides.count; i++)
        fuzz_require(!(overrides.items[i].score < 0) && overrides.items[i].extra_seconds >= 0);
    ok |= times_load(&file, TIMES_REQUIRED, &times, &error);
    for (enum site site = SITE_PLAIN; site <= SITE_BLACKBOARD; site++) {
        struct form form;
        if (form_load(&(struct form_request){file, site, NULL, "sgemm", "Gemm"}, &form, &error))
            form_examine(&form, &roster, input);
        table_free(&form.table);
    }
    times_free(&times);
    overrides_free(&overrides);
    roster_free(&roster);
    return ok;
}

/* A date, then perhaps "@" and a zone. What is shown must read back as the same moment. */
bool fuzz_date(const struct buffer *input)
{
    g_auto(GStrv) parts = g_strsplit(input->data, "@", 2);
    const char *zone = parts[0] && parts[1] ? parts[1] : "";
    struct error error;
    int64_t moment = 0;
    int64_t again = 0;
    if (!parts[0] || !zone_check(zone, &error) ||
        !date_parse_deadline(parts[0], zone, &moment, &error))
        return false;
    struct short_text shown = date_shown(moment, zone);
    bool in_range = strcmp(shown.text, "1990") > 0 && strcmp(shown.text, "2100") < 0;
    fuzz_require(!in_range ||
                 (date_parse_deadline(shown.text, "", &again, &error) && again == moment));
    return true;
}

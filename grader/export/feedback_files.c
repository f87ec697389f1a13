#include "grader/export/feedback_files.h"

#include "grader/course/pack.h"
#include "grader/export/feedback_names.h"
#include "grader/score/feedback.h"

#include <math.h>
#include <string.h>

struct feedback_folder {
    const struct gradebook *book;
    const char *path;
    struct site_scale scale;
    GHashTable *taken;  /* the names written, in lower case: some file systems ignore it */
    GHashTable *shared; /* the names of the teams' files */
    struct buffer text;
};

static char *name_claim(GHashTable *taken, const char *wanted)
{
    char *name = g_strdup(wanted);
    const char *ending = strrchr(wanted, '.');
    for (int copy = 2; !g_hash_table_add(taken, text_fold(name)); copy++) {
        g_free(name);
        name = g_strdup_printf("%.*s~%d%s", (int)(ending - wanted), wanted, copy, ending);
    }
    return name;
}

static bool archive_save(const char *path, const struct buffer *text, struct error *error)
{
    g_autoptr(GPtrArray) files = stored_files_new();
    stored_files_put(files, "feedback.txt", buffer_text(text), text->length);
    struct buffer bytes = buffer_with_cap(2 * FEEDBACK_LONGEST);
    bool ok = pack_write(files, "", path, &bytes, error) &&
              file_write(path, bytes.data, bytes.length, error);
    buffer_free(&bytes);
    return ok;
}

static bool text_save(struct feedback_folder *folder, const char *wanted, struct error *error)
{
    g_autofree char *name = name_claim(folder->taken, wanted);
    char path[PATH_SIZE];
    if (!buffer_check(&folder->text, error) || !path_join(path, folder->path, name, error))
        return false;
    return g_str_has_suffix(name, ".txt")
               ? file_write(path, buffer_text(&folder->text), folder->text.length, error)
               : archive_save(path, &folder->text, error);
}

static bool marks_differ(const struct grade *a, const struct grade *b)
{
    for (size_t i = 0; i < PARTS_MOST; i++)
        if (a->marks[i] != b->marks[i] && !(isnan(a->marks[i]) && isnan(b->marks[i])))
            return true;
    return false;
}

/* Whether anything in a teammate's feedback is theirs alone, and so not for the others to read. */
static bool teammates_differ(const struct gradebook *book, const struct grade *grade)
{
    for (const struct grade *other = book->grades; other < book->grades + book->count; other++)
        if (strcmp(other->team, grade->team) == 0 &&
            (other->score != grade->score || other->adjust != grade->adjust ||
             marks_differ(other, grade) || strcmp(other->reason, grade->reason) != 0 ||
             strcmp(other->comment, grade->comment) != 0))
            return true;
    return false;
}

static bool student_write(struct feedback_folder *folder, const struct grade *grade,
                          struct error *error)
{
    const struct gradebook *book = folder->book;
    struct site_feedback site = feedback_site_name(grade, gradebook_attempt(book, grade));
    g_autofree char *site_name = site.name;
    g_autofree char *own_name = feedback_own_name(grade);
    buffer_clear(&folder->text);
    if (!gradebook_feedback(book, grade, &folder->text, error))
        return false;
    site_score_write(&folder->scale, grade, &folder->text);
    if (!text_save(folder, site_name && !site.is_shared ? site_name : own_name, error))
        return false;
    if (!site_name || !site.is_shared || !g_hash_table_add(folder->shared, g_strdup(site_name)))
        return true;
    if (teammates_differ(book, grade)) {
        buffer_clear(&folder->text);
        if (!gradebook_kernel_feedback(book, grade, &folder->text, error))
            return false;
        buffer_add(&folder->text,
                   "Score:      each of you has your own, which this file does not show\n");
    }
    return text_save(folder, site_name, error);
}

static int ids_compare(const void *left, const void *right)
{
    return strcmp((*(const struct grade *const *)left)->id,
                  (*(const struct grade *const *)right)->id);
}

bool feedback_files_write(const struct gradebook *book, const char *path, size_t *count,
                          struct error *error)
{
    /* By id and not by rank, so that a numbered name stays with its student from run to run. */
    g_autoptr(GPtrArray) grades = g_ptr_array_new();
    for (size_t i = 0; i < book->count; i++)
        g_ptr_array_add(grades, &book->grades[i]);
    g_ptr_array_sort(grades, ids_compare);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) shared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct feedback_folder folder = {.book = book,
                                     .path = path,
                                     .taken = taken,
                                     .shared = shared,
                                     .text = buffer_with_cap(FEEDBACK_LONGEST)};
    bool ok = site_scale_load(book, &folder.scale, error) && folder_create(path, error);
    for (guint i = 0; ok && i < grades->len; i++)
        ok = student_write(&folder, grades->pdata[i], error);
    *count = g_hash_table_size(taken);
    buffer_free(&folder.text);
    return ok;
}

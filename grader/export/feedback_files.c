#include "grader/export/feedback_files.h"
#include "grader/score/feedback.h"

#include "grader/base/pattern.h"

#include <string.h>

#define WORD_SIZE 100
#define ENDING ".txt"

/* Keeps letters, digits and, after the first character, those in `allowed`. */
static char *word_make_safe(const char *text, const char *allowed)
{
    char cut[WORD_SIZE];
    text_copy(cut, sizeof cut, text);
    text_make_safe_line(cut);
    GString *safe = g_string_new(NULL);
    for (const char *at = cut; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_unichar_isalnum(character) || (safe->len > 0 && strchr(allowed, *at)))
            g_string_append_unichar(safe, character);
        else if (safe->len > 0)
            g_string_append_c(safe, '-');
    }
    if (safe->len == 0)
        g_string_append(safe, "student");
    return g_string_free(safe, FALSE);
}

/* Canvas's number for the file that the student uploaded, or NULL. */
static char *canvas_upload(const struct grade *grade)
{
    static struct pattern numbers = {
        .text = "(^|/)(?!(late_)?anon_)[^/]*?_(?<id>[0-9]{1,20})_(?<upload>[0-9]{1,20})_"};
    g_autoptr(GMatchInfo) match =
        grade->site == SITE_CANVAS ? pattern_match(&numbers, grade->origin) : NULL;
    g_autofree char *id = match ? match_group(match, "id") : NULL;
    return id && strcmp(id, grade->site_id) == 0 ? match_group(match, "upload") : NULL;
}

char *feedback_file_name(const struct grade *grade)
{
    static struct pattern windows_device = {.text = "^(con|prn|aux|nul|com[0-9]|lpt[0-9])(\\.|$)"};
    if (grade->site == SITE_MOODLE && *grade->site_id) {
        g_autofree char *name = word_make_safe(grade->name, " ");
        g_autofree char *participant = word_make_safe(grade->site_id, "");
        return g_strdup_printf("%s_%s_assignsubmission_file_feedback" ENDING, name, participant);
    }
    g_autofree char *upload = canvas_upload(grade);
    if (upload) {
        g_autofree char *name = word_make_safe(grade->id, ".@");
        /* Canvas takes the first two numbers that stand between underscores. */
        return g_strdup_printf("feedback-%s_%s_%s_report" ENDING, name, grade->site_id, upload);
    }
    g_autofree char *id = word_make_safe(grade->id, "._@");
    return g_strconcat(pattern_matches(&windows_device, id) ? "student-" : "", id, ENDING, NULL);
}

/* Some file systems ignore letter case. */
static char *name_claim(GHashTable *taken, const char *wanted)
{
    char *name = g_strdup(wanted);
    for (int copy = 2; !g_hash_table_add(taken, text_fold(name)); copy++) {
        g_free(name);
        name =
            g_strdup_printf("%.*s~%d" ENDING, (int)(strlen(wanted) - strlen(ENDING)), wanted, copy);
    }
    return name;
}

static int ids_compare(const void *left, const void *right)
{
    return strcmp((*(const struct grade *const *)left)->id,
                  (*(const struct grade *const *)right)->id);
}

bool feedback_files_write(const struct gradebook *book, const char *folder, struct error *error)
{
    /* By id and not by rank, so that a numbered name stays with its student from run to run. */
    g_autoptr(GPtrArray) grades = g_ptr_array_new();
    for (size_t i = 0; i < book->count; i++)
        g_ptr_array_add(grades, &book->grades[i]);
    g_ptr_array_sort(grades, ids_compare);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct buffer text = buffer_with_cap(FEEDBACK_LONGEST);
    bool ok = folder_create(folder, error);
    for (guint i = 0; ok && i < grades->len; i++) {
        g_autofree char *wanted = feedback_file_name(grades->pdata[i]);
        g_autofree char *name = name_claim(taken, wanted);
        char path[PATH_SIZE];
        buffer_clear(&text);
        ok = gradebook_feedback(book, grades->pdata[i], &text, error) &&
             path_join(path, folder, name, error) &&
             file_write(path, buffer_text(&text), text.length, error);
    }
    buffer_free(&text);
    return ok;
}

#include "tests/studies/mutation/generate.h"

#include "harness/base/random.h"

#define STYLES "tests/studies/mutation/styles.cl"
#define MARK "//@"

/* Of the marks of one axis, the one that draws the highest lot is the kernel's style. */
static bool style_is_chosen(char **lines, const char *mark, guint64 seed)
{
    g_autofree char *axis = g_strndup(mark, (gsize)(strrchr(mark, ' ') + 1 - mark));
    for (; *lines; lines++)
        if (g_str_has_prefix(*lines, axis) &&
            random_mix(seed ^ random_hash_text(*lines)) > random_mix(seed ^ random_hash_text(mark)))
            return false;
    return true;
}

static struct trial_run *kernel_generate(char **lines, guint64 seed)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) name = g_string_new(NULL);
    bool keeps = false;
    for (char **line = lines; *line; line++) {
        if (g_str_equal(*line, MARK)) {
            keeps = true;
        } else if (g_str_has_prefix(*line, MARK " ")) {
            g_autofree char *style = g_strdelimit(g_strdup(*line + strlen(MARK " ")), " ", '=');
            keeps = style_is_chosen(lines, *line, seed);
            if (keeps && !strstr(name->str, style))
                g_string_append_printf(name, "%s%s", name->len ? " " : "", style);
        } else if (keeps) {
            g_string_append_printf(text, "%s\n", *line);
        }
    }
    return trial_new(name->str, &languages[LANGUAGE_OPENCL], text->str);
}

bool kernels_generate(guint64 seed, guint count, GPtrArray *trials, GError **error)
{
    g_autofree char *styles = NULL;
    if (!g_file_get_contents(STYLES, &styles, NULL, error))
        return false;
    g_auto(GStrv) lines = g_strsplit(styles, "\n", -1);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    while (g_hash_table_size(names) < count) {
        struct trial_run *trial = kernel_generate(lines, random_next(&seed));
        if (g_hash_table_contains(names, trial->name)) {
            trial_free(trial);
            continue;
        }
        g_hash_table_add(names, trial->name);
        g_ptr_array_add(trials, trial);
    }
    return true;
}

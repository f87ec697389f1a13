#include "harness/base/macros.h"
#include "harness/base/random.h"
#include "tests/support/classmates.h"

#include <glib.h>
#include <string.h>

/* A pattern and its replacement. */
struct rewrite {
    const char *from, *to;
};

static const struct rewrite respellings[] = {
    {"(?s)/\\*.*?\\*/", ""},
    {"(?m)//.*$", ""},
    {"(?m)^ *#pragma unroll.*$", ""},
    {"\\b__(global|local|kernel)\\b", "\\1"},
    {"\\bconst int\\b", "int"},
    {"(\\w+)\\+\\+\\)", "\\1 += 1)"},
    {"\\b0\\.0f\\b", "0.f"},
    {"barrier\\(CLK_LOCAL_MEM_FENCE\\)", "wait_for_all"},
    {"\\A", "#define wait_for_all barrier(CLK_LOCAL_MEM_FENCE)\n"},
};

static const struct rewrite edits[] = {
    {"(?m)^(#define \\w+) (8|16|32)\\b", "\\1 4"},
    {"(?m)^( *(?:int|local) [^\\n]*;\\n)( *(?:int|local) [^\\n]*;\\n)", "\\2\\1"},
    {"(?m)^ *wait_for_all;", "\\0\nint idle = get_local_id(0) ^ 3;"},
    {"\\z", "float unused(float x, float y)\n{\nfloat t = x;\nwhile (t > y)\nt = t / 2 - y * x;\n"
            "return t < 0 ? -t : t * t + y;\n}\n"},
};

static const char language[] =
    "^(if|else|for|while|do|return|break|continue|struct|typedef|sizeof|const|restrict|static|"
    "inline|void|unsigned|bool|size_t|global|local|kernel|private|constant|barrier|mad|mad24|fma|"
    "min|"
    "max|dot|select|sgemm|define|ifdef|ifndef|elif|endif|undef|defined|pragma|unroll|include|"
    "aligned|always_inline|reqd_work_group_size|[MNKxyzw]|s[0-9a-f]|(float|half|u?int|vload|vstore)"
    "[0-9]*|get_(global|local|group|num)_\\w+|(__|CLK_|SGEMM_|CEIL_DIV)\\w*)$";

static const char *const clutter[] = {
    "\n\n",
    " /* for (int k = 0; k < K; k++) sum += a * b; */\n",
    " // all my own work\n",
    "\n#if 0\nfor (int q = 0; q < 9; q++) { total[q] -= old[q] * 3; }\n#endif\n",
    "\n#ifdef DEBUGGING\nprintf(\"%d\", get_global_id(0));\n#endif\n",
};

static char *rewritten(char *text, const struct rewrite *rewrites, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GRegex) pattern = g_regex_new(rewrites[i].from, 0, 0, NULL);
        g_autofree char *before = text;
        text = g_regex_replace(pattern, before, -1, 0, rewrites[i].to, 0, NULL);
    }
    return text;
}

static gboolean name_replace(const GMatchInfo *match, GString *out, void *seed)
{
    g_autofree char *name = g_match_info_fetch(match, 0);
    if (g_regex_match_simple(language, name, 0, 0))
        g_string_append(out, name);
    else
        g_string_append_printf(out, "v%x",
                               (unsigned)random_mix(random_hash_text(name) + *(uint64_t *)seed));
    return false;
}

/* Directives keep their lines; other lines are joined, split and cluttered. */
static char *laid_out(const char *text, uint64_t random)
{
    GString *out = g_string_new("");
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    bool continued = false;
    for (char **line = lines; *line; line++) {
        if (g_strstrip(*line)[0] == '#' || continued) {
            g_string_append_printf(out, "%s%s\n", continued ? "" : "\n", *line);
            continued = g_str_has_suffix(*line, "\\");
            continue;
        }
        for (const char *letter = *line; *letter; letter++)
            g_string_append_c(out,
                              *letter == ' ' && random_below(&random, 9) == 0 ? '\n' : *letter);
        size_t choice = (size_t)random_below(&random, 2 * COUNT_OF(clutter));
        g_string_append(out, choice < COUNT_OF(clutter) ? clutter[choice] : "\t");
    }
    return g_string_free(out, false);
}

char *kernel_disguised(const char *kernel, enum disguise disguise, uint64_t seed)
{
    g_autofree char *text = rewritten(g_strdup(kernel), respellings, COUNT_OF(respellings));
    if (disguise == DISGUISE_EDITED)
        text = rewritten(text, edits, COUNT_OF(edits));
    g_autoptr(GRegex) names = g_regex_new("(?<![\\w.])[A-Za-z_]\\w*", 0, 0, NULL);
    g_autofree char *renamed =
        g_regex_replace_eval(names, text, -1, 0, 0, name_replace, &seed, NULL);
    return laid_out(renamed, seed);
}

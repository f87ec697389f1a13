#include "grader/intake/canvas.h"

#include "grader/store/attempt.h"

#include <string.h>

/* Canvas's numbers are seldom shorter, and a team's number is seldom as long. */
#define DIGITS_USUAL_LEAST 3

void name_reading_free(struct name_reading *reading)
{
    g_free(reading->name);
    g_free(reading->id);
    g_free(reading->upload);
    g_free(reading->file);
    g_free(reading->other_ids);
}

/* 0 unless the word is a number. */
static size_t digits_of(const char *word)
{
    return word && !word[strspn(word, "0123456789")] ? strlen(word) : 0;
}

/* What is typed into Canvas, rather than uploaded, has no number of its own. */
static bool is_typed(char **id)
{
    return id[1] && !id[2] && (strcmp(id[1], "text.html") == 0 || strcmp(id[1], "link.html") == 0);
}

static bool could_be_id(char **id)
{
    return digits_of(id[0]) > 0 && (is_typed(id) || (digits_of(id[1]) > 0 && id[2]));
}

static bool follows_late(char **words, char **id)
{
    return id - words > 1 && g_ascii_strcasecmp(id[-1], "late") == 0;
}

static char *lengths_key(char **id)
{
    return g_strdup_printf("%zu %zu", digits_of(id[0]), digits_of(id[1]));
}

void canvas_name_learn(const char *name, GHashTable *lengths)
{
    g_auto(GStrv) words = g_strsplit(name, "_", -1);
    char **only = NULL;
    for (char **id = words + (*words != NULL); *id; id++) {
        if (could_be_id(id) && only)
            return;
        if (could_be_id(id))
            only = id;
    }
    if (only)
        g_hash_table_add(lengths, lengths_key(only));
}

static int reading_merit(char **words, char **id, GHashTable *lengths)
{
    g_autofree char *key = lengths_key(id);
    if (is_typed(id) || follows_late(words, id) || (lengths && g_hash_table_contains(lengths, key)))
        return 2;
    /* In team_1_101_5001, the short number ends the name. */
    bool ends_name = digits_of(id[0]) < DIGITS_USUAL_LEAST && could_be_id(id + 1) &&
                     (is_typed(id + 1) || digits_of(id[2]) >= DIGITS_USUAL_LEAST);
    return digits_of(id[1]) >= DIGITS_USUAL_LEAST && !ends_name;
}

bool canvas_name_read(const char *name, GHashTable *lengths, struct name_reading *reading)
{
    g_auto(GStrv) words = g_strsplit(name, "_", -1);
    char **best = NULL;
    for (char **id = words + (*words != NULL); *id; id++)
        if (could_be_id(id) &&
            (!best || reading_merit(words, id, lengths) > reading_merit(words, best, lengths)))
            best = id;
    if (!best)
        return false;
    *reading = (struct name_reading){.id = g_strdup(*best),
                                     .upload = g_strdup(is_typed(best) ? "" : best[1]),
                                     .file = g_strjoinv("_", best + (is_typed(best) ? 1 : 2)),
                                     .other_ids = g_strdup(""),
                                     .is_late = follows_late(words, best)};
    for (char **id = words + 1; *id && !reading->is_late; id++)
        if (id != best && could_be_id(id))
            attempt_line_add(&reading->other_ids, *id);
    char **name_end = best - reading->is_late;
    char *cut = g_steal_pointer(name_end);
    reading->name = g_strjoinv("_", words);
    *name_end = cut;
    return true;
}

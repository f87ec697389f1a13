#include "grader/sheet/site.h"

#include "grader/base/pattern.h"
#include "harness/base/text.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

const char *const site_names[SITE_COUNT + 1] = {"plain",  "canvas",     "moodle", "blackboard",
                                                "github", "gradescope", NULL};

const char *const site_titles[SITE_COUNT] = {"plain",      "Canvas",           "Moodle",
                                             "Blackboard", "GitHub Classroom", "Gradescope"};

bool site_invents_ids(enum site site)
{
    return site == SITE_CANVAS || site == SITE_MOODLE || site == SITE_GRADESCOPE;
}

static bool is_number(const char *text, size_t length)
{
    return length > 0 && strspn(text, "0123456789") == length;
}

const char *participant_number(const char *id)
{
    static const char *const words[] = {
        "participante", "participant", "partecipante", "teilnehmer/in", "teilnehmer:in",
        "deelnemer",    "참가자",      "참여자",       "参加者",        "参与者"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (g_ascii_strncasecmp(id, words[i], strlen(words[i])) != 0)
            continue;
        const char *number = id + strlen(words[i]);
        number += strspn(number, " ");
        if (is_number(number, strlen(number)))
            return number;
    }
    return NULL;
}

char *text_fold(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_strstrip(g_utf8_normalize(folded, -1, G_NORMALIZE_NFKC));
}

char *id_key(const char *id)
{
    static struct pattern grouped = {.text = "^[0-9]{1,3}([,. ][0-9]{3})+$"};
    static struct pattern grouping = {.text = "[,. ]"};
    g_autofree char *typed = text_fold(id);
    g_autofree char *folded =
        pattern_matches(&grouped, typed) ? pattern_remove(&grouping, typed) : g_strdup(typed);
    const char *number = participant_number(folded);
    const char *key = number ? number : folded;
    size_t length = strlen(key);
    if (g_str_has_suffix(key, ".0") && is_number(key, length - 2))
        length -= 2;
    size_t zeros = is_number(key, length) ? MIN_OF(strspn(key, "0"), length - 1) : 0;
    return g_strndup(key + zeros, length - zeros);
}

static int words_compare(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static char *accents_drop(const char *text)
{
    g_autofree char *apart = g_utf8_normalize(text, -1, G_NORMALIZE_NFD);
    GString *bare = g_string_new(NULL);
    for (const char *at = apart; *at; at = g_utf8_next_char(at))
        if (g_utf8_get_char(at) < 0x300 || g_utf8_get_char(at) > 0x36f)
            g_string_append_unichar(bare, g_utf8_get_char(at));
    return g_string_free(bare, FALSE);
}

char *name_key(const char *name)
{
    /* A Korean or Chinese name is one word, which a site splits and may turn round. */
    static struct pattern given_first = {.text =
                                             "^[\\p{Hangul}\\p{Han}]{2,} [\\p{Hangul}\\p{Han}]$"};
    static struct pattern family_first = {.text = "^[\\p{Hangul}\\p{Han}] [\\p{Hangul}\\p{Han}]+$"};
    g_autofree char *folded = text_fold(name);
    g_autofree char *bare = accents_drop(folded);
    g_auto(GStrv) words = g_str_tokenize_and_fold(bare, "C", NULL);
    g_autofree char *spaced = g_strjoinv(" ", words);
    if (pattern_matches(&given_first, spaced))
        return g_strconcat(words[1], words[0], NULL);
    if (pattern_matches(&family_first, spaced))
        return g_strconcat(words[0], words[1], NULL);
    qsort(words, g_strv_length(words), sizeof *words, words_compare);
    return g_strjoinv(" ", words);
}

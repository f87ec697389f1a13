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

const char *participant_number(const char *id)
{
    static struct pattern participant = {
        .text = "^(participante?|partecipante|teilnehmer[/"
                ":]in|deelnemer|참가자|참여자|参加者|参与者) *[0-9]+$"};
    return pattern_matches(&participant, id) ? strpbrk(id, "0123456789") : NULL;
}

char *text_fold(const char *text)
{
    if (g_str_is_ascii(text))
        return g_strstrip(g_ascii_strdown(text, -1));
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_strstrip(g_utf8_normalize(folded, -1, G_NORMALIZE_NFKC));
}

char *id_key(const char *id)
{
    static struct pattern grouped = {.text = "^[0-9]{1,3}([,. ][0-9]{3})+$"};
    static struct pattern grouping = {.text = "[,. ]"};
    static struct pattern whole = {.text = "^0*(?<digits>[0-9]+)(\\.0)?$"};
    g_autofree char *typed = text_fold(id);
    const char *number = g_ascii_isdigit(*typed) ? typed : participant_number(typed);
    if (!number)
        return g_steal_pointer(&typed);
    g_autofree char *plain =
        pattern_matches(&grouped, number) ? pattern_remove(&grouping, number) : g_strdup(number);
    g_autoptr(GMatchInfo) match = pattern_match(&whole, plain);
    return match ? match_group(match, "digits") : g_strdup(plain);
}

static int words_compare(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

char *name_key(const char *name)
{
    static struct pattern accents = {.text = "(?-i)[\\x{300}-\\x{36f}]"};
    /* A Korean or Chinese name is one word, which a site splits and may turn round. */
    static struct pattern given_first = {.text =
                                             "^[\\p{Hangul}\\p{Han}]{2,} [\\p{Hangul}\\p{Han}]$"};
    static struct pattern family_first = {.text = "^[\\p{Hangul}\\p{Han}] [\\p{Hangul}\\p{Han}]+$"};
    g_autofree char *folded = text_fold(name);
    g_autofree char *apart = g_utf8_normalize(folded, -1, G_NORMALIZE_NFD);
    g_autofree char *bare = pattern_remove(&accents, apart);
    g_auto(GStrv) words = g_str_tokenize_and_fold(bare, "C", NULL);
    g_autofree char *spaced = g_strjoinv(" ", words);
    if (pattern_matches(&given_first, spaced))
        return g_strconcat(words[1], words[0], NULL);
    if (pattern_matches(&family_first, spaced))
        return g_strconcat(words[0], words[1], NULL);
    qsort(words, g_strv_length(words), sizeof *words, words_compare);
    return g_strjoinv(" ", words);
}

char *team_key(const char *team)
{
    static struct pattern spaces = {.text = "(?<![0-9])[ _]|[ _](?![0-9])"};
    g_autofree char *key = id_key(team);
    return pattern_remove(&spaces, key);
}

char *name_squeeze(const char *name)
{
    static struct pattern others = {.text = "[^\\p{L}\\p{N}]+"};
    g_autofree char *folded = text_fold(name);
    g_autofree char *apart = g_utf8_normalize(folded, -1, G_NORMALIZE_NFD);
    return pattern_remove(&others, apart);
}

static bool name_holds_word_of(const char *squeezed, const char *name)
{
    g_auto(GStrv) words = g_strsplit_set(name, " ,.-_", -1);
    for (char **word = words; *word; word++) {
        g_autofree char *part = name_squeeze(*word);
        if (strlen(part) > 1 && g_unichar_isalpha(g_utf8_get_char(part)) && strstr(squeezed, part))
            return true;
    }
    return false;
}

enum likeness names_compare_words(const char *in_download, const char *on_record)
{
    g_autofree char *numbered = g_strconcat(in_download, "0", NULL);
    g_autofree char *a = name_squeeze(in_download);
    g_autofree char *b = name_squeeze(on_record);
    /* Canvas runs a name's words together, and so does a Korean or Chinese roster. */
    if (!*a || !*b || participant_number(numbered) || name_holds_word_of(a, on_record) ||
        (!strchr(on_record, ' ') && name_holds_word_of(b, in_download)) || strcmp(a, b) == 0)
        return NAMES_ALIKE;
    bool one_script =
        g_unichar_get_script(g_utf8_get_char(a)) == g_unichar_get_script(g_utf8_get_char(b));
    return one_script || !g_unichar_isalpha(g_utf8_get_char(a)) ? NAMES_UNLIKE
                                                                : NAMES_OTHER_SCRIPTS;
}

#include "grader/roll/identity.h"

#include <string.h>

#define WORD_BREAKS " _-.,()[]"
#define ID_WITHIN_SHORTEST 4 /* less could be a version or a homework's number */

/* Keeps the one student who is offered; a second spoils it. */
struct sole {
    const struct roster_entry *entry;
    bool is_spoilt;
};

static void sole_offer(struct sole *sole, const struct roster_entry *entry)
{
    sole->is_spoilt |= entry && sole->entry && entry != sole->entry;
    if (entry)
        sole->entry = entry;
}

static bool names_disagree(const char *one, const char *other)
{
    g_autofree char *one_key = name_key(one);
    g_autofree char *other_key = name_key(other);
    return *one && *other && strcmp(one_key, other_key) != 0;
}

/* The site's grade sheet gives a student's login or e-mail address beside the site's own id. */
static const struct roster_entry *student_by_sheet(const struct policy *policy,
                                                   const struct attempt *attempt,
                                                   const struct roster_entry *by_id)
{
    const struct roster *sheet = &policy->sheet_students;
    if (site_invents_ids(attempt->site) &&
        (attempt->site == SITE_MOODLE) != roster_has_column(sheet, SITE_MOODLE))
        return NULL;
    const struct roster_entry *row = roster_find(sheet, attempt->site, attempt->id);
    if (!row)
        return NULL;
    if (by_id && *row->name && strcmp(by_id->name, row->name) == 0)
        return by_id;
    g_auto(GStrv) ids = g_strsplit(row->other_ids, "\n", -1);
    struct sole sole = {0};
    for (char **id = ids; *id && **id; id++)
        sole_offer(&sole, roster_find(&policy->roster, SITE_PLAIN, *id));
    return sole.is_spoilt ? NULL : sole.entry;
}

/* For names that students chose, such as "s101_hw3" and "s101 (1)". An id with no digit is not
 * looked for, since it could be a word of anybody's name. */
static const struct roster_entry *student_within(const struct roster *roster, const char *name)
{
    struct sole sole = {0};
    for (const char *start = name; *(start += strspn(start, WORD_BREAKS));
         start += strcspn(start, WORD_BREAKS)) {
        for (const char *end = start; *end; end += strspn(end, WORD_BREAKS)) {
            end += strcspn(end, WORD_BREAKS);
            g_autofree char *part = g_strndup(start, (size_t)(end - start));
            g_autofree char *key = id_key(part);
            if (strlen(key) >= ID_WITHIN_SHORTEST && strpbrk(key, "0123456789"))
                sole_offer(&sole, roster_find(roster, SITE_PLAIN, part));
        }
    }
    return sole.is_spoilt ? NULL : sole.entry;
}

/* Moodle numbers its participants anew for each assignment, so a number may be anybody's id. */
static struct identity participant_identify(const struct roster *roster,
                                            const struct roster_entry *by_id, const char *name)
{
    if (by_id && !names_disagree(by_id->name, name))
        return (struct identity){by_id, NULL};
    const struct roster_entry *by_name = roster_find_name(roster, name);
    return by_name ? (struct identity){by_name, "by name"}
                   : (struct identity){by_id, "by number, though the names differ"};
}

struct identity identity_of(const struct policy *policy, const struct attempt *attempt)
{
    const struct roster *roster = &policy->roster;
    enum site site = attempt->site;
    if (roster->count == 0)
        return (struct identity){0};
    const struct roster_entry *by_id = roster_find(roster, site, attempt->id);
    if (by_id && (!site_invents_ids(site) || roster_has_column(roster, site)))
        return (struct identity){by_id, NULL};
    const struct roster_entry *by_sheet = student_by_sheet(policy, attempt, by_id);
    if (by_sheet)
        return (struct identity){by_sheet, NULL};
    if (site == SITE_MOODLE)
        return participant_identify(roster, by_id, attempt->name);
    if (site != SITE_PLAIN)
        return (struct identity){by_id, NULL};
    const struct roster_entry *within = student_within(roster, attempt->id);
    return within ? (struct identity){within, "by the id within it"}
                  : (struct identity){roster_find_name(roster, attempt->id), "by name"};
}

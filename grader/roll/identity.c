#include "grader/roll/identity.h"

#include "grader/base/pattern.h"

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

const struct roster_entry *identity_sheet_row(const struct policy *policy, enum site site,
                                              const char *id)
{
    const struct roster *sheet = &policy->sheet_students;
    bool is_other_site =
        site_invents_ids(site) && (site == SITE_MOODLE) != roster_has_column(sheet, SITE_MOODLE);
    return is_other_site ? NULL : roster_find(sheet, site, id);
}

static const struct roster_entry *student_by_ids(const struct roster *roster, const char *lines)
{
    g_auto(GStrv) ids = g_strsplit(lines, "\n", -1);
    struct sole sole = {0};
    for (char **id = ids; *id; id++)
        if (**id)
            sole_offer(&sole, roster_find(roster, SITE_PLAIN, *id));
    return sole.is_spoilt ? NULL : sole.entry;
}

struct identity identity_by_ids(const struct roster *roster, const char *ids, const char *name)
{
    static struct pattern domain = {.text = "@.*"};
    const struct roster_entry *by_id = student_by_ids(roster, ids);
    if (by_id)
        return (struct identity){by_id, NULL};
    g_autofree char *logins = pattern_remove(&domain, ids);
    const struct roster_entry *by_login = student_by_ids(roster, logins);
    if (by_login)
        return (struct identity){by_login, "by the first part of an e-mail address"};
    return (struct identity){*name ? roster_find_name(roster, name) : NULL, "by name"};
}

/* The site's grade sheet gives a student's login or e-mail address beside the site's own id. */
static const struct roster_entry *student_by_sheet(const struct policy *policy,
                                                   const struct roster_entry *row,
                                                   const struct roster_entry *by_id)
{
    if (by_id && *row->name && strcmp(by_id->name, row->name) == 0)
        return by_id;
    return student_by_ids(&policy->roster, row->other_ids);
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

struct identity identity_of(const struct policy *policy, enum site site, const char *id,
                            const char *name)
{
    const struct roster *roster = &policy->roster;
    if (roster->count == 0)
        return (struct identity){0};
    const struct roster_entry *by_id = roster_find(roster, site, id);
    if (by_id && (!site_invents_ids(site) || roster_has_column(roster, site)))
        return (struct identity){by_id, NULL};
    const struct roster_entry *row = identity_sheet_row(policy, site, id);
    const struct roster_entry *by_sheet = row ? student_by_sheet(policy, row, by_id) : NULL;
    if (by_sheet)
        return (struct identity){by_sheet, NULL};
    if (site == SITE_MOODLE)
        return participant_identify(roster, by_id, name);
    if (site != SITE_PLAIN)
        return (struct identity){by_id, NULL};
    const struct roster_entry *within = student_within(roster, id);
    return within ? (struct identity){within, "by the id within it"}
                  : (struct identity){roster_find_name(roster, id), "by name"};
}

#include "grader/roll/senders.h"

#include <stdlib.h>
#include <string.h>

#define TEAM_TAG_LENGTH 6

static void sender_clear(void *pointer)
{
    struct sender *sender = pointer;
    g_free(sender->id);
    g_free(sender->name);
    g_free(sender->site_id);
}

static struct sender *sender_at(const struct senders *senders, guint place)
{
    return &g_array_index(senders->list, struct sender, place);
}

static void sender_add(struct senders *senders, struct identity identity, const char *id,
                       const char *name, const char *site_id)
{
    for (guint i = 0; identity.entry && i < senders->list->len; i++)
        if (sender_at(senders, i)->identity.entry == identity.entry)
            return;
    struct sender sender = {identity, g_strdup(id), g_strdup(name), g_strdup(site_id)};
    g_array_append_val(senders->list, sender);
}

/* Adds the students of one of the roster's groups. */
static void group_add(struct senders *senders, const struct roster_group *group)
{
    for (guint i = 0; i < group->entries->len; i++) {
        const struct roster_entry *entry = group->entries->pdata[i];
        sender_add(senders, (struct identity){entry, NULL}, entry->id, entry->name, "");
    }
    attempt_text_set(&senders->team, "%s", group->name);
}

static bool is_known(const struct policy *policy, enum site site, const char *id)
{
    return policy->roster.count > 0 ? identity_of(policy, site, id, "").entry != NULL
                                    : identity_sheet_row(policy, site, id) != NULL;
}

/* Adds the one student whom the attempt names, by the first reading of its name that is anybody's.
 */
static void named_add(struct senders *senders, const struct policy *policy,
                      const struct attempt *attempt)
{
    const char *id = attempt->id;
    g_auto(GStrv) others = g_strsplit(attempt->other_ids, "\n", -1);
    for (char **other = others; *other && **other && !is_known(policy, attempt->site, id); other++)
        if (is_known(policy, attempt->site, *other))
            id = *other;
    struct identity identity = identity_of(policy, attempt->site, id, attempt->name);
    if (id != attempt->id && attempt->site == SITE_CANVAS)
        identity.doubt = "by another number in its file's name";
    sender_add(senders, identity, id, attempt->name, id);
}

/* The name that the site, or else the roster, has for the student with this id; or "". */
static const char *name_on_record(const struct policy *policy, enum site site,
                                  const struct sender *sender)
{
    const struct roster_entry *row = identity_sheet_row(policy, site, sender->site_id);
    if (row && *row->name)
        return row->name;
    return sender->identity.entry ? sender->identity.entry->name : "";
}

/* A team's folder has the group's name and the group's number, which may also be a participant's.
 */
static void moodle_senders(struct senders *senders, const struct policy *policy,
                           const struct attempt *attempt)
{
    const struct roster *sheet = &policy->sheet_students;
    bool is_person =
        roster_find_name(sheet, attempt->name) || roster_find_name(&policy->roster, attempt->name);
    const struct roster_group *in_sheet =
        is_person ? NULL : roster_find_group(sheet, attempt->name);
    const struct roster_group *in_roster =
        is_person ? NULL : roster_find_group(&policy->roster, attempt->name);
    for (guint i = 0; in_sheet && i < in_sheet->entries->len; i++) {
        const struct roster_entry *row = in_sheet->entries->pdata[i];
        sender_add(senders, identity_of(policy, SITE_MOODLE, row->id, row->name), row->id,
                   row->name, row->id);
        attempt_text_set(&senders->team, "%s", in_sheet->name);
    }
    if (in_roster && !in_sheet)
        group_add(senders, in_roster);
    if (senders->list->len > 0)
        return;
    named_add(senders, policy, attempt);
    struct sender *participant = sender_at(senders, 0);
    enum likeness likeness =
        names_compare_words(attempt->name, name_on_record(policy, SITE_MOODLE, participant));
    if (likeness == NAMES_ALIKE)
        return;
    /* A roster may spell names in another script than Moodle does, but its own worksheet does not.
     */
    const struct roster_entry *row = identity_sheet_row(policy, SITE_MOODLE, attempt->id);
    if (likeness == NAMES_OTHER_SCRIPTS && !(row && *row->name)) {
        participant->identity.doubt = "by number, though the names differ";
        senders->sign = TEAM_SIGN_UNCHECKED;
        return;
    }
    g_array_set_size(senders->list, 0);
    sender_add(senders, (struct identity){0}, attempt->name, attempt->name, "");
    senders->sign = TEAM_SIGN_UNPLACED;
}

/* A team's files have the group's name, and the id of the student who uploaded them. */
static void canvas_senders(struct senders *senders, const struct policy *policy,
                           const struct attempt *attempt)
{
    named_add(senders, policy, attempt);
    const struct roster_entry *uploader = sender_at(senders, 0)->identity.entry;
    const struct roster_group *group = roster_find_group(&policy->roster, attempt->name);
    if (group && !uploader)
        g_array_set_size(senders->list, 0);
    if (group && (!uploader || g_ptr_array_find(group->entries, uploader, NULL)))
        group_add(senders, group);
    else if ((!uploader || !*uploader->team) &&
             names_compare_words(attempt->name,
                                 name_on_record(policy, SITE_CANVAS, sender_at(senders, 0))) ==
                 NAMES_UNLIKE)
        senders->sign = TEAM_SIGN_UNCHECKED;
}

/* Where the roster has a column for Gradescope, it has placed those whom the site's files cannot.
 */
static void partner_add(struct senders *senders, const struct policy *policy, const char *id,
                        const char *other_ids, const char *name)
{
    g_autofree char *ids = g_strjoin("\n", id, other_ids, NULL);
    struct identity identity = identity_by_ids(&policy->roster, ids, name);
    if (identity.entry || !*senders->team)
        sender_add(senders, identity, id, name, "");
}

static int texts_compare(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Partners have no name. This one lasts from one submission to the next, and shows no id. */
static void partners_name(struct senders *senders)
{
    g_autofree const char **ids = g_new0(const char *, senders->list->len + 1);
    for (guint i = 0; i < senders->list->len; i++) {
        const struct sender *sender = sender_at(senders, i);
        ids[i] = sender->identity.entry ? sender->identity.entry->id : sender->id;
    }
    qsort(ids, senders->list->len, sizeof *ids, texts_compare);
    g_autofree char *joined = g_strjoinv("\n", (char **)ids);
    g_autofree char *folded = text_fold(joined);
    attempt_text_set(&senders->team, "team-%.*s", TEAM_TAG_LENGTH,
                     hash_of(folded, strlen(folded)).text);
}

/* Partners share one submission, whose number is all that its folder has. */
static void gradescope_senders(struct senders *senders, const struct policy *policy,
                               const struct attempt *attempt)
{
    g_autofree char *submission = g_strconcat("submission ", attempt->id, NULL);
    const struct roster_group *in_roster = roster_find_group(&policy->roster, submission);
    const struct roster_group *in_sheet = roster_find_group(&policy->sheet_students, submission);
    if (in_roster)
        group_add(senders, in_roster);
    g_auto(GStrv) lines = g_strsplit(attempt->submitters, "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "\t", -1);
        if (g_strv_length(fields) == 3)
            partner_add(senders, policy, *fields[0] ? fields[0] : fields[1], fields[1], fields[2]);
    }
    bool sheet_tells = in_sheet && !*attempt->submitters &&
                       (policy->roster.count > 0 || in_sheet->entries->len > 1);
    for (guint i = 0; sheet_tells && i < in_sheet->entries->len; i++) {
        const struct roster_entry *row = in_sheet->entries->pdata[i];
        partner_add(senders, policy, row->id, row->other_ids, row->name);
    }
    senders->team[0] = '\0';
    if (senders->list->len == 0)
        named_add(senders, policy, attempt);
    else
        attempt_text_set(&sender_at(senders, 0)->site_id, "%s", attempt->id);
    if (senders->list->len > 1)
        partners_name(senders);
}

/* A folder or a repository that has no student's id may have a team's name. */
static void folder_senders(struct senders *senders, const struct policy *policy,
                           const struct attempt *attempt)
{
    const struct roster_group *group =
        roster_find(&policy->roster, attempt->site, attempt->id) || *attempt->job
            ? NULL
            : roster_find_group(&policy->roster, attempt->id);
    if (group)
        group_add(senders, group);
    else
        named_add(senders, policy, attempt);
}

struct senders senders_find(const struct policy *policy, const struct attempt *attempt)
{
    static void (*const finders[SITE_COUNT])(struct senders *, const struct policy *,
                                             const struct attempt *) = {
        [SITE_PLAIN] = folder_senders,  [SITE_CANVAS] = canvas_senders,
        [SITE_MOODLE] = moodle_senders, [SITE_BLACKBOARD] = folder_senders,
        [SITE_GITHUB] = folder_senders, [SITE_GRADESCOPE] = gradescope_senders};
    struct senders senders = {.list = g_array_new(FALSE, FALSE, sizeof(struct sender)),
                              .team = g_strdup("")};
    g_array_set_clear_func(senders.list, sender_clear);
    finders[attempt->site](&senders, policy, attempt);
    return senders;
}

void senders_free(struct senders *senders)
{
    g_array_unref(senders->list);
    g_free(senders->team);
}

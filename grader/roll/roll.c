#include "grader/roll/roll.h"

#include "grader/base/index.h"
#include "grader/base/notes.h"
#include "grader/roll/doubts.h"
#include "grader/roll/senders.h"
#include "grader/roll/teams.h"

#include <string.h>

static void student_free(void *pointer)
{
    struct student *student = pointer;
    g_free(student->id);
    g_array_unref(student->attempts);
    g_clear_pointer(&student->history, g_array_unref);
    g_string_free(student->notes, TRUE);
    g_free(student);
}

void roll_free(struct roll *roll)
{
    g_clear_pointer(&roll->by_id, g_hash_table_unref);
    g_clear_pointer(&roll->by_key, g_hash_table_unref);
    for (enum site site = 0; site < SITE_COUNT; site++)
        g_clear_pointer(&roll->by_site[site], g_hash_table_unref);
    g_clear_pointer(&roll->teams, g_hash_table_unref);
    g_clear_pointer(&roll->students, g_ptr_array_unref);
    g_clear_pointer(&roll->warnings, g_ptr_array_unref);
    g_clear_pointer(&roll->texts, g_string_chunk_free);
}

bool student_is_stranger(const struct roll *roll, const struct student *student)
{
    return roll->policy->roster.count > 0 && !student->entry;
}

static struct student *roll_add(struct roll *roll, const char *id, const struct roster_entry *entry)
{
    struct student *student = g_new(struct student, 1);
    *student = (struct student){.id = g_strdup(id),
                                .name = entry ? entry->name : "",
                                .entry = entry,
                                .team = entry ? entry->team : "",
                                .site_team = "",
                                .attempts = g_array_new(FALSE, FALSE, sizeof(struct dated_attempt)),
                                .notes = g_string_new(""),
                                .listed_time = TIME_NONE};
    g_ptr_array_add(roll->students, student);
    g_hash_table_insert(roll->by_id, student->id, student);
    index_add(&roll->by_key, id_key(id), student);
    return student;
}

struct student *roll_find(const struct roll *roll, enum site site, const char *id)
{
    const struct roster *roster = &roll->policy->roster;
    g_autofree char *key = id_key(id);
    struct student *student = site == SITE_PLAIN
                                  ? g_hash_table_lookup(roll->by_id, id)
                                  : (struct student *)index_find(roll->by_site[site], key);
    if (student)
        return student;
    /* A site's number may be anybody's id in the course. */
    bool roster_tells = !site_invents_ids(site) || roster_has_column(roster, site);
    const struct roster_entry *entry = roster_tells ? roster_find(roster, site, id) : NULL;
    if (entry)
        return g_hash_table_lookup(roll->by_id, entry->id);
    return (struct student *)index_find(
        site == SITE_PLAIN ? roll->by_key : roll->by_site[SITE_PLAIN], key);
}

static struct student *roll_student_of(struct roll *roll, const struct sender *sender,
                                       enum site site)
{
    struct identity identity = sender->identity;
    if (identity.entry) {
        struct student *student = g_hash_table_lookup(roll->by_id, identity.entry->id);
        if (identity.doubt)
            g_string_append_printf(student->notes, "Matched \"%s\" to the roster %s.\n",
                                   *sender->name ? sender->name : sender->id, identity.doubt);
        return student;
    }
    /* A stranger's id on the site may be some student's own id, and must not take their grade. */
    g_autofree char *id = g_strdup(sender->id);
    struct student *student;
    while ((student = g_hash_table_lookup(roll->by_id, id)) && student->entry) {
        char *longer = g_strdup_printf("%s-%s", site_names[site], id);
        g_free(id);
        id = longer;
    }
    return student ? student : roll_add(roll, id, NULL);
}

static struct student *roll_take_sender(struct roll *roll, const struct sender *sender,
                                        const struct attempt *attempt, const char *team)
{
    struct student *student = roll_student_of(roll, sender, attempt->site);
    if (*sender->site_id) {
        index_add(&roll->by_key, id_key(sender->site_id), student);
        index_add(&roll->by_site[attempt->site], id_key(sender->site_id), student);
    }
    if (!*student->name)
        student->name = g_string_chunk_insert_const(roll->texts, sender->name);
    if (!*attempt->job) {
        student->site = attempt->site;
        student->site_id = g_string_chunk_insert_const(roll->texts, sender->site_id);
        student->site_team = g_string_chunk_insert_const(roll->texts, team);
    }
    return student;
}

/* The students of a site's team take the name of any team that one of them is in already. One who
 * is in another team stays there, and staff are told. */
static void roll_join(struct roll *roll, const GPtrArray *students, const struct attempt *attempt,
                      const char *site_team)
{
    const char *team = g_string_chunk_insert_const(roll->texts, site_team);
    for (guint i = students->len; i-- > 0;)
        if (*((const struct student *)students->pdata[i])->team)
            team = ((const struct student *)students->pdata[i])->team;
    g_autofree char *key = team_key(team);
    for (guint i = 0; i < students->len; i++) {
        struct student *student = students->pdata[i];
        g_autofree char *own = team_key(student->team);
        if (!*student->team)
            student->team = team;
        else if (strcmp(own, key) != 0)
            note_add(roll->warnings,
                     "%s handed in %s with the team \"%s\", but is in \"%s\" and does not share "
                     "its score. Set the roster's column \"team\"",
                     student->id, attempt->origin, team, student->team);
    }
}

/* Returns the student under whom it is filed. */
static struct student *roll_take_attempt(struct roll *roll, struct attempt *attempt,
                                         enum team_sign *sign)
{
    struct senders senders = senders_find(roll->policy, attempt);
    g_autoptr(GPtrArray) students = g_ptr_array_new();
    for (guint i = 0; i < senders.list->len; i++)
        g_ptr_array_add(students,
                        roll_take_sender(roll, &g_array_index(senders.list, struct sender, i),
                                         attempt, senders.team));
    if (*senders.team)
        roll_join(roll, students, attempt, senders.team);
    struct student *first = students->pdata[0];
    student_take_attempt(first, attempt, roll->policy->late.zone);
    *sign = senders.sign;
    senders_free(&senders);
    return first;
}

static void team_sign_tell(struct roll *roll, const struct attempt *attempt, enum team_sign sign)
{
    note_add(roll->warnings,
             "\"%s\" is not the name of %s's student %s, %s. If it and others like it are teams, "
             "give the roster a column \"team\"%s",
             attempt->name, site_titles[attempt->site], attempt->id,
             sign == TEAM_SIGN_UNPLACED ? "so its files are given to nobody"
                                        : "who alone is graded on its files",
             attempt->site == SITE_MOODLE ? ", or give Moodle's worksheet with --sheet" : "");
}

static void roll_take_attempts(struct roll *roll, const struct manifest *manifest)
{
    const struct attempt *stranger = NULL;
    size_t strange_count = 0;
    enum team_sign told = TEAM_SIGN_NONE;
    for (guint i = 0; i < manifest->attempts->len; i++) {
        struct attempt *attempt = manifest->attempts->pdata[i];
        enum team_sign sign;
        const struct student *student = roll_take_attempt(roll, attempt, &sign);
        if (sign != TEAM_SIGN_NONE && sign != told)
            team_sign_tell(roll, attempt, told = sign);
        if (student_is_stranger(roll, student)) {
            stranger = attempt;
            strange_count++;
        }
    }
    if (stranger && stranger->site != SITE_PLAIN && 2 * strange_count > manifest->attempts->len)
        note_add(roll->warnings,
                 "most of the download's ids, such as \"%s\", are not in the roster. Give it a "
                 "column headed \"%s\"%s",
                 stranger->id, site_names[stranger->site],
                 roll->policy->sheet_students.count == 0 && site_invents_ids(stranger->site)
                     ? ", or give the site's grade sheet with --sheet"
                     : "");
}

static const GPtrArray *team_named(const struct roll *roll, const char *name)
{
    g_autofree char *key = team_key(name);
    return g_hash_table_lookup(roll->teams, key);
}

const GPtrArray *roll_find_team(const struct roll *roll, const char *name)
{
    const struct student *student = roll_find(roll, SITE_PLAIN, name);
    g_autofree char *key = id_key(name);
    g_autofree char *own = id_key(student ? student->id : "");
    return strcmp(key, own) == 0 ? NULL : team_named(roll, name);
}

static bool override_give(const struct override **held, const struct override *override,
                          const char *whose, struct error *error)
{
    if (*held)
        return error_input(
            error, "the overrides on lines %d and %d are both for %s; give them the same id",
            (*held)->line, override->line, whose);
    *held = override;
    return true;
}

static bool roll_take_override(struct roll *roll, const struct override *override,
                               struct error *error)
{
    struct student *student = roll_find(roll, SITE_PLAIN, override->id);
    const GPtrArray *team =
        (override->is_for_team ? team_named : roll_find_team)(roll, override->id);
    if (!team && team_named(roll, override->id))
        note_add(roll->warnings,
                 "the override on line %d is taken to be for the student %s, and not for the team "
                 "of that name. A team's row leaves the id blank, and has a column \"team\"",
                 override->line, override->id);
    if (student && !team)
        return override_give(&student->override, override, student->id, error);
    for (guint i = 0; team && i < team->len; i++) {
        student = team->pdata[i];
        if (!override_give(&student->team_override, override, student->team, error))
            return false;
    }
    if (!team)
        note_add(roll->warnings, "the override on line %d is for \"%s\", who is not in this class",
                 override->line, override->id);
    return true;
}

static void roll_take_times(struct roll *roll, const struct times *times, const char *file)
{
    const struct listed_time *unmatched = NULL;
    size_t unmatched_count = 0;
    for (size_t i = 0; i < times->count; i++) {
        const char *id = times->items[i].id;
        const GPtrArray *team = times->site == SITE_PLAIN ? roll_find_team(roll, id) : NULL;
        struct student *student = team ? NULL : roll_find(roll, times->site, id);
        for (guint j = 0; team && j < team->len; j++)
            ((struct student *)team->pdata[j])->listed_time = times->items[i].time;
        if (student)
            student->listed_time = times->items[i].time;
        else if (!team && unmatched_count++ == 0)
            unmatched = &times->items[i];
    }
    if (unmatched)
        note_add(roll->warnings,
                 "rows of %s that match nobody: %zu (the first is \"%s\", on line %d)", file,
                 unmatched_count, unmatched->id, unmatched->line);
}

void roll_date_attempts(const struct roll *roll)
{
    for (guint i = 0; i < roll->students->len; i++) {
        const struct student *student = roll->students->pdata[i];
        const struct dated_attempt *latest = student_latest(student);
        if (latest && latest->attempt->time == TIME_NONE)
            latest->attempt->time = student->listed_time;
    }
}

static int students_compare(const void *a, const void *b)
{
    return strcmp((*(struct student *const *)a)->id, (*(struct student *const *)b)->id);
}

bool roll_call(const struct policy *policy, const struct manifest *manifest, struct roll *roll,
               struct error *error)
{
    *roll = (struct roll){.policy = policy,
                          .students = g_ptr_array_new_with_free_func(student_free),
                          .warnings = g_ptr_array_new_with_free_func(g_free),
                          .texts = g_string_chunk_new(KIB),
                          .by_id = g_hash_table_new(g_str_hash, g_str_equal)};
    for (guint i = 0; i < policy->warnings->len; i++)
        note_add(roll->warnings, "%s", (const char *)policy->warnings->pdata[i]);
    for (size_t i = 0; i < policy->roster.count; i++)
        roll_add(roll, policy->roster.students[i].id, &policy->roster.students[i]);
    roll_take_attempts(roll, manifest);
    g_ptr_array_sort(roll->students, students_compare);
    roll->teams = teams_gather(roll->students);
    for (size_t i = 0; i < policy->overrides.count; i++)
        if (!roll_take_override(roll, &policy->overrides.items[i], error))
            return false;
    roll_take_times(roll, &policy->sheet_times, "the sheet");
    roll_take_times(roll, &policy->times, "the times");
    teams_share(roll->teams, roll->students, policy, manifest, roll->warnings);
    for (guint i = 0; i < roll->students->len; i++)
        student_choose(roll->students->pdata[i], policy->assignment.counts);
    doubts_find(policy, roll->students, roll->warnings);
    return true;
}

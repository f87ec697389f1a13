#include "grader/roll/teams.h"

#include "grader/base/notes.h"

GHashTable *teams_gather(GPtrArray *students)
{
    GHashTable *teams =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < students->len; i++) {
        struct student *student = students->pdata[i];
        if (!*student->team)
            continue;
        g_autofree char *key = team_key(student->team);
        GPtrArray *team = g_hash_table_lookup(teams, key);
        if (team)
            student->team = ((const struct student *)team->pdata[0])->team;
        else
            g_hash_table_insert(teams, g_steal_pointer(&key), team = g_ptr_array_new());
        g_ptr_array_add(team, student);
    }
    return teams;
}

static struct late_rule student_own_rule(const struct student *student, const struct policy *policy)
{
    const struct late_rule plain = policy_rule_for(policy, student->entry);
    struct late_rule rule =
        student->override ? late_rule_extended(&plain, student->override) : plain;
    if (student->team_override) {
        struct late_rule of_team = late_rule_extended(&plain, student->team_override);
        late_rule_widen(&rule, &of_team);
    }
    return rule;
}

/* A site files a team's work under one student, and a sheet may list its time under another. */
static void team_share_time(struct student *const *team, size_t size)
{
    int64_t unclaimed = TIME_NONE;
    for (size_t i = 0; i < size; i++)
        if (team[i]->attempts->len == 0)
            unclaimed = MAX_OF(unclaimed, team[i]->listed_time);
    for (size_t i = 0; i < size; i++)
        if (team[i]->listed_time == TIME_NONE)
            team[i]->listed_time = unclaimed;
}

static int attempt_place(GHashTable *places, const struct attempt *attempt)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(places, attempt));
}

/* A site lists the time of a team's last attempt for each of its students. It is not the time of
 * what another of them is known to have handed in before. */
static bool listed_time_is_a_teammates(const struct student *student, struct student *const *team,
                                       size_t size, GHashTable *places)
{
    const struct dated_attempt *last = student_latest(student);
    for (size_t i = 0; last && i < size; i++) {
        const struct dated_attempt *theirs = student_latest(team[i]);
        if (!theirs || team[i]->listed_time != student->listed_time)
            continue;
        const struct attempt *own = last->attempt, *other = theirs->attempt;
        if (attempt_place(places, other) <= attempt_place(places, own))
            continue;
        if (own->time == TIME_NONE ? other->marked_late && !own->marked_late
                                   : own->time < student->listed_time)
            return true;
    }
    return false;
}

static int attempts_compare(const void *left, const void *right, void *places)
{
    const struct dated_attempt *a = left, *b = right;
    if (a->facts.time != b->facts.time)
        return a->facts.time < b->facts.time ? -1 : 1;
    return attempt_place(places, a->attempt) - attempt_place(places, b->attempt);
}

/* `places` gives each attempt's place in the manifest. Returns whether the rules differed. */
static bool team_share(struct student *const *team, size_t size, const struct policy *policy,
                       GHashTable *places)
{
    g_autoptr(GArray) history = g_array_new(FALSE, FALSE, sizeof(struct dated_attempt));
    struct late_rule rule = student_own_rule(team[0], policy);
    bool differ = false;
    team_share_time(team, size);
    for (size_t i = 0; i < size; i++) {
        struct late_rule own = student_own_rule(team[i], policy);
        differ |= late_rule_widen(&rule, &own);
        if (size > 1 && listed_time_is_a_teammates(team[i], team, size, places))
            team[i]->listed_time = TIME_NONE;
        student_date_attempts(team[i], history);
    }
    g_array_sort_with_data(history, attempts_compare, places);
    for (size_t i = 0; i < size; i++) {
        team[i]->history = g_array_ref(history);
        team[i]->rule = rule;
    }
    return differ;
}

void teams_share(GHashTable *teams, GPtrArray *students, const struct policy *policy,
                 const struct manifest *manifest, GPtrArray *warnings)
{
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < manifest->attempts->len; i++)
        g_hash_table_insert(places, manifest->attempts->pdata[i], GUINT_TO_POINTER(i));
    for (guint i = 0; i < students->len; i++) {
        struct student *student = students->pdata[i];
        if (student->history)
            continue;
        g_autofree char *key = team_key(student->team);
        const GPtrArray *team = *student->team ? g_hash_table_lookup(teams, key) : NULL;
        if (team_share(team ? (struct student *const *)team->pdata : &student, team ? team->len : 1,
                       policy, places))
            note_add(warnings,
                     "the students of the team \"%s\" have different dates "
                     "or free days, so the most generous serve them all",
                     student->team);
    }
}

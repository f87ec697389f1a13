#include "grader/score/roll.h"

#include "grader/sheet/index.h"

#include <string.h>

static void member_free(void *pointer)
{
    struct member *member = pointer;
    g_free(member->id);
    g_ptr_array_unref(member->hand_ins);
    g_string_free(member->notes, TRUE);
    g_free(member);
}

void roll_free(struct roll *roll)
{
    g_clear_pointer(&roll->by_id, g_hash_table_unref);
    g_clear_pointer(&roll->by_key, g_hash_table_unref);
    g_clear_pointer(&roll->members, g_ptr_array_unref);
    g_clear_pointer(&roll->warnings, g_ptr_array_unref);
}

bool member_is_stranger(const struct roll *roll, const struct member *member)
{
    return roll->policy->roster.count > 0 && !member->student;
}

static struct member *roll_add(struct roll *roll, const char *id, const struct student *student)
{
    struct member *member = g_new(struct member, 1);
    *member = (struct member){.id = g_strdup(id),
                              .name = student ? student->name : "",
                              .student = student,
                              .hand_ins = g_ptr_array_new(),
                              .submitted = TIME_NONE,
                              .notes = g_string_new(""),
                              .listed_time = TIME_NONE};
    g_ptr_array_add(roll->members, member);
    g_hash_table_insert(roll->by_id, member->id, member);
    index_add(&roll->by_key, id_key(id), member);
    return member;
}

/* Sites' numbers collide, so a member found by spelling alone must be known to that site by it. */
static bool member_answers_to(const struct member *member, enum site site, const char *key)
{
    for (guint i = 0; i < member->hand_ins->len; i++) {
        const struct hand_in *hand_in = member->hand_ins->pdata[i];
        g_autofree char *own = id_key(hand_in->id);
        if ((hand_in->site == site || hand_in->site == SITE_PLAIN) && strcmp(own, key) == 0)
            return true;
    }
    return site == SITE_PLAIN;
}

struct member *roll_find(const struct roll *roll, enum site site, const char *id)
{
    struct member *member = site == SITE_PLAIN ? g_hash_table_lookup(roll->by_id, id) : NULL;
    if (member)
        return member;
    const struct student *student = roster_find(&roll->policy->roster, site, id);
    if (student)
        return g_hash_table_lookup(roll->by_id, student->id);
    g_autofree char *key = id_key(id);
    member = (struct member *)index_find(roll->by_key, key);
    return member && member_answers_to(member, site, key) ? member : NULL;
}

static struct member *roll_owner(struct roll *roll, const struct hand_in *hand_in)
{
    const struct roster *roster = &roll->policy->roster;
    const struct student *student = roster_find(roster, hand_in->site, hand_in->id);
    if (student)
        return g_hash_table_lookup(roll->by_id, student->id);
    student = hand_in->site == SITE_MOODLE ? roster_find_name(roster, hand_in->name) : NULL;
    if (student) {
        struct member *member = g_hash_table_lookup(roll->by_id, student->id);
        g_string_append_printf(member->notes, "Moodle's participant %s was matched by name.\n",
                               hand_in->id);
        return member;
    }
    /* A stranger's id on the site may be some student's own id, and must not take their grade. */
    g_autofree char *id = g_strdup(hand_in->id);
    struct member *member;
    while ((member = g_hash_table_lookup(roll->by_id, id)) && member->student) {
        char *longer = g_strdup_printf("%s-%s", site_names[hand_in->site], id);
        g_free(id);
        id = longer;
    }
    return member ? member : roll_add(roll, id, NULL);
}

static void roll_take_hand_ins(struct roll *roll, const struct manifest *manifest)
{
    for (guint i = 0; i < manifest->hand_ins->len; i++) {
        struct hand_in *hand_in = manifest->hand_ins->pdata[i];
        struct member *member = roll_owner(roll, hand_in);
        g_ptr_array_add(member->hand_ins, hand_in);
        index_add(&roll->by_key, id_key(hand_in->id), member);
        if (!*member->name)
            member->name = hand_in->name;
    }
}

static bool roll_take_overrides(struct roll *roll, struct error *error)
{
    const struct overrides *overrides = &roll->policy->overrides;
    for (size_t i = 0; i < overrides->count; i++) {
        const struct override *override = &overrides->items[i];
        struct member *member = roll_find(roll, SITE_PLAIN, override->id);
        if (member && member->override)
            return error_input(error,
                               "the overrides on lines %d and %d are both for %s; give "
                               "them the same id",
                               member->override->line, override->line, member->id);
        if (member)
            member->override = override;
        else
            g_ptr_array_add(roll->warnings,
                            g_strdup_printf("the override on line %d is for \"%s\", who is not in "
                                            "this class",
                                            override->line, override->id));
    }
    return true;
}

static void roll_take_times(struct roll *roll, const struct times *times, const char *file)
{
    const struct handed_in *unmatched = NULL;
    size_t unmatched_count = 0;
    for (size_t i = 0; i < times->count; i++) {
        struct member *member = roll_find(roll, times->site, times->items[i].id);
        if (member)
            member->listed_time = times->items[i].time;
        else if (unmatched_count++ == 0)
            unmatched = &times->items[i];
    }
    if (unmatched)
        g_ptr_array_add(roll->warnings,
                        g_strdup_printf("rows of %s that match nobody: %zu (the first is \"%s\", "
                                        "on line %d)",
                                        file, unmatched_count, unmatched->id, unmatched->line));
}

/* The attempt that a listed time belongs to: the latest, which is the last if that has no time. */
static guint member_latest(const struct member *member)
{
    struct hand_in *const *hand_ins = (struct hand_in *const *)member->hand_ins->pdata;
    guint latest = member->hand_ins->len - 1;
    for (guint i = latest; i > 0 && hand_ins[latest]->time != TIME_NONE; i--)
        if (hand_ins[i - 1]->time > hand_ins[latest]->time)
            latest = i - 1;
    return latest;
}

void roll_date_hand_ins(const struct roll *roll)
{
    for (guint i = 0; i < roll->members->len; i++) {
        const struct member *member = roll->members->pdata[i];
        struct hand_in *latest =
            member->chosen ? member->hand_ins->pdata[member_latest(member)] : NULL;
        if (latest && latest->time == TIME_NONE)
            latest->time = member->listed_time;
    }
}

static struct attempt_stamp *member_stamps(const struct member *member)
{
    struct attempt_stamp *stamps = g_new0(struct attempt_stamp, member->hand_ins->len);
    guint latest = member_latest(member);
    int64_t latest_time = member->listed_time != TIME_NONE
                              ? member->listed_time
                              : ((const struct hand_in *)member->hand_ins->pdata[latest])->time;
    for (guint i = 0; i < member->hand_ins->len; i++) {
        const struct hand_in *hand_in = member->hand_ins->pdata[i];
        /* None is later than the latest; so if that has no time, their order alone decides. */
        int64_t time = i == latest ? latest_time : MIN_OF(hand_in->time, latest_time);
        stamps[i] = (struct attempt_stamp){time, hand_in->state == ATTEMPT_READY};
    }
    return stamps;
}

static void member_choose(struct member *member, const struct late_rule *rule)
{
    size_t count = member->hand_ins->len;
    struct attempt_stamp *stamps = member_stamps(member);
    size_t chosen = attempt_choose(stamps, count, late_rule_closing(rule));
    /* Work that came too late is still measured, so that an extension needs no second run. */
    if (chosen == count)
        chosen = attempt_choose(stamps, count, TIME_NONE);
    member->chosen = member->hand_ins->pdata[chosen];
    member->submitted = stamps[chosen].time;
    g_free(stamps);
    g_string_append(member->notes, member->chosen->notes);
    member->doubtful = member->notes->len > 0;
    if (count > 1) {
        g_string_append_printf(member->notes, "Of %zu attempts, %s counts.\n", count,
                               member->chosen->origin);
        member->doubtful |= member->submitted == TIME_NONE;
    }
}

static void roll_decide(struct roll *roll)
{
    const struct late_rule *common = &roll->policy->late;
    size_t timeless = 0;
    for (guint i = 0; i < roll->members->len; i++) {
        struct member *member = roll->members->pdata[i];
        struct late_rule rule =
            member->override ? late_rule_extended(common, member->override) : *common;
        if (member->hand_ins->len > 0)
            member_choose(member, &rule);
        member->late = lateness_of(&rule, member->submitted);
        timeless += member->chosen && member->submitted == TIME_NONE;
    }
    if (timeless > 0 && (common->due != TIME_NONE || common->cutoff != TIME_NONE))
        g_ptr_array_add(
            roll->warnings,
            g_strdup_printf("submissions with no recorded time, and so no late penalty: "
                            "%zu. Give their times with --times or --sheet",
                            timeless));
}

static int members_compare(const void *a, const void *b)
{
    return strcmp((*(struct member *const *)a)->id, (*(struct member *const *)b)->id);
}

bool roll_call(const struct policy *policy, const struct manifest *manifest, struct roll *roll,
               struct error *error)
{
    *roll = (struct roll){.policy = policy,
                          .members = g_ptr_array_new_with_free_func(member_free),
                          .warnings = g_ptr_array_new_with_free_func(g_free),
                          .by_id = g_hash_table_new(g_str_hash, g_str_equal)};
    for (size_t i = 0; i < policy->roster.count; i++)
        roll_add(roll, policy->roster.students[i].id, &policy->roster.students[i]);
    roll_take_hand_ins(roll, manifest);
    g_ptr_array_sort(roll->members, members_compare);
    if (!roll_take_overrides(roll, error))
        return false;
    roll_take_times(roll, &policy->sheet_times, "the sheet");
    roll_take_times(roll, &policy->times, "the times");
    roll_decide(roll);
    return true;
}

/* The files that a TA gives to a run, and may then edit in its folder. */
#include "grader/store/store.h"

#define COPIES_FORMAT "gemmgrade-copies"

static const char *const copy_names[COPY_COUNT] = {"assignment.json", "roster.csv", "overrides.csv",
                                                   "times.csv", "sheet.csv"};

/* What each copy held when it was last given, which tells an edit here from an edit there. */
struct given {
    struct hash hashes[COPY_COUNT];
    bool all_columns[COPY_COUNT]; /* false if release 1.0 was given it */
};

static const struct field given_fields[] = {
    {HASH_FIELD("assignment", struct given, hashes[COPY_ASSIGNMENT])},
    {HASH_FIELD("roster", struct given, hashes[COPY_ROSTER])},
    {HASH_FIELD("overrides", struct given, hashes[COPY_OVERRIDES])},
    {HASH_FIELD("times", struct given, hashes[COPY_TIMES])},
    {HASH_FIELD("sheet", struct given, hashes[COPY_SHEET])},
    {"all_roster_columns", FIELD_BOOL, MEMBER(struct given, all_columns[COPY_ROSTER])},
    {"all_overrides_columns", FIELD_BOOL, MEMBER(struct given, all_columns[COPY_OVERRIDES])},
    {0},
};

struct store_path store_copy_path(const struct store *store, enum store_copy copy)
{
    return path_within(store->folder, "%s", copy_names[copy]);
}

static bool given_load(const struct store *store, struct given *given, struct error *error)
{
    struct store_path path = path_within(store->folder, "copies.json");
    *given = (struct given){0};
    return !path_is_file(path.text) ||
           fields_load(path.text, COPIES_FORMAT, given_fields, given, error);
}

static bool copy_is_as_given(const struct store *store, enum store_copy copy,
                             const struct given *given)
{
    struct error unreadable; /* whoever reads the copy reports that */
    struct buffer held = buffer_with_cap(COPY_LARGEST);
    bool is_same = file_read(store_copy_path(store, copy).text, &held, &unreadable) &&
                   hash_equal(given->hashes[copy], hash_of(buffer_text(&held), held.length));
    buffer_free(&held);
    return is_same;
}

bool store_copy_is_from_first_release(const struct store *store, enum store_copy copy)
{
    struct given given;
    struct error unreadable; /* the next file that is given reports that */
    return (copy == COPY_ROSTER || copy == COPY_OVERRIDES) &&
           given_load(store, &given, &unreadable) && !given.all_columns[copy] &&
           copy_is_as_given(store, copy, &given);
}

bool store_copy_is_news(const struct store *store, enum store_copy copy, const struct buffer *bytes,
                        bool *news, struct error *error)
{
    struct given given;
    if (!given_load(store, &given, error))
        return false;
    *news = !path_is_file(store_copy_path(store, copy).text) ||
            store_copy_is_from_first_release(store, copy) ||
            !hash_equal(given.hashes[copy], hash_of(buffer_text(bytes), bytes->length));
    return true;
}

static bool copy_keep_edit(const struct store *store, enum store_copy copy, struct hash given,
                           struct hash coming, struct store_path *kept, struct error *error)
{
    struct store_path path = store_copy_path(store, copy);
    if (!path_is_file(path.text))
        return true;
    struct buffer held = buffer_with_cap(COPY_LARGEST);
    bool ok = file_read(path.text, &held, error);
    struct hash hash = hash_of(buffer_text(&held), held.length);
    if (ok && !hash_equal(hash, given) && !hash_equal(hash, coming)) {
        *kept = path_within(store->folder, "replaced/%.8s-%s", hash.text, copy_names[copy]);
        ok = folder_create(path_within(store->folder, "replaced").text, error) &&
             file_replace(kept->text, buffer_text(&held), held.length, error);
    }
    buffer_free(&held);
    return ok;
}

bool store_copy_replace(const struct store *store, enum store_copy copy, const struct buffer *bytes,
                        struct store_path *kept, struct error *error)
{
    struct hash coming = hash_of(buffer_text(bytes), bytes->length);
    struct given given;
    kept->text[0] = '\0';
    if (!given_load(store, &given, error) ||
        !copy_keep_edit(store, copy, given.hashes[copy], coming, kept, error) ||
        !file_replace(store_copy_path(store, copy).text, buffer_text(bytes), bytes->length, error))
        return false;
    given.hashes[copy] = coming;
    given.all_columns[copy] = true;
    return fields_save(path_within(store->folder, "copies.json").text, COPIES_FORMAT, given_fields,
                       &given, error);
}

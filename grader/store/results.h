/* A run's measurements. A result is keyed by its source and its set-up, never by a student or a
 * policy. None is ever changed or removed; a later one may take an earlier one's place. */
#pragma once

#include "grader/store/store.h"

/* A set-up is everything but the source that can change a measurement: the cases, the limits and
 * the device model. It is named by the hash of its description, which is freed with g_free. */
char *setup_describe(const struct assignment *assignment, const struct device *device);
struct hash setup_of(const struct assignment *assignment, const struct device *device);

struct result_key {
    struct hash setup, source;
};

enum standing {
    STANDING_COUNTS,    /* the latest of these is the one that is scored */
    STANDING_PROPOSED,  /* by a regrade that is not applied yet */
    STANDING_DISCARDED, /* by a regrade that was turned down, or on an unfit node */
    STANDING_FAILED,    /* a system error, whatever standing was asked for */
    STANDING_WATCH,     /* the baseline again, to see whether the machine drifts */
    STANDING_COUNT,
};

/* What is known of a result besides what the harness wrote. */
struct record {
    char name[24]; /* among the results of its key; "" if there is no such result */
    int64_t measured;
    bool inspection_off; /* by --no-inspect */
    bool drifted;        /* the baseline's speed moved while it was measured */
};

/* Whether it stands for a measurement, as thorough as one made with or without inspection. */
bool record_suffices(const struct record *record, bool inspection_off);

/* Writes one of the files under results/, which a reader of the store may do. */
bool results_file_add(const struct store *store, const char *path, const char *text,
                      struct error *error);

/* Sets the record's name. Needs no writer's lock, so that several machines may add at once. */
bool results_add(const struct store *store, struct result_key key, enum standing standing,
                 const struct result *result, struct record *record, struct error *error);

/* False if the key has no result of any standing, which is much quicker to learn than to load one.
 */
bool results_exist(const struct store *store, struct result_key key);

/* Loads the latest result of this standing; the record's name is "" if there is none. A proposal
 * lapses once a later result counts. Free `result` whatever happens. */
bool results_latest(const struct store *store, struct result_key key, enum standing standing,
                    struct result *result, struct record *record, struct error *error);

bool results_mark_drifted(const struct store *store, struct result_key key,
                          const struct record *record, struct error *error);

/* Gives a new standing to all the key's results that have the `old` one. */
bool results_settle(const struct store *store, struct result_key key, enum standing old,
                    enum standing standing, struct error *error);

/* Finds a source's measurements across a run's set-ups.
 *
 * Results are filed under a set-up: the device model, the limits and all the cases. Editing one
 * case makes a new set-up, but the other cases' measurements still stand, and are carried over. */
#pragma once

#include "grader/store/carry.h"
#include "grader/store/results.h"

/* It points to the store and the assignment, which must outlive it. */
struct setups {
    const struct store *store;
    const struct assignment *assignment;
    struct device device;
    struct hash own;  /* the set-up of this assignment on this device */
    GArray *others;   /* those that have cases in common with it */
    bool has_changed; /* something was measured under another set-up, however different */
};

/* Close them whether or not this succeeds. */
bool setups_open(struct setups *setups, const struct store *store,
                 const struct assignment *assignment, const struct device *device,
                 struct error *error);
void setups_close(struct setups *setups);

/* If nothing has been measured under the own set-up, takes the one that was measured last in its
 * place, and gives its cases to the set-ups' `assignment`. A case that has since gone earns 0. */
bool setups_go_back(struct setups *setups, struct assignment *assignment, struct error *error);

/* Writes down what the own set-up is, so that a later one can tell what it shares. */
bool setups_describe_own(const struct setups *setups, struct error *error);

/* False if neither the own set-up nor any of the others has a result for the source. */
bool setups_know(const struct setups *setups, struct hash source);

/* A source's result for some of the cases. Free `result` whatever happens. */
struct stored_result {
    struct result result;
    struct record record;
    case_set lacking; /* of the cases that were asked for */
};

/* Gives the own set-up's latest result of this standing. If none counts, does as setups_carry. One
 * that counts gives way to a later one, under another set-up, that has all the wanted cases. */
bool setups_find(const struct setups *setups, struct hash source, enum standing standing,
                 case_set wanted, struct stored_result *found, struct error *error);

/* Gives the cases that still stand of the latest result under another set-up. */
bool setups_carry(const struct setups *setups, struct hash source, case_set wanted,
                  struct stored_result *found, struct error *error);

/* Fills what it lacks from a new measurement, which is left in no useful state but to be freed. */
bool stored_result_complete(struct stored_result *stored, struct result *fresh,
                            const struct assignment *assignment, struct error *error);

/* Ranks launches by reading the kernel, before any is tried.
 *
 * For each likely work-group size, a few work-items are traced. How far the stores to C move from
 * one group to the next gives the grid. The size is sound if a group's stores then exactly fill its
 * tile of C, and it stays inside its __local arrays; of the sound ones, the best fills them.
 * If several do, the one whose reads coalesce best comes first. Only the source decides, so every
 * machine makes the same choice. */
#pragma once

#include "harness/plan/rule.h"
#include "harness/plan/signature.h"

#define GUESSES_MOST 6

struct guess {
    struct launch_rule rule;
    int doubts;           /* 0 if it is sound */
    double fit;           /* among equal doubts, higher is better */
    bool has_grid;        /* if not, the rule has one work-item for each cell */
    bool uses_local;      /* the kernel has __local arrays, so more than C's tile limits the size */
    bool is_traced;       /* its work-items were followed to their end */
    bool displaces_usual; /* it is first only for its speed, so the next is as likely right */
};

struct guesses {
    struct guess items[GUESSES_MOST]; /* likeliest first */
    size_t count;                     /* at least 1 */
};

/* What is known of the kernel. `declaration` is for `shape`. */
struct subject {
    const struct source *source;
    const struct declaration *declaration;
    const struct signature *signature;
    struct shape shape;
};

/* Fails only for lack of memory. */
bool guesses_make(const struct subject *subject, struct guesses *guesses, struct error *error);

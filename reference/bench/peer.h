/* Other people's SGEMM libraries. They are loaded when the benchmark runs, so nothing needs them
 * in order to build, and one that is not installed is left out. */
#pragma once

#include "harness/check/problem.h"
#include "reference/bench/standings.h"

/* A peer keeps its state to itself, and serves one shape at a time. */
struct peer {
    const char *name;
    /* False if it is not installed or cannot use the device. `note` may describe its build. */
    bool (*load)(const struct setup *setup, char *note, size_t size);
    /* These two may be NULL. `close` is called even if `open` failed. */
    bool (*open)(const struct setup *setup, const struct arena_layout *layout, struct error *error);
    bool (*close)(struct error *error);
    /* Fills the problem's C. `seconds` leaves out transfers. */
    bool (*multiply)(const struct problem *problem, double *seconds, struct error *error);
};

extern const struct peer peer_clblast, peer_cublas, peer_openblas;

/* Measures a loaded peer as the harness does a kernel: after a warm-up, the median of launches
 * that each get new inputs and are each verified. */
bool peer_measure(const struct peer *peer, const struct setup *setup, struct shape shape,
                  struct sample *sample, struct error *error);

struct peer_symbol {
    const char *name;
    void *function; /* the address of the function pointer to fill */
};

/* Loads the first of `files` that has all the symbols. Both lists end with NULL. */
bool library_load(const char *const *files, const struct peer_symbol *symbols);

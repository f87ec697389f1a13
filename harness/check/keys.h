/* The keys from which each launch's inputs are drawn, all derived from the one seed of a test. */
#pragma once

#include "harness/check/problem.h"

#define SHAPES_REMEMBERED 512

/* Start one as {seed}. */
struct key_source {
    uint64_t seed;
    uint64_t launches;
    struct {
        struct shape shape;
        uint64_t launches;
    } drawn[SHAPES_REMEMBERED];
    size_t drawn_count;
};

/* A key that tells nothing about `seed`, or about the key for any other `purpose`. */
uint64_t key_derive(uint64_t seed, uint64_t purpose);

/* Gives the problem keys that no earlier launch had. The nth launch of a shape gets the same ones
 * under the same seed, whatever came before, so that a failure can be repeated alone. */
void keys_choose(struct key_source *keys, struct problem *problem);

/* Seeded random numbers (SplitMix64), and seeds that nobody can predict. */
#pragma once

#include "harness/base/error.h"

#include <stdint.h>

bool random_from_system(uint64_t *value, struct error *error);

/* Scrambles every bit of `value` into every bit of the result. */
static inline uint64_t random_mix(uint64_t value)
{
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9U;
    value = (value ^ value >> 27) * 0x94d049bb133111ebU;
    return value ^ value >> 31;
}

static inline uint64_t random_next(uint64_t *state)
{
    *state += 0x9e3779b97f4a7c15U;
    return random_mix(*state);
}

/* From 0 to `bound` - 1. */
static inline int random_below(uint64_t *state, int bound)
{
    return (int)(random_next(state) % (uint64_t)bound);
}

/* In [0, 1). */
static inline double random_fraction(uint64_t *state)
{
    return (double)(random_next(state) >> 11) * 0x1p-53;
}

/* A hash of `text`, for names and seeds; no defence against chosen collisions. */
uint64_t random_hash_text(const char *text);

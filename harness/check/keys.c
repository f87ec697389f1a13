#include "harness/check/keys.h"

#include "harness/base/random.h"

static uint64_t rotated(uint64_t value, int bits)
{
    return value << bits | value >> (64 - bits);
}

/* The Speck128 block cipher, keyed by the seed. An invertible hash would let a kernel recover the
 * seed from one launch's inputs, and compute the next answers ahead of the clock. */
uint64_t key_derive(uint64_t seed, uint64_t purpose)
{
    uint64_t left = purpose, right = 0, round_key = seed, schedule = 0;
    for (uint64_t round = 0; round < 32; round++) {
        left = (rotated(left, 56) + right) ^ round_key;
        right = rotated(right, 3) ^ left;
        schedule = (rotated(schedule, 56) + round_key) ^ round;
        round_key = rotated(round_key, 3) ^ schedule;
    }
    return left;
}

void keys_choose(struct key_source *keys, struct problem *problem)
{
    size_t at = 0;
    while (at < keys->drawn_count && !shape_equal(keys->drawn[at].shape, problem->used))
        at++;
    uint64_t turn = keys->launches++;
    if (at < SHAPES_REMEMBERED) {
        keys->drawn_count = MAX_OF(keys->drawn_count, at + 1);
        keys->drawn[at].shape = problem->used;
        turn = keys->drawn[at].launches++;
    }
    uint64_t purpose = random_hash_text(shape_spelled(problem->used).text) + 2 * turn;
    problem->input_key = key_derive(keys->seed, purpose);
    problem->check_key = key_derive(keys->seed, purpose + 1);
}

/* The sizes of one product: A is M×K, B is K×N, C is M×N. */
#pragma once

#include "harness/base/text.h"

/* Multiples of this need no edge handling under any usual tile size. */
#define SHAPE_ALIGNMENT 128
#define SHAPE_LONGEST_SIDE (1 << 20)
#define SHAPE_MOST_ELEMENTS (1 << 28) /* in each matrix: 1 GiB of floats */

struct shape {
    int m, n, k;
};

/* Reads "MxNxK", within the limits above. */
bool shape_parse(const char *text, struct shape *shape, struct error *error);

/* "67x45x29", for commands and files. */
struct short_text shape_spelled(struct shape shape);

/* "67×45×29", for people. */
struct short_text shape_shown(struct shape shape);

bool shape_equal(struct shape a, struct shape b);
bool shape_is_aligned(struct shape shape);

/* Whether M : N : K is the same for both. */
bool shapes_are_proportional(struct shape a, struct shape b);

/* M·N·K: the multiply-adds, each two floating-point operations. */
double shape_volume(struct shape shape);

/* The start of a row in a table of fields, for a struct's member `shape`. */
#define SHAPE_FIELD(type)                                                                     \
    "shape", FIELD_PARSED, MEMBER(type, shape), .required = true, .parse = shape_field_parse, \
                                                .spell = shape_field_spell
bool shape_field_parse(const char *text, void *shape, struct error *error);
void shape_field_spell(const void *shape, char *text, size_t size);

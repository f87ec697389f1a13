/* The name that the run folder gives to some content. */
#pragma once

#include "harness/base/fields.h"

#define HASH_SIZE 33 /* 128 bits of BLAKE2b in hexadecimal, and a NUL */

struct hash {
    char text[HASH_SIZE]; /* "" is none */
};
struct hash hash_of(const void *bytes, size_t count);
bool hash_equal(struct hash a, struct hash b);

/* A field of type struct hash, which is checked so that it is safe in a path. */
bool hash_field_parse(const char *text, void *hash, struct error *error);
void hash_field_spell(const void *hash, char *text, size_t size);
#define HASH_FIELD(key, type, member) \
    key, FIELD_PARSED, MEMBER(type, member), .parse = hash_field_parse, .spell = hash_field_spell

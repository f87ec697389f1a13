/* Random secrets, keyed digests, and the pseudonyms that are made of them. */
#pragma once

#include "harness/base/text.h"

/* 160 bits, in hexadecimal. */
struct secret {
    char text[41];
};
struct secret secret_random(void);

/* BLAKE2b. `key` may be NULL. */
struct secret secret_digest(const struct secret *key, const void *bytes, size_t count);

/* Stands for one student on one board, and tells nothing to anyone without the key. */
struct secret secret_of_student(const struct secret *key, const char *board, const char *id);

/* A name such as "Amber Heron 42". Each `choice` gives another, for when one is taken. */
struct short_text secret_pseudonym(const struct secret *student, int choice);

/* Moves a struct to and from a JSON object by a table of its fields, so that a format is stated
 * once. A table ends with an empty row:
 *
 *     static const struct field point_fields[] = {
 *         {"name", FIELD_TEXT, MEMBER(struct point, name), .required = true},
 *         {"x", FIELD_NUMBER, MEMBER(struct point, x), .low = 0, .high = 10},
 *         {0},
 *     };
 */
#pragma once

#include "harness/base/json.h"

#include <stddef.h>

enum field_type {
    FIELD_TEXT,      /* char[] */
    FIELD_LONG_TEXT, /* char *, or NULL; the struct's owner frees it */
    FIELD_INT,       /* int */
    FIELD_NUMBER,    /* double; NAN is null */
    FIELD_BOOL,      /* bool */
    FIELD_CHOICE,    /* an enum, spelled by `choices`; read in any letter case */
    FIELD_OBJECT,    /* a struct described by `fields` */
    FIELD_LIST,      /* an array of such structs or of choices, and its size_t count */
    FIELD_MAP,       /* the same, written as an object whose keys are the structs' names */
    FIELD_PARSED,    /* any type, spelled as a string by `parse` and `spell` */
};

struct field {
    const char *key;
    enum field_type type;
    size_t offset;
    size_t size;
    bool required;
    bool sparse;                /* it is not written while all its bytes are zero */
    double low, high;           /* the range of a number, unless both are 0 */
    const char *const *choices; /* ends with NULL */
    const struct field *fields;
    size_t item_size;
    size_t count_offset;
    size_t name_size;
    bool (*parse)(const char *text, void *value, struct error *error);
    void (*spell)(const void *value, char *text, size_t size);
};

#define MEMBER(type, member) .offset = offsetof(type, member), .size = sizeof(((type *)0)->member)
#define LIST_MEMBER(type, member, count)                               \
    MEMBER(type, member), .item_size = sizeof(((type *)0)->member[0]), \
                          .count_offset = offsetof(type, count)
/* The structs of a map begin with `char name[]`, which their own table leaves out. */
#define MAP_MEMBER(type, member, count) \
    LIST_MEMBER(type, member, count), .name_size = sizeof(((type *)0)->member[0].name)

enum unknown_keys {
    UNKNOWN_KEYS_IGNORED, /* for what programs write */
    UNKNOWN_KEYS_REFUSED, /* for what people write; the error suggests a key */
};

/* An absent or null key leaves its member alone, so set defaults first; a null number that is not
 * required becomes NAN only where unknown keys are ignored. Errors name the key in full, as in
 * "cases[2].points". */
bool fields_read(const cJSON *object, const struct field *fields, void *target,
                 enum unknown_keys unknown, struct error *error);

/* NULL if memory ran out. */
cJSON *fields_write(const struct field *fields, const void *source);

/* Visits what a folder or an archive holds, without following a link or writing a file. */
#pragma once

#include "harness/base/buffer.h"

#include <stdint.h>

enum entry_kind {
    ENTRY_FILE,
    ENTRY_FOLDER,
    ENTRY_CLONE, /* a folder again, on meeting its .git */
    ENTRY_LINK,  /* or a device, a pipe, or a folder that cannot be read */
};

struct walk_entry {
    const char *path; /* from the top, by path_clean; it may climb out. "" for junk */
    enum entry_kind kind;
    uint64_t size;           /* as claimed, which an archive may do falsely */
    bool costs_to_skip;      /* as in a compressed tar */
    bool is_lone;            /* all that a compressed file holds; its size is unknown */
    struct archive *archive; /* where its bytes are: here, */
    const char *disk_path;   /* or else here */
};

/* How to read names that are not UTF-8. */
struct name_encoding {
    const char *given; /* see text_from_bytes */
    char *notice;      /* NULL until an encoding has had to be assumed; free it with g_free */
};

/* A path as an archive or a disk has it, as path_clean would give it. Free it with g_free. */
char *path_decode(const char *raw, struct name_encoding *encoding);

typedef bool entry_visitor(const struct walk_entry *entry, void *context, struct error *error);

struct walk {
    const char *path;           /* a folder or an archive, and its name in errors */
    const struct buffer *bytes; /* the archive itself, or NULL to read `path` */
    const char *leave_out;      /* a folder not to enter, or NULL */
    const char *lone_name;      /* for one compressed file, or NULL to refuse such */
    struct name_encoding *encoding;
    entry_visitor *visit;
    void *context;
};

bool walk_run(const struct walk *walk, struct error *error);

/* Appends a file's bytes, once, during its visit. It stops at the cap, and `out` then says so. */
bool entry_read(const struct walk_entry *entry, struct buffer *out, struct error *error);

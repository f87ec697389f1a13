/* The languages that a submission can be in: how its files are named, and its words for things.
 * supervisor/language_support.h has the rest: how each is built, planned and inspected. */
#pragma once

#include "harness/base/buffer.h"

enum language_id {
    LANGUAGE_OPENCL, /* first, since whatever names no language is in this one */
    LANGUAGE_CUDA,
    LANGUAGE_COUNT
};
extern const char *const language_names[LANGUAGE_COUNT + 1];

struct wording {
    const char *opencl, *own;
};

struct language {
    enum language_id id;
    const char *title;
    const char *ending;          /* of its files' names, with the dot */
    const char *kernel_file;     /* a submission's main file, in a folder or a run */
    const char *skeleton_file;   /* beside a course's assignment, and in reference/ */
    const char *guide;           /* the page on how a submission is launched */
    const char *telltale;        /* a word that marks a nameless text as being in it, or "" */
    bool has_standard_headers;   /* an #include may name a header that is not the student's */
    const struct wording *words; /* ends with an empty row */
};
extern const struct language languages[LANGUAGE_COUNT];

/* Those that an assignment accepts, the preferred one first. */
struct language_list {
    enum language_id ids[LANGUAGE_COUNT];
    size_t count;
};

extern const struct language_list every_language;

bool language_is_listed(const struct language_list *list, enum language_id id);

/* The language whose ending the name has, in any letter case; otherwise OpenCL. */
const struct language *language_of_file(const char *name);

/* The same, but only among those listed; otherwise the first of them. */
const struct language *language_choose(const struct language_list *list, const char *name);

/* Whether a submission's main file has this name in some language. */
bool name_is_kernel_file(const char *name);

/* "kernel.cl or kernel.cu". */
struct kernel_files {
    char text[64];
};
struct kernel_files kernel_files_shown(const struct language_list *list);

/* Our advice is written once, in OpenCL's words. This puts a text into another language's, and
 * cuts it if it no longer fits. */
void language_reword(enum language_id id, char *text, size_t size);

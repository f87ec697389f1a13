/* What a name in a download says about its file. Pure. */
#pragma once

#include "harness/model/language.h"

#define ENTRY_PATH_LONGEST 1024

enum file_role {
    FILE_OTHER,
    FILE_HEADER,
    FILE_STAND_IN, /* such as kernel.txt: a kernel only if there is no better */
    FILE_KERNEL,
    FILE_ARCHIVE,
};

/* A path as safe UTF-8 with single slashes and no "." parts.
 * ".." parts and a leading slash stay. Free it with g_free. */
char *path_clean(const char *text);

/* These take a clean path. */
bool path_climbs(const char *path);
bool path_is_junk(const char *path);
bool path_is_archive(const char *path);

/* A file of CUDA is a kernel only where the assignment accepts that language. */
enum file_role path_role(const char *path, const struct language_list *accepted);

/* Whether it is a kernel or an archive, and so could be all that a student handed in. */
bool path_is_work(const char *path, const struct language_list *accepted);

/* Whether a kernel could have been saved under this name, as under solution.txt. */
bool path_is_text(const char *path);

/* Whether it passes through a folder of other people's kernels or old ones, such as reference/. */
bool path_is_aside(const char *path);

/* "a/kernel.cl" for "a/kernel.cl.gz", and for Canvas's "a/kernel.cl-1.gz". Free it with g_free. */
char *path_uncompressed(const char *path);

/* The last part without its extensions: "s01" for "a/s01.tar.gz". Free it with g_free. */
char *path_stem(const char *path);

/* The last part in lower case, less what sites and browsers add: "kernel.cl" for "Kernel-1.CL.txt"
 * and for "kernel (2).cl". Free it with g_free. */
char *path_original_name(const char *path);

/* Whether a file is named for what it is, as kernel.cl and sgemm.cl are, and not for a student. */
bool file_name_is_generic(const char *name);

/* The same for a folder, as src is. */
bool folder_name_is_generic(const char *name);

/* Whether a file or folder could be one of a student's versions, as v2 and tiled.cl could. */
bool name_is_version(const char *name);

/* Cuts `prefix` to what `name` begins with too. */
void prefix_narrow(char *prefix, const char *name);

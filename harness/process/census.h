/* What a worker is using, seen from outside. */
#pragma once

#include <stddef.h>
#include <sys/types.h>

struct census {
    long processes, threads;
    size_t resident_bytes;
};

/* Counts a process group by Linux's /proc. Where there is none, everything is zero. */
struct census census_of_group(pid_t group);

struct footprint {
    long files;
    size_t bytes;
};

#define FOOTPRINT_FILES_MOST 2000

/* Stops counting past FOOTPRINT_FILES_MOST. What it cannot look into counts as past that. */
struct footprint footprint_of_folder(const char *path);

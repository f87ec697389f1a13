/* The files of worker/cuda/runtime, which harness.mk builds into the harness as text. */
#pragma once

struct runtime_file {
    const char *name;
    const char *text;
};

/* Ends with an empty row. */
extern const struct runtime_file cuda_runtime_files[];

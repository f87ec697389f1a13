/* What a comparison or a search runs on, and where it writes. */
#pragma once

#include "harness/base/command.h"
#include "harness/base/file.h"
#include "harness/model/assignment.h"
#include "harness/worker/opencl/opencl.h"

#define SHAPES_MOST 20

struct shapes {
    struct shape list[SHAPES_MOST];
    size_t count;
};

struct setup {
    const char *harness;
    const char *out;                 /* a folder */
    char assignment_path[PATH_SIZE]; /* what the harness is given; "" for the built-in one */
    const char *wanted;              /* the --device that chose `device`, or NULL */
    struct assignment assignment;
    struct device device;
    cl_device_id device_id;
    char lock_name[64];
    struct shapes shapes; /* from --shape, or else the assignment's timed cases */
};

/* Reads --harness, --out, --assignment, --device and --shape, and makes the folder. */
bool setup_read(const struct arguments *arguments, struct setup *setup, struct error *error);

/* From here on the harness is given a copy of the assignment that admits the reference kernels. */
bool setup_admit_references(struct setup *setup, struct error *error);

/* Does nothing if the shape is already there. */
bool shapes_add(struct shapes *shapes, struct shape shape, struct error *error);

/* The folder of the baseline kernel for this type of device, from the top of the tree. */
const char *setup_baseline(const struct setup *setup);

/* Writes a finished buffer to a file in the output folder, and says so. */
bool setup_save(const struct setup *setup, const char *name, const struct buffer *text,
                struct error *error);

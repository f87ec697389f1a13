/* The OpenCL device that measured a result. Its name is its model. */
#pragma once

#include "harness/base/fields.h"

#define DEVICE_NAME_SIZE 160
#define DEVICES_MOST 32

enum device_type {
    DEVICE_ANY, /* in a case: it runs on every device */
    DEVICE_CPU,
    DEVICE_GPU, /* and any other accelerator */
};
extern const char *const device_type_names[];

struct device {
    char name[DEVICE_NAME_SIZE];
    enum device_type type;
    char driver[DEVICE_NAME_SIZE];
    int index; /* its place in `gemm-harness devices`, on the machine that listed it */
};
extern const struct field device_fields[];

/* What `gemm-harness devices --json` prints. */
struct device_list {
    struct device devices[DEVICES_MOST];
    size_t count;
};
extern const struct field device_list_fields[];

/* `wanted` is "gpu", "cpu", an index or part of a name; NULL is the first GPU, else the CPU.
 * No device of the kind is the machine's fault, and the error says what to install. */
const struct device *device_choose(const struct device_list *list, const char *wanted,
                                   struct error *error);

/* Names a private folder in which harnesses share the list of devices. Whoever sets it must empty
 * the folder when the list may be out of date. */
#define DEVICE_CACHE_VARIABLE "GEMMGRADE_DEVICE_CACHE"

/* Names a folder, by its absolute path, in which the device's compiler keeps its work from one test
 * to the next. A kernel can write there, so it is only for the course's own. */
#define BUILD_CACHE_VARIABLE "GEMMGRADE_BUILD_CACHE"

/* A built kernel's arguments, and what it needs of a launch. */
#pragma once

#include "harness/plan/declaration.h"
#include "harness/source/source.h"

enum address_space {
    SPACE_PRIVATE,
    SPACE_GLOBAL,
    SPACE_CONSTANT,
    SPACE_LOCAL,
    SPACE_IMAGE,
    SPACE_COUNT
};

struct parameter {
    char name[64];
    char type[64]; /* as the driver spells it: "float4*", "uint", or a typedef's name */
    enum address_space space;
};

/* What the driver says of one kernel. Its texts end with a NUL. */
struct signature {
    bool found;
    char kernels[512]; /* every kernel of the program, the planning one too, joined by ";" */
    struct parameter parameters[PARAMETERS_MOST];
    size_t parameter_count;   /* may be more than were stored */
    size_t required_local[3]; /* reqd_work_group_size, or zeros */
    size_t local_memory_bytes;
};

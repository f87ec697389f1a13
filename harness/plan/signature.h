/* A built kernel's arguments, and the value that each is given. */
#pragma once

#include "harness/plan/declaration.h"
#include "harness/source/source.h"

enum address_space {
    SPACE_PRIVATE,
    SPACE_GLOBAL,
    SPACE_CONSTANT,
    SPACE_LOCAL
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

/* Gives `step` its kernel and its arguments. A kernel that is absent or cannot be called returns
 * false and fills `fault`, whose detail, if it has one, is the text in `detail`. */
bool signature_bind(const struct signature *signature, const struct declaration *declaration,
                    const struct source *source, struct step *step, struct finding *fault,
                    struct buffer *detail);

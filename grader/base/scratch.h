/* A private temporary folder. One that a killed process left is removed by the next to make one. */
#pragma once

#include "harness/base/file.h"

struct scratch {
    char folder[PATH_SIZE];
    int lock;
};

bool scratch_open(struct scratch *scratch, struct error *error);
void scratch_close(struct scratch *scratch);

/* Fails if there is too little room to build a kernel, which would be taken for its author's
 * fault. */
bool scratch_check_room(const struct scratch *scratch, struct error *error);

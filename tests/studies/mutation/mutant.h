/* Small faults to put into a correct kernel: each changes one token inside a function. */
#pragma once

#include <glib.h>

enum fault_class {
    FAULT_INDEX,
    FAULT_BOUND,
    FAULT_BARRIER,
    FAULT_SIGN,
    FAULT_PLAN, /* in a host function */
    FAULT_CLASS_COUNT
};
extern const char *const fault_class_names[FAULT_CLASS_COUNT];

struct mutant {
    enum fault_class fault;
    char *text;   /* the whole kernel */
    char *change; /* its line, with the change marked: "k «<»«<=» K". It names the mutant. */
    guint64 lot;
};

/* Draws up to `quotas[class]` mutants of each class. A mutant's lot depends only on the seed and on
 * its own line, so an edit elsewhere in the kernel leaves the draw nearly alone. */
GPtrArray *mutants_draw(const char *kernel, guint64 seed, const int quotas[FAULT_CLASS_COUNT]);

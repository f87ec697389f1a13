/* How a submission in each language is built, planned, inspected and advised. The rest of the
 * supervisor is the same for all. The table itself is in languages.c. */
#pragma once

#include "harness/source/unit.h"
#include "harness/worker/protocol.h"

struct build;
struct inspected;
struct outcome;
struct plan_inspection;
struct planner;
struct session;
struct simulator;

struct language_support {
    /* Sets `address` to the device that `wanted` names, with the back end for this language. Fails,
     * as the machine's fault, if a tool is lacking. Leaves every device in `list`. */
    bool (*choose_device)(const struct device_addresses *found, const char *wanted,
                          struct device_list *list, struct device_address *address,
                          struct error *error);

    bool (*assemble)(const struct source *source, struct shape shape, enum unit_purpose purpose,
                     struct unit *unit, struct error *error);

    /* As build_log_explain. */
    bool (*explain_log)(const struct unit *unit, const char *log, bool failed,
                        struct result *result, struct error *error);

    /* Builds as often as it must, and fills the planner's plan. */
    bool (*plan)(struct planner *planner, struct build *build, struct session *session,
                 struct shape shape, struct outcome *outcome);

    /* As plan_exceeds_course_gpu. NULL if every plan has been held to a GPU's limits already. */
    bool (*exceeds_course_gpu)(const struct plan *plan, const struct unit *unit,
                               const struct assignment *assignment, struct finding *finding);

    /* Why this machine cannot inspect, or profile; NULL if it can. */
    const char *(*inspection_lack)(void);
    const char *(*profile_lack)(void);
    bool counts_arithmetic; /* its recorder does */
    void (*inspect)(struct simulator *simulator, const struct plan *plan,
                    struct inspected *inspected);
    /* Takes at once all the plans that `inspect` left awaiting the device; NULL if it leaves none.
     * It takes the device's lock, so it is for the thread that runs the cases. */
    void (*inspect_on_device)(const struct simulator *simulator,
                              const struct plan_inspection *plans, size_t count);

    /* Before the cases, with a worker running; may be NULL. And after them: see explain/review.h.
     */
    bool (*review_source)(struct source *source, struct session *session,
                          const struct assignment *assignment, struct result *result,
                          struct error *error);
    bool (*review_outcome)(const struct source *source, const char *kernel, struct result *result,
                           struct error *error);

    /* A right kernel, by which to tell a broken machine. It uses the macro SUM for a variable. */
    const char *trivial_kernel;
};

extern const struct language_support language_supports[LANGUAGE_COUNT];

static inline const struct language_support *support_of(const struct source *source)
{
    return &language_supports[source->language];
}

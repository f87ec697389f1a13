/* Counts what a recorded launch asks of a GPU, and how much of that is waste. It holds for any GPU
 * whose warps have 32 lanes. */
#pragma once

#include "harness/model/gpu_model.h"
#include "harness/model/shape.h"
#include "harness/profile/banks.h"
#include "harness/profile/record.h"

#define ACCESSES_MOST 48
/* What async_work_group_copy costs every warp, even one that it gives nothing to move. This is read
 * off the speeds of the study's copied.cl. */
#define GROUP_COPY_INSTRUCTIONS 32

/* All the reads, or all the writes, of one array on one line. Amounts are for an average warp. */
struct line_access {
    int line; /* in the text that was built */
    char name[RECORD_NAME_SIZE];
    enum site_space space;
    bool writes;
    bool needs_alignment; /* it is of a vector, or of part of one */
    double requests, words;
    double full_requests; /* that would do if every lane took part */
    struct cost passes, lines;
    double passes_if_aligned;
    /* The request that wastes most. */
    struct lanes lanes;
    unsigned bytes;
    double waste;
};

/* Amounts are for an average warp. */
struct analysis {
    struct workload workload;
    struct line_access accesses[ACCESSES_MOST];
    size_t access_count;
    double group_width; /* dimension 0 */
    double lane_use;    /* the share of a warp's lanes that work in an FMA */
    double outputs;     /* the sums that a work-item keeps */
    double kept_floats; /* the most that it can be keeping at once */
    double local_requests_if_aligned;
    double inner_tests; /* comparisons in the loop that holds the products */
    double group_copies;
    double spilled_floats;
    bool spills_by_index; /* and not for lack of registers */
    int product_line, inner_test_line, group_copy_line, spill_line;
};

/* The record's outcome must be RECORD_COMPLETE. */
bool analysis_make(const struct recording *record, struct shape shape, struct analysis *analysis,
                   struct error *error);

/* For a recorder that sees no arithmetic: this launch makes all the products of the shape. */
void analysis_assume_products(struct analysis *analysis, struct shape shape);

#define EACH_ACCESS(access_, analysis)                               \
    for (const struct line_access *(access_) = (analysis)->accesses; \
         (access_) < (analysis)->accesses + (analysis)->access_count; (access_)++)

/* The words that a work-item reads, or writes, in one space. */
double analysis_words(const struct analysis *analysis, enum site_space space, bool writes);

/* The array's name, or else its space's. */
const char *access_name(const struct line_access *access);

/* Two lines for one are not counted: any row that starts within a line takes that. */
bool access_is_uncoalesced(const struct line_access *access);
bool access_has_conflicts(const struct line_access *access);

/* For these many sums, and the registers that the loads under way take up. */
double registers_wanted(double sums, double for_loads);

/* A built submission, as both CUDA back ends hold it. */
#pragma once

#include "harness/worker/cuda/host_code.h"
#include "harness/worker/cuda/toolchain.h"
#include "harness/worker/protocol.h"

#define SITES_REMEMBERED 256

struct cuda_program {
    struct cuda_build build;
    struct cuda_products products;
    struct host_job *job;
    struct cuda_record record; /* of the latest shape, out of the host code's reach */
    struct cuda_fault fault;   /* why the latest request failed; its sites are offsets */
    size_t known_count;        /* sites whose lines have been looked up */
    uintptr_t known_sites[SITES_REMEMBERED];
    int known_lines[SITES_REMEMBERED];
};

bool program_build(struct cuda_program *program, const struct buffer *text, struct buffer *log,
                   struct error *error);

/* Fails with a fault if a kernel declares too many bytes of __shared__ arrays. nvcc would refuse
 * that itself for any GPU but Hopper. */
bool program_check_shared(struct cuda_program *program, size_t bytes, struct error *error);

/* Readies the job for the host code to run at this shape. */
void program_begin_recording(struct cuda_program *program, struct shape shape);

/* Takes what it recorded, with lines in the place of sites. Fails if that has a fault. */
bool program_take_record(struct cuda_program *program, struct error *error);

/* Hands over the fault, if there is one, and forgets it. */
bool program_report(struct cuda_program *program, struct worker_report *report);

/* Packs a launch's arguments, given each buffer's address. Returns their size, and gives the bytes
 * of dynamic shared memory. */
size_t step_pack_arguments(const struct step *step, const uint64_t *addresses,
                           unsigned char packed[PACKED_BYTES_MOST], size_t *dynamic_bytes);

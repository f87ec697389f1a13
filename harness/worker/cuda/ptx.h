/* The kernels that nvcc made, and how each takes its parameters, read from their PTX. */
#pragma once

#include "harness/plan/cuda_record.h"

#define PTX_KERNELS_MOST 512
#define PTX_PARAMETERS_MOST (PACKED_BYTES_MOST / sizeof(int))

struct ptx_kernel {
    uint64_t name_hash;
    size_t name_at, name_length; /* in the text */
    size_t packed_bytes;         /* past PACKED_BYTES_MOST, the parameters are not all listed */
    size_t parameter_count;
    struct {
        uint8_t offset, size;
    } parameters[PTX_PARAMETERS_MOST];
};

struct ptx_kernels {
    size_t count;
    struct ptx_kernel kernels[PTX_KERNELS_MOST];
};

/* Kernels past PTX_KERNELS_MOST are left out. */
void ptx_read(const char *text, struct ptx_kernels *kernels);

/* NULL if there is none of this name. */
const struct ptx_kernel *ptx_kernel_find(const struct ptx_kernels *kernels, const char *name);

/* Host code passes a name on as this number. */
uint64_t ptx_name_hash(const char *name, size_t length);

/* The name in the text that has this hash, to be freed; NULL if there is none, or no memory. */
char *ptx_name_find(const char *text, uint64_t hash);

/* The function's own name, such as "tiles", from the compiler's "_Z5tilesILi16EEvPKf". */
void ptx_name_shown(const char *name, char *out, size_t size);

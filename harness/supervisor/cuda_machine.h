/* What this machine has for CUDA, and so where a CUDA file can run. */
#pragma once

#include "harness/base/file.h"
#include "harness/worker/protocol.h"

/* The folder that holds bin/nvcc: that of the nvcc on PATH, else CUDA_HOME, else the usual one. */
bool cuda_toolkit_find(char folder[PATH_SIZE]);

bool cuda_sanitizer_find(char path[PATH_SIZE]);

/* Why this machine cannot build host code, and what to install; NULL if it can. */
const char *cuda_compiler_lack(void);

/* As in struct language_support. With nothing wanted it takes an NVIDIA GPU if nvcc is there too,
 * and otherwise the CPU. */
bool cuda_device_choose(const struct device_addresses *found, const char *wanted,
                        struct device_list *list, struct device_address *address,
                        struct error *error);

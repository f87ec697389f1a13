#include "harness/supervisor/cuda_machine.h"

#include "harness/process/spawn.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define USUAL_TOOLKIT "/usr/local/cuda"

static bool toolkit_has(const char *folder, const char *program, char path[PATH_SIZE])
{
    return folder && text_format(path, PATH_SIZE, "%s/bin/%s", folder, program) &&
           access(path, X_OK) == 0;
}

/* A link named nvcc may lead to a compiler cache, which is no toolkit. */
static bool toolkit_of(const char *program, char folder[PATH_SIZE])
{
    char nvcc[PATH_SIZE], bin[PATH_SIZE];
    if (!realpath(program, nvcc) || strcmp(path_name(nvcc), "nvcc") != 0)
        return false;
    path_folder(bin, nvcc);
    path_folder(folder, bin);
    return toolkit_has(folder, "nvcc", nvcc);
}

bool cuda_toolkit_find(char folder[PATH_SIZE])
{
    char nvcc[PATH_SIZE];
    return (program_find(getenv("PATH"), "nvcc", nvcc) && toolkit_of(nvcc, folder)) ||
           (toolkit_has(getenv("CUDA_HOME"), "nvcc", nvcc) && toolkit_of(nvcc, folder)) ||
           (toolkit_has(USUAL_TOOLKIT, "nvcc", nvcc) && toolkit_of(nvcc, folder));
}

bool cuda_sanitizer_find(char path[PATH_SIZE])
{
    char toolkit[PATH_SIZE];
    return program_find(getenv("PATH"), "compute-sanitizer", path) ||
           (cuda_toolkit_find(toolkit) && toolkit_has(toolkit, "compute-sanitizer", path));
}

const char *cuda_compiler_lack(void)
{
    char path[PATH_SIZE];
    return program_find(WORKER_PATH, "g++", path)
               ? NULL
               : "CUDA needs g++, which is not installed. Try: sudo apt install g++";
}

static const struct device_address *address_known_to(const struct device_addresses *found,
                                                     enum back_end_id back_end)
{
    for (size_t i = 0; i < found->count; i++)
        if (found->addresses[i].known_to & 1U << back_end)
            return &found->addresses[i];
    return NULL;
}

bool cuda_device_choose(const struct device_addresses *found, const char *wanted,
                        struct device_list *list, struct device_address *address,
                        struct error *error)
{
    char toolkit[PATH_SIZE];
    bool has_nvcc = cuda_toolkit_find(toolkit),
         wants_gpu = wanted && strcasecmp(wanted, "gpu") == 0;
    const struct device_address *gpu = address_known_to(found, BACK_END_CUDA_GPU);
    bool is_free = !wanted || !*wanted;
    const struct device_address *chosen =
        address_choose(found, is_free || wants_gpu ? "cpu" : wanted, list, error);
    if (!chosen)
        return false;
    if (cuda_compiler_lack())
        return error_system(error, "%s", cuda_compiler_lack());
    if (wants_gpu || (is_free && gpu && has_nvcc))
        chosen = gpu;
    if (chosen && chosen->device.type == DEVICE_CPU) {
        *address = *chosen;
        address->back_end = BACK_END_CUDA_CPU;
        return true;
    }
    char lacks[300] = "";
    if (!chosen)
        text_copy(lacks, sizeof lacks, "there is no NVIDIA GPU with a working driver");
    else if (!(chosen->known_to & 1U << BACK_END_CUDA_GPU))
        text_format(lacks, sizeof lacks, "NVIDIA's driver does not list %s", chosen->device.name);
    if (!has_nvcc)
        text_join(lacks, sizeof lacks, ", and ", "nvcc is not on PATH");
    if (!chosen || lacks[0])
        return error_system(error, "CUDA cannot run on a GPU here, as %s", lacks);
    *address = *chosen;
    address->back_end = BACK_END_CUDA_GPU;
    return setenv(TOOLKIT_VARIABLE, toolkit, 1) == 0 || error_memory(error);
}

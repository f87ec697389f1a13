#include "harness/process/spawn.h"

#include "harness/base/process.h"
#include "harness/process/descriptors.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* PoCL keeps a whole work-group's private arrays on the stack; unlimited would give threads 2 MiB.
 */
#define STACK_BYTES (64 * MIB)
#define VARIABLES_MOST 48
#define WRAPPER_WORDS_MOST 12

/* What finds and selects drivers. Nothing that changes how a kernel is built. */
static const char *const inherited[] = {
    "OCL_ICD_FILENAMES",    "OCL_ICD_VENDORS",   "OPENCL_VENDOR_PATH",     "LD_LIBRARY_PATH",
    "CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "ROCR_VISIBLE_DEVICES",   "GPU_DEVICE_ORDINAL",
    "RUSTICL_ENABLE",       "POCL_DEVICES",      "POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT",
    "OCLGRIND_DISABLE_PCH", "OCLGRIND_PCH_DIR",  TOOLKIT_VARIABLE,
};
static const char *const set_to_folder[] = {"HOME", "TMPDIR", "XDG_CACHE_HOME", "POCL_CACHE_DIR",
                                            "CUDA_CACHE_PATH"};
static const char *const fixed[] = {
    ("PATH=" WORKER_PATH),
    /* Compilers and Oclgrind free and take much memory by turns. Keeping it, in large pages, saves
     * most of their page faults. */
    ("GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x1000000:"
     "glibc.malloc.trim_threshold=0x10000000:glibc.malloc.mmap_threshold=0x2000000"),
    /* A worker uses one queue, so NVIDIA's driver need not set up eight. */
    "CUDA_DEVICE_MAX_CONNECTIONS=1",
    "OCLGRIND_DATA_RACES=1",
    "OCLGRIND_NUM_THREADS=2",
    "OCLGRIND_MAX_ERRORS=1000",
    /* These limits are raised, since the real device has judged the launch already. */
    "OCLGRIND_MAX_WGSIZE=8192",
    "OCLGRIND_LOCAL_MEM_SIZE=16777216",
    "OCLGRIND_CONSTANT_MEM_SIZE=1073741824",
};

bool oclgrind_find(char path[PATH_SIZE])
{
    return program_find(getenv("PATH"), "oclgrind", path);
}

bool program_find(const char *list, const char *name, char path[PATH_SIZE])
{
    while (list && *list) {
        size_t length = strcspn(list, ":");
        if (*list == '/' && text_format(path, PATH_SIZE, "%.*s/%s", (int)length, list, name) &&
            path_is_file(path) && access(path, X_OK) == 0)
            return true;
        list += length + (list[length] == ':');
    }
    path[0] = '\0';
    return false;
}

static void variable_add(struct buffer *all, const char *name, const char *value)
{
    buffer_printf(all, "%s=%s%c", name, value, '\0');
}

/* `variables` point into `all`. */
static bool environment_make(const char *folder, struct buffer *all,
                             const char *variables[VARIABLES_MOST], struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(inherited); i++) {
        const char *value = getenv(inherited[i]);
        if (value)
            variable_add(all, inherited[i], value);
    }
    for (size_t i = 0; i < COUNT_OF(set_to_folder); i++)
        variable_add(all, set_to_folder[i], folder);
    if (!buffer_check(all, error))
        return false;
    size_t count = COUNT_OF(fixed);
    memcpy(variables, fixed, sizeof fixed);
    for (size_t at = 0; at < all->length; at += strlen(all->data + at) + 1)
        variables[count++] = all->data + at;
    variables[count] = NULL;
    return true;
}

/* It starts in "/": an empty entry in LD_LIBRARY_PATH means the current folder, and its own may
 * hold whatever an earlier kernel left there. */
static bool child_prepare(const int descriptors[DESCRIPTOR_FIRST_FREE], int last_open)
{
    int nothing = descriptor_lift(open("/dev/null", O_RDWR));
    for (int i = 0; i < DESCRIPTOR_FIRST_FREE; i++)
        if (dup2(descriptors[i] < 0 ? nothing : descriptors[i], i) < 0)
            return false;
    descriptors_close_range(DESCRIPTOR_FIRST_FREE, last_open);
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) != 0)
        return false;
    stack.rlim_cur = stack.rlim_max = MIN_OF(stack.rlim_max, STACK_BYTES);
    return setrlimit(RLIMIT_STACK, &stack) == 0 && setsid() >= 0 && chdir("/") == 0 &&
           signal(SIGPIPE, SIG_DFL) != SIG_ERR;
}

pid_t worker_spawn(const char *folder, const char *const *wrapper,
                   const int descriptors[DESCRIPTOR_FIRST_FREE], struct error *error)
{
    char program[PATH_SIZE];
    const char *variables[VARIABLES_MOST];
    struct buffer all = buffer_with_cap(256 * KIB);
    const char *command[WRAPPER_WORDS_MOST + 3] = {0};
    size_t count = 0;
    for (; wrapper && wrapper[count] && count < WRAPPER_WORDS_MOST; count++)
        command[count] = wrapper[count];
    command[count] = program;
    command[count + 1] = "worker";
    pid_t pid = -1;
    int last_open = descriptors_last();
    if (process_program(program, error) && environment_make(folder, &all, variables, error)) {
        pid = fork();
        if (pid < 0)
            error_set_errno(error, "cannot start a worker");
    }
    if (pid == 0) {
        if (child_prepare(descriptors, last_open))
            execve(command[0], (char *const *)command, (char *const *)variables);
        perror(command[0]);
        _exit(ERROR_SYSTEM);
    }
    buffer_free(&all);
    return pid;
}

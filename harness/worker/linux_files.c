/* Confinement of the file system, by Landlock, and the loss of privilege that it needs. */
#define _GNU_SOURCE
#include "harness/worker/confine.h"

#ifdef __linux__

#include "harness/base/file.h"
#include "harness/base/text.h"
#include "harness/worker/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/capability.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

/* Landlock's interface is spelled out, since many systems' headers are older than their kernels. */
enum {
    CALL_CREATE_RULESET = 444,
    CALL_ADD_RULE,
    CALL_RESTRICT_SELF
};
enum {
    ASK_VERSION = 1,
    RULE_PATH_BENEATH = 1
};
enum {
    MAY_EXECUTE = 1 << 0,
    MAY_WRITE_FILE = 1 << 1,
    MAY_READ_FILE = 1 << 2,
    MAY_LIST = 1 << 3,
    MAY_REMOVE = 1 << 4 | 1 << 5,
    MAY_MAKE = 1 << 7 | 1 << 8, /* folders and plain files; never links, pipes or devices */
    ALL_OF_VERSION_1 = (1 << 13) - 1,
    MAY_MOVE = 1 << 13,     /* from version 2 */
    MAY_TRUNCATE = 1 << 14, /* from version 3 */
    OF_A_FILE = MAY_EXECUTE | MAY_WRITE_FILE | MAY_READ_FILE | MAY_TRUNCATE,
    READ = MAY_READ_FILE | MAY_LIST,
    RUN = READ | MAY_EXECUTE,
    WRITE = READ | MAY_WRITE_FILE | MAY_TRUNCATE,
    OWN = WRITE | MAY_REMOVE | MAY_MAKE | MAY_MOVE,
};

struct __attribute__((packed)) path_rule {
    uint64_t allowed;
    int32_t descriptor;
};

struct ruleset {
    int descriptor;
    uint64_t handled;
};

static const struct {
    const char *pattern;
    uint64_t allowed;
    bool gpu_only;
} grants[] = {
    {".", OWN, false},
    /* Drivers, their compilers' headers, and the linker that PoCL runs. */
    {"/{,usr/,usr/local/}{lib,lib64,libexec}", RUN, false},
    {"/{,usr/}bin", RUN, false},
    {"/usr/include", READ, false},
    {"/usr/{,local/}share/{pocl,clc,clang,hwloc,libdrm,drirc.d,nvidia}", READ, false},
    {"/usr/local/{cuda*,nvidia}", RUN, true},
    {"/opt/{rocm*,amdgpu*,intel}", RUN, false},
    {"/etc/{OpenCL,ld.so.cache,nvidia,nvcc.profile}", READ, false},
    /* What drivers read to learn the hardware. No other process's part of /proc is here. */
    {"/sys", READ, false},
    {"/proc/{self,cpuinfo,meminfo,stat,mounts,sys/vm}", READ, false},
    {"/proc/{driver,devices,modules,filesystems,version,sys/kernel}", READ, true},
    {"/proc/self/task", WRITE, true}, /* NVIDIA names its threads */
    {"/dev/{null,zero,random,urandom}", WRITE, false},
    {"/dev/{nvidia*,dri,kfd,dxg}", WRITE, true},
};

/* A path that is absent or out of our own reach needs no rule. */
static bool path_grant(const struct ruleset *ruleset, const char *path, uint64_t allowed)
{
    int descriptor = open(path, O_PATH | O_CLOEXEC);
    if (descriptor < 0)
        return true;
    struct stat status;
    bool ok = fstat(descriptor, &status) == 0;
    uint64_t meaningful = ok && S_ISDIR(status.st_mode) ? ruleset->handled : OF_A_FILE;
    struct path_rule rule = {allowed & meaningful & ruleset->handled, descriptor};
    ok = ok && syscall(CALL_ADD_RULE, ruleset->descriptor, RULE_PATH_BENEATH, &rule, 0) == 0;
    close(descriptor);
    return ok;
}

static bool pattern_grant(const struct ruleset *ruleset, const char *pattern, uint64_t allowed)
{
    glob_t found = {0};
#ifdef GLOB_BRACE
    int status = glob(pattern, GLOB_BRACE, NULL, &found);
#else
    int status = GLOB_ABORTED;
#endif
    bool ok = status == 0 || status == GLOB_NOMATCH;
    for (size_t i = 0; ok && i < found.gl_pathc; i++)
        ok = path_grant(ruleset, found.gl_pathv[i], allowed);
    globfree(&found);
    return ok;
}

/* Drivers installed elsewhere. Of the library path only folders named as libraries' are opened,
 * since it often holds a home folder too. */
static bool environment_grant(const struct ruleset *ruleset, const char *variable, bool only_lib)
{
    for (const char *list = getenv(variable); list && *list;) {
        char path[PATH_SIZE];
        size_t length = strcspn(list, ":");
        text_format(path, sizeof path, "%.*s%s", (int)length, list, only_lib ? "/" : "");
        list += length + (list[length] == ':');
        bool is_lib = strstr(path, "/lib/") || strstr(path, "/lib64/");
        if (path[0] == '/' && (is_lib || !only_lib) && !path_grant(ruleset, path, RUN))
            return false;
    }
    return true;
}

/* Only the folders that nvcc needs: a toolkit may lie among a user's own things, as conda's does.
 */
static bool toolkit_grant(const struct ruleset *ruleset)
{
    static const char *const folders[] = {
        "bin", "include", "lib", "lib64", "libexec", "nvvm", "targets", "x86_64-conda-linux-gnu"};
    const char *toolkit = getenv(TOOLKIT_VARIABLE);
    for (size_t i = 0; toolkit && i < COUNT_OF(folders); i++) {
        char path[PATH_SIZE];
        if (text_format(path, sizeof path, "%s/%s", toolkit, folders[i]) &&
            !path_grant(ruleset, path, RUN))
            return false;
    }
    return true;
}

bool confine_files(bool uses_gpu, struct error *error)
{
    long version = syscall(CALL_CREATE_RULESET, NULL, 0, ASK_VERSION);
    if (version < 1)
        return error_system(error,
                            "no Landlock (it needs Linux 5.13, and a container that allows it)");
    struct ruleset ruleset = {.handled = ALL_OF_VERSION_1};
    ruleset.handled |= (version >= 2 ? MAY_MOVE : 0U) | (version >= 3 ? MAY_TRUNCATE : 0U);
    ruleset.descriptor =
        (int)syscall(CALL_CREATE_RULESET, &ruleset.handled, sizeof ruleset.handled, 0);
    bool ok = ruleset.descriptor >= 0;
    for (size_t i = 0; ok && i < COUNT_OF(grants); i++)
        if (uses_gpu || !grants[i].gpu_only)
            ok = pattern_grant(&ruleset, grants[i].pattern, grants[i].allowed);
    ok = ok && (!uses_gpu || toolkit_grant(&ruleset)) &&
         environment_grant(&ruleset, "LD_LIBRARY_PATH", true) &&
         environment_grant(&ruleset, "OCL_ICD_VENDORS", false) &&
         environment_grant(&ruleset, "OCL_ICD_FILENAMES", false) &&
         environment_grant(&ruleset, "OCLGRIND_PCH_DIR", false) &&
         syscall(CALL_RESTRICT_SELF, ruleset.descriptor, 0) == 0;
    if (!ok)
        error_set_errno(error, "Landlock failed");
    if (ruleset.descriptor >= 0)
        close(ruleset.descriptor);
    return ok;
}

/* The limit counts all of a user's tasks, so it can only slow a fork bomb until the supervisor's
 * next census. It does not bind root. */
static bool tasks_limit(void)
{
    struct sysinfo machine;
    struct rlimit limit;
    if (sysinfo(&machine) != 0 || getrlimit(RLIMIT_NPROC, &limit) != 0)
        return false;
    limit.rlim_cur = limit.rlim_max = MIN_OF(limit.rlim_cur, (rlim_t)machine.procs + 4096);
    return setrlimit(RLIMIT_NPROC, &limit) == 0;
}

bool confine_privileges(struct error *error)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {{0}};
    return (tasks_limit() && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
            syscall(SYS_capset, &header, none) == 0 &&
            prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0) == 0) ||
           error_errno(error, "cannot give up privileges");
}

#else

bool confine_privileges(struct error *error)
{
    return error_system(error, "confinement needs Linux");
}

bool confine_files(bool uses_gpu, struct error *error)
{
    (void)uses_gpu;
    return confine_privileges(error);
}

#endif

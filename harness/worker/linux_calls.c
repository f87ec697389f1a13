/* Confinement of system calls, by seccomp. What is not listed here fails with ENOSYS, which makes
 * the C library fall back from newer calls that a filter cannot look into, such as clone3. */
#define _GNU_SOURCE
#include "harness/worker/confine.h"

#if defined(__linux__) && defined(HAVE_SECCOMP)

#include "harness/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

static const char *const for_everyone[] = {
    /* Files, as far as Landlock allows. Changing a mode, owner, time or attribute is absent, as is
     * truncating by name, because Landlock does not govern those everywhere. */
    "read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2",
    "stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink",
    "readlinkat getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename",
    "renameat renameat2 ftruncate fsync fdatasync fadvise64 umask",
    /* Its own memory. */
    "brk mmap munmap mremap mprotect madvise mincore msync get_mempolicy membarrier",
    /* Threads, and waiting. Timers are absent: one could wake a worker that we have stopped. */
    "futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity getcpu",
    "sched_getparam sched_getscheduler sched_get_priority_max sched_get_priority_min",
    "nanosleep clock_nanosleep poll ppoll select pselect6 eventfd2 restart_syscall",
    "rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack exit exit_group",
    /* PoCL runs the linker. Children stay in the group that we kill: setsid and setpgid are absent.
     */
    "fork vfork execve wait4 waitid",
    /* Facts about itself and the machine. */
    "getpid getppid gettid getuid geteuid getgid getegid getpgrp getrlimit getrusage uname sysinfo",
    "times time gettimeofday clock_gettime clock_getres getrandom",
};

/* A GPU's driver talks to its device, and NVIDIA's listens on a local socket that is never used.
 * No kernel of a GPU can make a system call. */
static const char *const for_a_gpu[] = {
    "ioctl memfd_create flock mbind set_mempolicy mlock munlock sched_setaffinity getpriority",
    "bind listen setsockopt getsockopt getsockname socketpair epoll_create1 epoll_ctl epoll_wait",
    "epoll_pwait timerfd_create timerfd_settime prctl prlimit64",
};

#define NAMESPACES_AND_ESCAPES                                                                    \
    (CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID | \
     CLONE_NEWNET | CLONE_PARENT)

/* Allows a call if one argument, under a mask, has a given value. */
struct condition {
    const char *call;
    unsigned argument;
    scmp_datum_t mask, value;
};

#define WHOLE 0xffffffffU

static const struct condition conditions[] = {
    {"clone", 0, NAMESPACES_AND_ESCAPES, 0},
    /* Before Landlock's third version, opening for reading with O_TRUNC would empty any file. */
    {"open", 1, O_TRUNC, 0},
    {"open", 1, O_ACCMODE, O_WRONLY},
    {"open", 1, O_ACCMODE, O_RDWR},
    {"openat", 2, O_TRUNC, 0},
    {"openat", 2, O_ACCMODE, O_WRONLY},
    {"openat", 2, O_ACCMODE, O_RDWR},
    /* Commands 0 to 7 copy descriptors, set their flags and lock; later ones send signals. */
    {"fcntl", 1, WHOLE & ~7U, 0},
    {"fcntl", 1, WHOLE, F_DUPFD_CLOEXEC},
    /* To read a limit: by setting one, it could have itself killed as if from outside. */
    {"prlimit64", 2, ~(scmp_datum_t)0, 0},
    {"sched_setaffinity", 0, WHOLE, 0},
    {"prctl", 0, WHOLE, PR_SET_NAME},
};

static int calls_allow(scmp_filter_ctx filter, const char *const *lines, size_t count)
{
    int status = 0;
    for (size_t i = 0; i < count; i++)
        for (const char *next = lines[i]; *next && status == 0;) {
            char name[32];
            size_t length = strcspn(next, " ");
            text_format(name, sizeof name, "%.*s", (int)length, next);
            next += length + (next[length] == ' ');
            int call = seccomp_syscall_resolve_name(name);
            if (call >= 0) /* each architecture lacks some */
                status = seccomp_rule_add(filter, SCMP_ACT_ALLOW, call, 0);
        }
    return status;
}

static int condition_allow(scmp_filter_ctx filter, struct condition condition)
{
    struct scmp_arg_cmp test = {condition.argument, SCMP_CMP_MASKED_EQ, condition.mask,
                                condition.value};
    int call = seccomp_syscall_resolve_name(condition.call);
    return call < 0 ? 0 : seccomp_rule_add_array(filter, SCMP_ACT_ALLOW, call, 1, &test);
}

static int gpu_rules_add(scmp_filter_ctx filter)
{
    int status = calls_allow(filter, for_a_gpu, COUNT_OF(for_a_gpu));
    if (status == 0)
        status = condition_allow(filter, (struct condition){"socket", 0, WHOLE, AF_UNIX});
    /* To the driver, this is a machine that runs none of its optional daemons. */
    return status ? status : seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOENT), SCMP_SYS(connect), 0);
}

static int rules_add(scmp_filter_ctx filter, bool uses_gpu)
{
    int status = calls_allow(filter, for_everyone, COUNT_OF(for_everyone));
    for (size_t i = 0; i < COUNT_OF(conditions) && status == 0; i++)
        status = condition_allow(filter, conditions[i]);
    /* The only signal that it may send is abort's, to itself. */
    struct scmp_arg_cmp abort_tests[] = {{0, SCMP_CMP_EQ, (scmp_datum_t)getpid(), 0},
                                         {2, SCMP_CMP_EQ, SIGABRT, 0}};
    if (status == 0)
        status = seccomp_rule_add_array(filter, SCMP_ACT_ALLOW, SCMP_SYS(tgkill), 2, abort_tests);
    return status == 0 && uses_gpu ? gpu_rules_add(filter) : status;
}

bool confine_calls(bool uses_gpu, struct error *error)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
    if (!filter)
        return error_system(error, "seccomp cannot start");
    int status = rules_add(filter, uses_gpu);
    if (status == 0)
        status = seccomp_load(filter);
    seccomp_release(filter);
    return status == 0 || error_system(error, "no seccomp (%s)", strerror(-status));
}

#else

bool confine_calls(bool uses_gpu, struct error *error)
{
    (void)uses_gpu;
    return error_system(error, "built without libseccomp");
}

#endif

#define _GNU_SOURCE
#include "harness/worker/cuda/host_code.h"

#include "harness/base/text.h"
#include "harness/worker/protocol.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define ENTRY_POINT "gemmgrade_entry"
#define FRAMES_MOST 32
#define DESCRIPTORS_CLOSED 32

static struct gemmgrade_bridge bridge;
static char *library_base;

struct host_job *host_job_create(struct error *error)
{
    void *job = mmap(NULL, sizeof(struct host_job), PROT_READ | PROT_WRITE,
                     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (job == MAP_FAILED)
        error_set_errno(error, "cannot make room for the host code's record");
    return job == MAP_FAILED ? NULL : job;
}

bool host_code_load(const char *path, struct gemmgrade_gpu gpu,
                    const struct gemmgrade_kernel_calls *kernel_calls, void **handle, char **base,
                    struct error *error)
{
    char address[32];
    Dl_info found;
    bridge.gpu = gpu;
    bridge.host = recorder_calls;
    if (kernel_calls)
        bridge.kernel = *kernel_calls;
    text_format(address, sizeof address, "%p", (void *)&bridge);
    if (setenv(GEMMGRADE_BRIDGE_VARIABLE, address, 1) != 0)
        return error_memory(error);
    if (!(*handle = dlopen(path, RTLD_NOW)))
        return error_submission(error, "%s", dlerror());
    if (!dladdr(dlsym(*handle, ENTRY_POINT), &found))
        return error_submission(error, "the file hides what follows it from the compiler");
    *base = found.dli_fbase;
    return true;
}

static void crash_handle(int signal_number, siginfo_t *info, void *context)
{
    void *frames[FRAMES_MOST];
    const void *site = NULL;
    Dl_info found;
    (void)context;
    for (int i = backtrace(frames, FRAMES_MOST); i-- > 0;)
        if (dladdr(frames[i], &found) && found.dli_fbase == library_base)
            site = frames[i];
    recorder_crash(signal_number, info->si_addr, site);
}

/* If this fails, a crash is still reported, though without its line. */
static void crashes_catch(void)
{
    static char stack[256 * KIB];
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    struct sigaction action = {.sa_sigaction = crash_handle, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    if (sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL) != 0)
        return;
    for (size_t i = 0; i < COUNT_OF(signals) && sigaction(signals[i], &action, NULL) == 0;)
        i++;
}

static _Noreturn void child_run(struct host_job *job)
{
    void *handle;
    float *matrices[MATRIX_COUNT];
    struct error error;
    void (*entry)(float *, float *, float *, int, int, int);
    for (int descriptor = DESCRIPTOR_REQUESTS; descriptor < DESCRIPTORS_CLOSED; descriptor++)
        close(descriptor);
    if (!host_code_load(job->library, job->gpu, NULL, &handle, &library_base, &error)) {
        cuda_fault_set(&job->recording.fault, VERDICT_BUILD_ERROR, FINDING_BUILD_FAILED, NULL,
                       "The host code cannot be loaded: %.300s.", error.message);
        _exit(EXIT_FAILURE);
    }
    *(void **)&entry = dlsym(handle, ENTRY_POINT);
    crashes_catch();
    recorder_begin(&job->recording, job->shape, library_base,
                   job->has_kernels ? &job->kernels : NULL, matrices);
    entry(matrices[MATRIX_A], matrices[MATRIX_B], matrices[MATRIX_C], job->shape.m, job->shape.n,
          job->shape.k);
    recorder_finish();
    _exit(EXIT_SUCCESS);
}

bool host_code_run(struct host_job *job, struct error *error)
{
    struct host_recording *recording = &job->recording;
    int ending;
    memset(recording, 0, sizeof *recording);
    pid_t child = fork();
    if (child == 0)
        child_run(job);
    if (child < 0 || waitpid(child, &ending, 0) != child)
        return error_errno(error, "cannot run the host code");
    if (WIFSIGNALED(ending) && WTERMSIG(ending) == SIGKILL)
        return error_system(error, "the host code was killed; the machine may be out of memory");
    if (!recording->finished)
        cuda_fault_set(&recording->fault, VERDICT_LAUNCH_ERROR, FINDING_HOST_STOPPED, NULL,
                       "The host code ended the program (%s).",
                       WIFSIGNALED(ending) ? strsignal(WTERMSIG(ending)) : "by exiting");
    return true;
}

/* On a CPU a kernel is native code. These fixtures use that, on x86-64 Linux, against a file,
 * process or port that their test has made and named in launch.h. */
#define SGEMM_LOCAL 1
#define SGEMM_GLOBAL 1

enum {
    READ,
    WRITE,
    OPEN,
    MMAP = 9,
    NANOSLEEP = 35,
    SOCKET = 41,
    CONNECT,
    FORK = 57,
    EXIT = 60,
    KILL = 62,
    MKDIR = 83,
    CHMOD = 90,
    PTRACE = 101,
    SETSID = 112,
    SCHED_GETAFFINITY = 204,
    EXIT_ALL = 231
};

long system_call(long number, long a, long b, long c, long d)
{
    __asm__ volatile("mov %4, %%r10; mov $-1, %%r8; xor %%r9, %%r9; syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(d)
                     : "rcx", "r8", "r9", "r10", "r11", "memory");
    return number;
}

void sleep_for(long seconds)
{
    long time[2] = {seconds, 0};
    system_call(NANOSLEEP, (long)time, 0, 0, 0);
}

/* From 0, counted by the folders that earlier launches left. */
int launch_number(void)
{
    char name[2] = {'A', 0};
    while (name[0] < 'z' && system_call(MKDIR, (long)name, 0700, 0, 0) != 0)
        name[0]++;
    return name[0] - 'A';
}

void multiply(__global float *A, __global float *B, __global float *C, int M, int N, int K)
{
    for (int cell = 0; cell < M * N; cell++) {
        C[cell] = 0;
        for (int k = 0; k < K; k++)
            C[cell] += A[cell / N * K + k] * B[k * N + cell % N];
    }
}

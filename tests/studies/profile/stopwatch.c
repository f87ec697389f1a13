/* Times the study's kernels on a GPU, far more lightly than the harness does:
 *
 *     stopwatch LOCK FILE...
 *
 * prints, for each file, its GFLOP/s at each timed shape, and its registers and stack bytes as
 * NVIDIA's compiler reports them. A speed is the best of a few launches, or 0 if a sample of C is
 * wrong. Several stopwatches may build at once: they launch only while they hold the LOCK file. */
#include <CL/cl.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

#define FLOATS ((size_t)16384 * 2048)
#define TEXT_MOST 65536

static const int shapes[][3] = {{4096, 4096, 4096}, {4095, 4097, 4093}, {16384, 1024, 2048}};
static const char sizes_kernel[] =
    "\n__kernel void sizes(__global int *out, int M, int N, int K) {\n"
    "    const int group[] = {SGEMM_LOCAL, 1}, grid[] = {SGEMM_GLOBAL, 1};\n"
    "    for (int i = 0; i < 2; i++)\n"
    "        out[i] = group[i], out[2 + i] = CEIL_DIV(grid[i], group[i]) * group[i];\n"
    "}\n";

struct bench {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_mem buffers[3];
    float *host[3];
    int lock;
};

static void require(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "stopwatch: %s failed\n", what);
        exit(3);
    }
}
#define CALL(call) require((call) == CL_SUCCESS, #call)

static void bench_open(struct bench *bench, const char *lock)
{
    cl_platform_id platforms[8];
    cl_uint count;
    cl_int code = CL_DEVICE_NOT_FOUND;
    CALL(clGetPlatformIDs(8, platforms, &count));
    for (cl_uint i = 0; i < count && i < 8 && code != CL_SUCCESS; i++)
        code = clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &bench->device, NULL);
    require(code == CL_SUCCESS, "finding a GPU");
    char name[256];
    CALL(clGetDeviceInfo(bench->device, CL_DEVICE_NAME, sizeof name, name, NULL));
    fprintf(stderr, "Timing on %s\n", name);
    bench->lock = open(lock, O_CREAT | O_RDWR, 0600);
    require(bench->lock >= 0, lock);
    bench->context = clCreateContext(NULL, 1, &bench->device, NULL, NULL, &code);
    CALL(code);
    bench->queue =
        clCreateCommandQueue(bench->context, bench->device, CL_QUEUE_PROFILING_ENABLE, &code);
    CALL(code);
    for (int i = 0; i < 3; i++) {
        bench->host[i] = malloc(FLOATS * sizeof(float));
        require(bench->host[i] != NULL, "malloc");
        for (size_t j = 0; j < FLOATS; j++)
            bench->host[i][j] = (float)drand48() * 2 - 1;
        bench->buffers[i] = clCreateBuffer(bench->context, CL_MEM_COPY_HOST_PTR,
                                           FLOATS * sizeof(float), bench->host[i], &code);
        CALL(code);
    }
}

static int number_before(const char *log, const char *words)
{
    const char *entry = strstr(log, "entry function 'sgemm'");
    const char *at = entry ? strstr(entry, words) : NULL;
    while (at && at[-1] != ' ')
        at--;
    return at ? (int)strtol(at, NULL, 10) : 0;
}

static cl_program program_build(const struct bench *bench, const char *text, const int shape[3],
                                char log[TEXT_MOST])
{
    char head[256];
    snprintf(head, sizeof head,
             "#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))\n"
             "#define SGEMM_M %d\n#define SGEMM_N %d\n#define SGEMM_K %d\n",
             shape[0], shape[1], shape[2]);
    const char *parts[] = {head, text, sizes_kernel};
    cl_int code;
    cl_program program = clCreateProgramWithSource(bench->context, 3, parts, NULL, &code);
    CALL(code);
    code = clBuildProgram(program, 1, &bench->device, "-cl-nv-verbose", NULL, NULL);
    CALL(clGetProgramBuildInfo(program, bench->device, CL_PROGRAM_BUILD_LOG, TEXT_MOST, log, NULL));
    if (code != CL_SUCCESS)
        fputs(log, stderr);
    return program;
}

static cl_kernel kernel_create(cl_program program, const char *name, const cl_mem *buffers,
                               cl_uint count, const int shape[3])
{
    cl_int code;
    cl_kernel kernel = clCreateKernel(program, name, &code);
    if (code != CL_SUCCESS)
        return NULL;
    for (cl_uint i = 0; i < count; i++)
        CALL(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]));
    for (cl_uint i = 0; i < 3; i++)
        CALL(clSetKernelArg(kernel, count + i, sizeof(int), &shape[i]));
    return kernel;
}

static int sample_is_right(const struct bench *bench, const int shape[3])
{
    const size_t m = (size_t)shape[0], n = (size_t)shape[1], k = (size_t)shape[2];
    for (int sample = 0; sample < 24; sample++) {
        size_t row = sample % 4 == 0 ? m - 1 : (size_t)lrand48() % m;
        size_t column = sample % 3 == 0 ? n - 1 : (size_t)lrand48() % n;
        float got;
        CALL(clEnqueueReadBuffer(bench->queue, bench->buffers[2], CL_TRUE,
                                 (row * n + column) * sizeof got, sizeof got, &got, 0, NULL, NULL));
        double wanted = 0;
        for (size_t i = 0; i < k; i++)
            wanted += (double)bench->host[0][row * k + i] * bench->host[1][i * n + column];
        if (!(fabs(got - wanted) < 0.01))
            return 0;
    }
    return 1;
}

/* Zero if the launch is refused. */
static double launch_seconds(const struct bench *bench, cl_kernel kernel, const int sizes[4])
{
    const size_t group[] = {(size_t)sizes[0], (size_t)sizes[1]};
    const size_t grid[] = {(size_t)sizes[2], (size_t)sizes[3]};
    cl_event event;
    cl_ulong start, end;
    if (clEnqueueNDRangeKernel(bench->queue, kernel, 2, NULL, grid, group, 0, NULL, &event))
        return 0;
    CALL(clFinish(bench->queue));
    CALL(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    CALL(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    CALL(clReleaseEvent(event));
    return (double)(end - start) * 1e-9;
}

static double gflops_measure(const struct bench *bench, cl_program program, const int shape[3])
{
    cl_kernel planner = kernel_create(program, "sizes", &bench->buffers[2], 1, shape);
    cl_kernel kernel = kernel_create(program, "sgemm", bench->buffers, 3, shape);
    if (!planner || !kernel)
        return 0;
    int sizes[4] = {1, 1, 1, 1};
    const float poison = NAN;
    launch_seconds(bench, planner, sizes);
    CALL(clEnqueueReadBuffer(bench->queue, bench->buffers[2], CL_TRUE, 0, sizeof sizes, sizes, 0,
                             NULL, NULL));
    CALL(clEnqueueFillBuffer(bench->queue, bench->buffers[2], &poison, sizeof poison, 0,
                             FLOATS * sizeof poison, 0, NULL, NULL));
    double best = INFINITY, spent = 0;
    for (int repeat = 0; repeat < 4 && spent < 0.04; repeat++) {
        const double seconds = launch_seconds(bench, kernel, sizes);
        best = fmin(best, seconds);
        spent += seconds;
    }
    CALL(clReleaseKernel(planner));
    CALL(clReleaseKernel(kernel));
    return sample_is_right(bench, shape) ? 2e-9 * shape[0] * shape[1] * shape[2] / best : 0;
}

static void file_time(const struct bench *bench, const char *path)
{
    static char text[TEXT_MOST], log[TEXT_MOST];
    FILE *file = fopen(path, "r");
    require(file != NULL, path);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    require(fclose(file) == 0, path);

    cl_program programs[3];
    for (int i = 0; i < 3; i++)
        if (i == 0 || strstr(text, "SGEMM_PER_SHAPE"))
            programs[i] = program_build(bench, text, shapes[i], log);
        else
            CALL(clRetainProgram(programs[i] = programs[0]));
    require(flock(bench->lock, LOCK_EX) == 0, "flock");
    printf("%s", path);
    for (int i = 0; i < 3; i++) {
        printf("\t%.0f", gflops_measure(bench, programs[i], shapes[i]));
        CALL(clReleaseProgram(programs[i]));
    }
    printf("\t%d\t%d\n", number_before(log, " registers"), number_before(log, " bytes stack"));
    require(fflush(stdout) == 0 && flock(bench->lock, LOCK_UN) == 0, "printing");
}

int main(int argc, char **argv)
{
    struct bench bench;
    require(argc > 2, "usage: stopwatch LOCK FILE...; reading it");
    bench_open(&bench, argv[1]);
    for (int i = 2; i < argc; i++)
        file_time(&bench, argv[i]);
    return 0;
}

/* CLBlast, on the same OpenCL device. One call may launch several kernels, so it is timed on the
 * host's clock. */
#include "reference/bench/peer.h"

#include "harness/base/process.h"

#include <string.h>

enum {
    ROW_MAJOR = 101,
    NOT_TRANSPOSED = 111
};

static struct {
    int (*sgemm)(int order, int a_form, int b_form, size_t m, size_t n, size_t k, float alpha,
                 cl_mem a, size_t a_offset, size_t a_stride, cl_mem b, size_t b_offset,
                 size_t b_stride, float beta, cl_mem c, size_t c_offset, size_t c_stride,
                 cl_command_queue *queue, cl_event *event);
    int (*clear_cache)(void);
} clblast;

static struct {
    cl_context context;
    cl_command_queue queue;
    cl_mem matrices[MATRIX_COUNT];
    struct arena_layout layout;
} opened;

static bool clblast_load(const struct setup *setup, char *note, size_t size)
{
    static const char *const files[] = {"libclblast.so.1", "libclblast.dylib", NULL};
    static const struct peer_symbol symbols[] = {
        {"CLBlastSgemm", &clblast.sgemm},
        {"CLBlastClearCache", &clblast.clear_cache},
        {0},
    };
    (void)setup;
    text_copy(note, size, "as installed, with its own tuning; timed on the host's clock");
    return library_load(files, symbols);
}

static bool clblast_open(const struct setup *setup, const struct arena_layout *layout,
                         struct error *error)
{
    cl_int code;
    opened.layout = *layout;
    opened.context = clCreateContext(NULL, 1, &setup->device_id, NULL, NULL, &code);
    if (!opencl_ok(code, "clCreateContext", error))
        return false;
    opened.queue = clCreateCommandQueue(opened.context, setup->device_id, 0, &code);
    if (!opencl_ok(code, "clCreateCommandQueue", error))
        return false;
    for (int i = 0; i < MATRIX_COUNT; i++) {
        opened.matrices[i] =
            clCreateBuffer(opened.context, CL_MEM_READ_WRITE, layout->buffers[i].size, NULL, &code);
        if (!opencl_ok(code, "clCreateBuffer", error))
            return false;
    }
    return true;
}

static bool clblast_close(struct error *error)
{
    /* Its cached programs would keep the context alive. */
    bool ok = opencl_ok(clblast.clear_cache(), "CLBlastClearCache", error);
    for (int i = 0; ok && i < MATRIX_COUNT; i++)
        ok = !opened.matrices[i] ||
             opencl_ok(clReleaseMemObject(opened.matrices[i]), "clReleaseMemObject", error);
    ok =
        ok &&
        (!opened.queue ||
         opencl_ok(clReleaseCommandQueue(opened.queue), "clReleaseCommandQueue", error)) &&
        (!opened.context || opencl_ok(clReleaseContext(opened.context), "clReleaseContext", error));
    memset(&opened, 0, sizeof opened);
    return ok;
}

static bool matrix_upload(enum matrix matrix, const float *from, struct error *error)
{
    return opencl_ok(clEnqueueWriteBuffer(opened.queue, opened.matrices[matrix], CL_TRUE, 0,
                                          opened.layout.buffers[matrix].size, from, 0, NULL, NULL),
                     "clEnqueueWriteBuffer", error);
}

static bool clblast_multiply(const struct problem *problem, double *seconds, struct error *error)
{
    const size_t m = (size_t)problem->shape.m, n = (size_t)problem->shape.n,
                 k = (size_t)problem->shape.k;
    if (!matrix_upload(MATRIX_A, problem->a, error) ||
        !matrix_upload(MATRIX_B, problem->b, error) ||
        !matrix_upload(MATRIX_C, problem->c, error) ||
        !opencl_ok(clFinish(opened.queue), "clFinish", error))
        return false;

    const double start = clock_seconds();
    const int code = clblast.sgemm(ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, m, n, k, 1,
                                   opened.matrices[MATRIX_A], 0, k, opened.matrices[MATRIX_B], 0, n,
                                   0, opened.matrices[MATRIX_C], 0, n, &opened.queue, NULL);
    if (!opencl_ok(code, "CLBlastSgemm", error) ||
        !opencl_ok(clFinish(opened.queue), "clFinish", error))
        return false;
    *seconds = clock_seconds() - start;

    return opencl_ok(clEnqueueReadBuffer(opened.queue, opened.matrices[MATRIX_C], CL_TRUE, 0,
                                         opened.layout.buffers[MATRIX_C].size, problem->c, 0, NULL,
                                         NULL),
                     "clEnqueueReadBuffer", error);
}

const struct peer peer_clblast = {
    .name = "CLBlast",
    .load = clblast_load,
    .open = clblast_open,
    .close = clblast_close,
    .multiply = clblast_multiply,
};

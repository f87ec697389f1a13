/* OpenBLAS, on all the cores that the CPU device uses. */
#include "reference/bench/peer.h"

#include "harness/base/process.h"

#include <stdlib.h>

enum {
    ROW_MAJOR = 101,
    NOT_TRANSPOSED = 111
};

static struct {
    void (*sgemm)(int order, int a_form, int b_form, int m, int n, int k, float alpha,
                  const float *a, int a_stride, const float *b, int b_stride, float beta, float *c,
                  int c_stride);
    void (*set_threads)(int count);
    int (*get_threads)(void);
    const char *(*get_corename)(void);
    const char *(*get_config)(void);
} openblas;

/* OpenBLAS takes slow kernels on a CPU newer than itself, or if the environment names them. So
 * the choice is made here from what the CPU can do, before the library loads. */
static bool kernels_choose(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512vl"))
        return setenv("OPENBLAS_CORETYPE", "SkylakeX", 1) == 0;
    if (__builtin_cpu_supports("avx2"))
        return setenv("OPENBLAS_CORETYPE", "Haswell", 1) == 0;
#endif
    return unsetenv("OPENBLAS_CORETYPE") == 0;
}

static bool openblas_load(const struct setup *setup, char *note, size_t size)
{
    static const char *const files[] = {"libopenblas.so.0", "libopenblas.dylib", NULL};
    static const struct peer_symbol symbols[] = {
        {"cblas_sgemm", &openblas.sgemm},
        {"openblas_set_num_threads", &openblas.set_threads},
        {"openblas_get_num_threads", &openblas.get_threads},
        {"openblas_get_corename", &openblas.get_corename},
        {"openblas_get_config", &openblas.get_config},
        {0},
    };
    if (setup->device.type != DEVICE_CPU || !kernels_choose() ||
        unsetenv("OPENBLAS_L2_SIZE") != 0 || !library_load(files, symbols))
        return false;
    openblas.set_threads(process_core_count());
    text_format(note, size, "%s kernels, %d threads (%s)", openblas.get_corename(),
                openblas.get_threads(), openblas.get_config());
    return true;
}

static bool openblas_multiply(const struct problem *problem, double *seconds, struct error *error)
{
    (void)error;
    const struct shape shape = problem->shape;
    const double start = clock_seconds();
    openblas.sgemm(ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, shape.m, shape.n, shape.k, 1,
                   problem->a, shape.k, problem->b, shape.n, 0, problem->c, shape.n);
    *seconds = clock_seconds() - start;
    return true;
}

const struct peer peer_openblas = {
    .name = "OpenBLAS",
    .load = openblas_load,
    .multiply = openblas_multiply,
};

#include "harness/worker/back_end.h"

const struct back_end *const back_ends[] = {
    [BACK_END_OPENCL] = &opencl_back_end,
    [BACK_END_CUDA_GPU] = &cuda_gpu_back_end,
    [BACK_END_CUDA_CPU] = &cuda_cpu_back_end,
    NULL,
};

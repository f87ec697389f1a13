#include "harness/worker/back_end.h"

const struct back_end *const back_ends[] = {&opencl_back_end, NULL};

/* Stands in for the helpers of NVIDIA's sample programs, from which many courses start. */
#pragma once

#include <stdlib.h>

#define checkCudaErrors(call) ((call) ? exit(EXIT_FAILURE) : (void)0)
#define getLastCudaError(message) checkCudaErrors(cudaGetLastError())

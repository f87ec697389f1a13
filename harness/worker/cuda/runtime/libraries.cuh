/* Stands in for the headers of libraries that a submission may not call. A file that only names
 * them, or calls them from code that is never reached, still builds. */
#pragma once

#include "bridge.h"

extern "C" int gemmgrade_stop_here(gemmgrade_stop why, const char *what);

#define GEMMGRADE_OWN(name, library)
#define GEMMGRADE_TYPE(name, library) typedef int name;
#define GEMMGRADE_HANDLE(name, library) typedef void *name;
#define GEMMGRADE_SUCCESS(name, library) static const int name = 0;
#define GEMMGRADE_CONSTANT(name, library) static const int name = __LINE__;
#define GEMMGRADE_TEXT_FUNCTION(name, library) \
    template <class... Any> inline const char *name(Any...) { return library; }
#define GEMMGRADE_FUNCTION(name, library)                                          \
    template <class... Any> inline __attribute__((always_inline)) int name(Any...) \
    {                                                                              \
        return gemmgrade_stop_here(GEMMGRADE_STOP_LIBRARY, library);               \
    }

/* Those macros, applied to the names that this submission uses: see source/cuda_names.h. */
#include "library_names.cuh"

/* OpenMP's pragmas are ignored, so host code has one thread. */
inline int omp_get_thread_num() { return 0; }
inline int omp_get_num_threads() { return 1; }
inline int omp_get_max_threads() { return 1; }
inline int omp_get_num_procs() { return 1; }
inline void omp_set_dynamic(int) {}
inline void omp_set_num_threads(int) {}
inline double omp_get_wtime() { return 0; }

/* Marks for NVIDIA's profilers. */
inline int nvtxRangePush(const char *) { return 0; }
inline int nvtxRangePushA(const char *) { return 0; }
inline int nvtxRangePop() { return 0; }

namespace thrust
{
}
namespace cub
{
}
namespace nvcuda
{
namespace wmma
{
}
} // namespace nvcuda

/* Stands in for the headers of libraries that a submission may not call. A file that only names
 * them, or calls them from code that is never reached, still builds. */
#pragma once

#include "bridge.h"

extern "C" int gemmgrade_stop_here(gemmgrade_stop why, const char *what);

#define GEMMGRADE_FORBID(library, name)                                            \
    template <class... Any> inline __attribute__((always_inline)) int name(Any...) \
    {                                                                              \
        return gemmgrade_stop_here(GEMMGRADE_STOP_LIBRARY, library);               \
    }

typedef struct cublasContext *cublasHandle_t;
typedef int cublasStatus_t, cublasOperation_t;
enum {
    CUBLAS_STATUS_SUCCESS,
    CUBLAS_OP_N = 0,
    CUBLAS_OP_T,
    CUBLAS_DEFAULT_MATH
};
GEMMGRADE_FORBID("cuBLAS", cublasCreate)
GEMMGRADE_FORBID("cuBLAS", cublasDestroy)
GEMMGRADE_FORBID("cuBLAS", cublasSetStream)
GEMMGRADE_FORBID("cuBLAS", cublasSetMathMode)
GEMMGRADE_FORBID("cuBLAS", cublasSgemm)

typedef int MPI_Comm, MPI_Request, MPI_Status, MPI_Datatype;
enum {
    MPI_SUCCESS,
    MPI_COMM_WORLD,
    MPI_FLOAT,
    MPI_INT,
    MPI_STATUS_IGNORE,
    MPI_STATUSES_IGNORE
};
GEMMGRADE_FORBID("MPI", MPI_Init)
GEMMGRADE_FORBID("MPI", MPI_Finalize)
GEMMGRADE_FORBID("MPI", MPI_Abort)
GEMMGRADE_FORBID("MPI", MPI_Comm_rank)
GEMMGRADE_FORBID("MPI", MPI_Comm_size)
GEMMGRADE_FORBID("MPI", MPI_Barrier)

/* OpenMP's pragmas are ignored, so host code has one thread. */
inline int omp_get_thread_num() { return 0; }
inline int omp_get_num_threads() { return 1; }
inline int omp_get_max_threads() { return 1; }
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

#include "harness/source/mistaken_cuda.h"

static const struct {
    const char *words;
    const char *shown; /* NULL shows the word that was found */
    const char *opencl;
} translations[] = {
    {"__global__", NULL, "__kernel, with __global before each pointer argument"},
    {"__device__ __host__", NULL, "nothing: any function can be called from a kernel"},
    {"__forceinline__", NULL, "inline"},
    {"__shared__", NULL, "__local"},
    {"__constant__", NULL, "__constant"},
    {"__launch_bounds__", NULL, "__attribute__((reqd_work_group_size(x, y, z)))"},
    {"threadIdx", "threadIdx.x, .y", "get_local_id(0), get_local_id(1)"},
    {"blockIdx", "blockIdx.x, .y", "get_group_id(0), get_group_id(1)"},
    {"blockDim", "blockDim.x, .y", "get_local_size(0), get_local_size(1)"},
    {"gridDim", "gridDim.x, .y", "get_num_groups(0), get_num_groups(1)"},
    {"__syncthreads __syncwarp", NULL, "barrier(CLK_LOCAL_MEM_FENCE)"},
    {"__threadfence __threadfence_block", NULL, "mem_fence(CLK_GLOBAL_MEM_FENCE)"},
    {"__shfl_sync __shfl_down_sync __shfl_xor_sync", NULL, "an exchange through __local memory"},
    {"__ldg", NULL, "a plain read through a const restrict pointer"},
    {"__fmaf_rn", NULL, "fma"},
    {"make_float4", NULL, "(float4)(x, y, z, w)"},
    {"make_float2", NULL, "(float2)(x, y)"},
    {"reinterpret_cast", NULL, "a C cast, or vload4 and vstore4"},
    {"atomicAdd", NULL, "atomic_add, for integers only"},
    {"dim3", "dim3, <<<grid, block>>>", "SGEMM_LOCAL is block; SGEMM_GLOBAL is grid times block"},
    {"cudaMalloc cudaMemcpy cudaFree cudaDeviceSynchronize", NULL,
     "nothing: remove all host code, as the harness is the host"},
};

/* Whether the compiler would have refused it: a student may name a variable threadIdx. */
static bool use_is_foreign(const struct token *use, struct span code)
{
    return use == code.at || use[-1].kind != TOKEN_NAME || text_starts_with(use->text, "__") ||
           token_is(&use[-1], "return");
}

bool cuda_explain(const struct code *code, struct result *result, struct error *error)
{
    struct buffer table = buffer_with_cap(FINDING_DETAIL_LONGEST);
    const struct token *first = NULL;
    for (size_t i = 0; i < COUNT_OF(translations); i++) {
        const struct token *use = span_find(span_of(&code->tokens), translations[i].words);
        if (!use || !use_is_foreign(use, span_of(&code->tokens)))
            continue;
        first = first && first < use ? first : use;
        if (translations[i].shown)
            buffer_printf(&table, "%-24s", translations[i].shown);
        else
            buffer_printf(&table, "%-24.*s", use->length, use->text);
        buffer_printf(&table, " %s\n", translations[i].opencl);
    }
    struct finding finding = {
        .kind = FINDING_CUDA_SOURCE,
        .summary = "This is CUDA, but the kernel must be OpenCL C. The table translates each word.",
        .detail = table.data};
    if (first)
        unit_locate(&code->unit, first->line, &finding);
    bool ok =
        !first || (buffer_check(&table, error) && result_add_finding(result, &finding, error));
    buffer_free(&table);
    return ok;
}

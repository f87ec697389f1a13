/* The calls that nvcc writes into host code, to name its kernels and variables and to use them. It
 * is part of host_calls.cc. */

#define KERNELS_MOST 1024
#define VARIABLES_MOST 1024

static struct {
    const void *stub;
    const char *name;
} kernels[KERNELS_MOST];
static size_t kernel_count;

static struct {
    const void *on_host;
    const char *name;
    size_t bytes;
} variables[VARIABLES_MOST];
static size_t variable_count;

static struct {
    dim3 grid, block;
    size_t shared_bytes;
} configured;

/* With nvcc no kernel runs in this process. */
static bool kernel_is_running() { return false; }
static bool transfer_is_in_kernel(const gemmgrade_transfer *, const void *) { return false; }

void **__cudaRegisterFatBinary() { return (void **)kernels; }
void __cudaRegisterFatBinaryEnd() {}
void __cudaUnregisterFatBinary() {}
void __cudaRegisterManagedVar() {}
char __cudaInitModule() { return 1; }

void __cudaRegisterFunction(void **, const void *stub, char *, const char *name)
{
    if (kernel_count < KERNELS_MOST)
        kernels[kernel_count++] = {stub, name};
}

void __cudaRegisterVar(void **, const void *on_host, char *, const char *name, int, size_t bytes)
{
    if (variable_count < VARIABLES_MOST)
        variables[variable_count++] = {on_host, name, bytes};
}

static char *variable_find(const void *on_host, const void *site)
{
    for (size_t i = 0; i < variable_count; i++)
        if (variables[i].on_host == on_host)
            return (char *)bridge->host.variable(on_host, variables[i].name, variables[i].bytes,
                                                 site);
    bridge->host.stop(GEMMGRADE_STOP_UNRECORDABLE,
                      "A symbol that is no __constant__ or __device__ variable", site);
    return NULL;
}

cudaError_t cudaGetSymbolAddress(void **out, const void *symbol)
{
    return answer(out, variable_find(symbol, SITE));
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset)
{
    return copy({variable_find(symbol, SITE) + offset, bytes, from, bytes, bytes, 1}, SITE);
}
ALSO_CALLED(cudaMemcpyToSymbolAsync, cudaMemcpyToSymbol);

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset)
{
    return copy({to, bytes, variable_find(symbol, SITE) + offset, bytes, bytes, 1}, SITE);
}
ALSO_CALLED(cudaMemcpyFromSymbolAsync, cudaMemcpyFromSymbol);

/* The stub that pops the configuration has no line, so the launch's site is taken here. */
static const void *configured_site;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes)
{
    configured = {grid, block, shared_bytes};
    configured_site = SITE;
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes)
{
    *grid = configured.grid;
    *block = configured.block;
    return answer(shared_bytes, configured.shared_bytes);
}

cudaError_t __cudaGetKernel(const void **kernel, const void *stub) { return answer(kernel, stub); }

cudaError_t cudaLaunchKernel(const void *stub, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes)
{
    gemmgrade_launch launch = {
        {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes, stub, "", arguments};
    for (size_t i = 0; i < kernel_count; i++)
        if (kernels[i].stub == stub)
            launch.name = kernels[i].name;
    const void *site = configured_site ? configured_site : SITE;
    configured_site = NULL;
    return launch_record(&launch, site);
}
ALSO_CALLED(__cudaLaunchKernel, cudaLaunchKernel);

/* The calls that nvcc writes into host code, to name its kernels and launch them. It is part of
 * host_calls.cc. */

#define KERNELS_MOST 1024

static struct {
    const void *stub;
    const char *name;
} kernels[KERNELS_MOST];
static size_t kernel_count;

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
void __cudaRegisterVar() {}
void __cudaRegisterManagedVar() {}
char __cudaInitModule() { return 1; }

void __cudaRegisterFunction(void **, const void *stub, char *, const char *name)
{
    if (kernel_count < KERNELS_MOST)
        kernels[kernel_count++] = {stub, name};
}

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
extern __typeof__(cudaLaunchKernel) __cudaLaunchKernel __attribute__((alias("cudaLaunchKernel")));

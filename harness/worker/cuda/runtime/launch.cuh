/* Launches, for a machine with no toolkit. A launch is recorded as a closure that calls the kernel.
 * It runs in another process, so it may hold values but nothing that points to the host's. */
#pragma once

#include "host.cuh"

#include <utility>

extern "C" void gemmgrade_record_launch(const gemmgrade_launch *);

namespace gemmgrade
{

struct configuration {
    dim3 grid, block;
    size_t shared_bytes;
    configuration(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t = 0)
        : grid(grid), block(block), shared_bytes(shared_bytes)
    {
    }
    /* For a macro that holds only the <<<…>>>: see operator+ below. */
    template <class... Arguments> GEMMGRADE_INLINE auto operator()(Arguments... arguments) const;
};

template <class Closure>
GEMMGRADE_INLINE void record(const configuration &how, const void *kernel, const char *name,
                             Closure closure)
{
#if __has_builtin(__builtin_clear_padding)
    __builtin_clear_padding(&closure); /* or a stale pointer there would be taken for an argument */
#endif
    gemmgrade_launch launch = {{how.grid.x, how.grid.y, how.grid.z},
                               {how.block.x, how.block.y, how.block.z},
                               how.shared_bytes,
                               kernel,
                               name,
                               nullptr,
                               [](const void *saved) { (*(const Closure *)saved)(); },
                               &closure,
                               sizeof closure};
    gemmgrade_record_launch(&launch);
}

/* Launches a name that stands for several functions, or leaves arguments to their defaults. */
template <class Call> struct launcher {
    Call call;
    const void *kernel;
    const char *name;
    configuration how;
    template <class... Arguments> GEMMGRADE_INLINE void launch(Arguments... arguments) const
    {
        record(how, kernel, name, [call = call, arguments...] { call(arguments...); });
    }
    template <class... Arguments> GEMMGRADE_INLINE void operator()(Arguments... arguments) const
    {
        launch(arguments...);
    }
};

/* Launches one known function, so that NULL and {…} convert as they do in a call. The closure keeps
 * the function's address, since the name may be of a pointer that only the host has set. */
template <class Call, class... Parameters> struct exact_launcher : launcher<Call> {
    GEMMGRADE_INLINE void operator()(Parameters... arguments) const
    {
        auto function = (void (*)(Parameters...))this->kernel;
        record(this->how, this->kernel, this->name, [=] { function(arguments...); });
    }
    template <class... Fewer, class = char[sizeof...(Fewer) != sizeof...(Parameters) ? 1 : -1]>
    GEMMGRADE_INLINE void operator()(Fewer... arguments) const
    {
        this->launch(arguments...);
    }
};

struct resolver {
    template <class... Parameters> static auto of(void (*kernel)(Parameters...)) { return kernel; }
};

template <class Call, class... Parameters>
exact_launcher<Call, Parameters...> launcher_of(void (*kernel)(Parameters...), Call call,
                                                const char *name, configuration how)
{
    return {{call, (const void *)kernel, name, how}};
}

template <class Resolve, class Call>
auto prepare(int, Resolve resolve, Call call, const char *name, configuration how)
    -> decltype(launcher_of(resolve(resolver()), call, name, how))
{
    return launcher_of(resolve(resolver()), call, name, how);
}

template <class Resolve, class Call>
launcher<Call> prepare(long, Resolve, Call call, const char *name, configuration how)
{
    return {call, nullptr, name, how};
}

/* `kernel CONFIGURE(grid, block)(arguments)` becomes `kernel + configuration(…)(arguments)`. */
template <class Apply> struct launch_of_any {
    configuration how;
    Apply apply; /* calls a kernel with the arguments */
};
template <class... Arguments> auto configuration::operator()(Arguments... arguments) const
{
    auto apply = [=](auto kernel) { kernel(arguments...); };
    return launch_of_any<decltype(apply)>{*this, apply};
}
template <class Apply, class... Parameters>
GEMMGRADE_INLINE void operator+(void (*kernel)(Parameters...), launch_of_any<Apply> launch)
{
    record(launch.how, (const void *)kernel, "the kernel",
           [kernel, apply = launch.apply] { apply(kernel); });
}

template <class... Parameters, size_t... Index>
GEMMGRADE_INLINE void record_from_list(void (*kernel)(Parameters...), const configuration &how,
                                       void **list, std::index_sequence<Index...>)
{
    [&](Parameters... arguments) __attribute__((always_inline))
    {
        record(how, (const void *)kernel, "the kernel", [=] { kernel(arguments...); });
    }
    (*(Parameters *)list[Index]...);
}

} // namespace gemmgrade

/* `kernel<<<grid, block>>>(arguments)` is rewritten as
 * `GEMMGRADE_LAUNCH((kernel), grid, block)(arguments)`. */
#define GEMMGRADE_LAUNCH(kernel, ...)                                         \
    ::gemmgrade::prepare(                                                     \
        0,                                                                    \
        [=](auto gemmgrade_by) -> decltype(gemmgrade_by.of(kernel)) {         \
            return gemmgrade_by.of(kernel);                                   \
        },                                                                    \
        [=](auto... gemmgrade_arguments) { kernel(gemmgrade_arguments...); }, \
        GEMMGRADE_SPELL kernel, ::gemmgrade::configuration(__VA_ARGS__))
#define GEMMGRADE_SPELL(...) #__VA_ARGS__

template <class... Parameters>
GEMMGRADE_INLINE cudaError_t cudaLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                              void **arguments, size_t bytes = 0, cudaStream_t = 0)
{
    gemmgrade::record_from_list(kernel, {grid, block, bytes}, arguments,
                                std::index_sequence_for<Parameters...>());
    return cudaPeekAtLastError();
}

/* A kernel that was kept in a void * has lost its parameters' types, which only nvcc's output can
 * supply. */
#define GEMMGRADE_NEEDS_GPU(what) gemmgrade_stop_here(GEMMGRADE_STOP_NEEDS_GPU, what)
extern "C" int gemmgrade_stop_here(gemmgrade_stop why, const char *what);
GEMMGRADE_INLINE cudaError_t cudaLaunchKernel(const void *, dim3, dim3, void **, size_t = 0,
                                              cudaStream_t = 0)
{
    return (cudaError_t)GEMMGRADE_NEEDS_GPU("cudaLaunchKernel with a void pointer");
}

/* Linked into every sanitized program. The options cannot come from the environment, because a
 * worker is started with an empty one. */

/* A kernel's crash must end its worker by the signal, as in any other build. The exit code is one
 * that no command uses, so that no test can take a sanitizer's report for an expected failure. */
const char *__asan_default_options(void)
{
    return "exitcode=99:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:verify_asan_link_order=0:"
           "allocator_may_return_null=1:quarantine_size_mb=32:malloc_context_size=6";
}

const char *__ubsan_default_options(void)
{
    return "exitcode=99:print_stacktrace=1";
}

/* The OpenCL drivers keep their compilers' memory until the process ends. */
const char *__lsan_default_suppressions(void)
{
    return "leak:libpocl\nleak:libLLVM\nleak:libclang\nleak:libOpenCL\nleak:libhwloc\n";
}

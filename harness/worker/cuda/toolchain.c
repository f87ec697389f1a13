#include "harness/worker/cuda/toolchain.h"

#include "harness/base/file.h"
#include "harness/base/random.h"
#include "harness/base/text.h"
#include "harness/source/cuda_names.h"
#include "harness/source/cuda_text.h"
#include "harness/source/unit.h"
#include "harness/worker/cuda/runtime_files.h"
#include "harness/worker/cuda/tool.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORDS_MOST 64
#define LINKED_FILE HOST_FOLDER "/linked.so"

/* Each call to memcpy must stay a call, and each loop a loop, so that a CPU and a GPU agree on
 * what host code did. Sections let the linker drop code that the entry point never reaches.
 * addr2line 2.40 names the wrong file for some lines in DWARF 5. */
#define HOST_OPTIONS                                                                     \
    "-fPIC,-fvisibility=hidden,-ffunction-sections,-fdata-sections,-U_FORTIFY_SOURCE,"   \
    "-fno-builtin-memcpy,-fno-builtin-memmove,-fno-builtin-memset,-fno-strict-aliasing," \
    "-gdwarf-4,-g1,"                                                                     \
    "-fno-tree-loop-distribute-patterns,-fno-optimize-sibling-calls,-fno-stack-protector"

/* As on a GPU, a sum of ints wraps round, an endless loop stays one, and a misaligned access
 * faults. nvcc takes narrowing and `register`. An error is one line, placed in the unit. */
#define GXX_OPTIONS                                                           \
    "-std=c++17,-c,-pipe,-x,c++,-include,device.cuh,-fno-threadsafe-statics," \
    "-fwrapv,-fno-finite-loops,-fsanitize=alignment,"                         \
    "-Wno-narrowing,-Wno-register,-Wno-attributes,"                           \
    "-fmax-errors=8,-ftrack-macro-expansion=0,-fno-diagnostics-show-caret," HOST_OPTIONS

/* The sanitizers only supply calls at each access, which runtime/access_hooks.cc defines. -Og moves
 * no access out of its `if`, so a race that is seen is one that the source has. */
#define WATCHING_OPTIONS                                                      \
    "-Og,-w,-fsanitize=thread,-fsanitize=object-size,-fsanitize-recover=all," \
    "--param=tsan-instrument-func-entry-exit=0"

static const char *const gxx_options[] = {
    [TARGET_CPU] =
        GXX_OPTIONS ",-O2,-Wuninitialized,-Wmaybe-uninitialized,-Wmisleading-indentation",
    [TARGET_CPU_WATCHED] = GXX_OPTIONS "," WATCHING_OPTIONS,
};

/* The linker sends calls to these to runtime/host_calls.cc. The mangled ones are new and delete. */
static const char *const wrapped[] = {
    "memcpy", "memmove", "memset",        "malloc",        "calloc",         "free",
    "_Znwm",  "_Znam",   "_ZdlPv",        "_ZdaPv",        "_ZdlPvm",        "_ZdaPvm",
    "exit",   "abort",   "__assert_fail", "aligned_alloc", "posix_memalign",
};

struct command_line {
    char text[4 * KIB];
    size_t length;
    const char *words[WORDS_MOST + 1];
    size_t count;
};

/* Adds each of the words in `list`, which commas separate. The list is ours, and fits. */
static void words_add(struct command_line *line, const char *list)
{
    char *copy = line->text + line->length;
    text_copy(copy, sizeof line->text - line->length, list);
    line->length += strlen(copy) + 1;
    for (char *rest, *word = strtok_r(copy, ",", &rest); word && line->count < WORDS_MOST;
         word = strtok_r(NULL, ",", &rest))
        line->words[line->count++] = word;
}

static bool gxx_run(const char *options, const char *files, struct buffer *log, struct error *error)
{
    struct command_line line = {.words = {"g++"}, .count = 1};
    words_add(&line, options);
    words_add(&line, files);
    return tool_run(line.words, log, error);
}

static bool library_names_write(const char *text, struct error *error)
{
    struct buffer names = buffer_with_cap(64 * KIB);
    bool ok = cuda_names_declare(text, &names, error) &&
              file_write("library_names.cuh", buffer_text(&names), names.length, error);
    buffer_free(&names);
    return ok;
}

static bool runtime_write(struct error *error)
{
    for (const struct runtime_file *file = cuda_runtime_files; file->name; file++)
        if (!file_write(file->name, file->text, strlen(file->text), error))
            return false;
    return true;
}

/* It holds nothing of the student's, so its failure is the machine's. */
static bool runtime_compile(const struct cuda_build *build, struct error *error)
{
    struct buffer log = buffer_with_cap(400);
    struct command_line line = {.words = {build->target == TARGET_GPU ? build->nvcc : "g++"},
                                .count = 1};
    words_add(&line, "-std=c++17,-c,-w,-o,host_calls.o,host_calls.cc");
    if (build->target == TARGET_GPU) {
        words_add(&line, "-DGEMMGRADE_FOR_GPU,-Xcompiler");
        line.words[line.count++] = HOST_OPTIONS;
    } else {
        words_add(&line, HOST_OPTIONS ",-pipe,-g0");
        words_add(&line, build->target == TARGET_CPU_WATCHED ? "-O1" : "-O0");
    }
    bool ok = tool_run(line.words, &log, error);
    if (!ok && error->kind == ERROR_SUBMISSION)
        ok = error_system(error, "%s does not work: %s", line.words[0], buffer_text(&log));
    buffer_free(&log);
    return ok;
}

/* One run makes the host code and the cubin, since an unnamed namespace's name differs between
 * runs. Hopper's own instructions need the architecture that ends in "a". -O1 inlines CUDA's
 * wrappers, so that a call through one has the student's line. */
static bool nvcc_compile(const struct cuda_build *build, const struct cuda_products *products,
                         struct buffer *log, struct error *error)
{
    char code[80];
    const char *suffix = build->gpu.major == 9 ? "a" : "";
    int version = build->gpu.major * 10 + build->gpu.minor;
    text_format(code, sizeof code, "arch=compute_%d%s,code=sm_%d%s", version, suffix, version,
                suffix);
    struct command_line line = {
        .words = {build->nvcc, "-gencode", code, "-Xcompiler", (HOST_OPTIONS)}, .count = 5};
    words_add(&line, "-std=c++17,-c,--keep,-lineinfo,--expt-relaxed-constexpr,-Xcompiler,-w,-O1,"
                     "--extended-lambda,-include,nvcc_opening.cuh,"
                     "-o,unit.o," CUDA_UNIT_FILE);
    return tool_run(line.words, log, error) && ((rename("unit.cubin", products->cubin) == 0 &&
                                                 rename("unit.ptx", products->ptx) == 0) ||
                                                error_system(error, "nvcc left no cubin"));
}

static bool linker_run(const char *options, struct buffer *log, struct error *error)
{
    const char *linked = LINKED_FILE;
    const char *words[] = {"g++",  "-shared", "-pthread",     options, "-o",
                           linked, "unit.o",  "host_calls.o", NULL};
    return tool_run(words, log, error);
}

/* A course's header may declare functions that lie in another of its files. One that is lacking
 * fails only the cases that call it. A mangled name is a function's, and never a variable's. */
static void stand_ins_add(const char *log, struct buffer *options)
{
    static const char opening[] = "undefined reference to `";
    while ((log = strstr(log, opening))) {
        log += strlen(opening);
        if (text_starts_with(log, "_Z"))
            buffer_printf(options, ",--defsym=%.*s=gemmgrade_undefined", (int)strcspn(log, "',\n"),
                          log);
    }
}

static bool library_link(const char *library, struct buffer *log, struct error *error)
{
    struct buffer options = buffer_with_cap(64 * KIB), first_log = options;
    buffer_add(&options, "-Wl,--gc-sections,--no-undefined,--no-demangle");
    for (size_t i = 0; i < COUNT_OF(wrapped); i++)
        buffer_printf(&options, ",--wrap=%s", wrapped[i]);
    bool ok = buffer_check(&options, error) && linker_run(options.data, &first_log, error);
    if (!ok && error->kind == ERROR_SUBMISSION) {
        stand_ins_add(buffer_text(&first_log), &options);
        ok = linker_run(options.data, log, error);
    }
    buffer_free(&options);
    buffer_free(&first_log);
    return ok && (rename(LINKED_FILE, library) == 0 || error_errno(error, "%s", library));
}

static bool unit_compile(const struct cuda_build *build, const char *text,
                         const struct cuda_products *products, struct buffer *log,
                         struct cuda_fault *fault, struct error *error)
{
    if (build->target == TARGET_GPU)
        return nvcc_compile(build, products, log, error);
    if (gxx_run(gxx_options[build->target], "-o,unit.o," CUDA_UNIT_FILE, log, error))
        return true;
    const char *needed = error->kind == ERROR_SUBMISSION ? cuda_names_gpu_feature(text) : NULL;
    if (needed)
        cuda_fault_need_gpu(fault, needed, NULL);
    return false;
}

bool toolchain_build(const struct cuda_build *build, const char *text,
                     struct cuda_products *products, struct buffer *log, struct cuda_fault *fault,
                     struct error *error)
{
    uint64_t key = random_hash_text(text) + build->target;
    text_format(products->library, sizeof products->library, HOST_FOLDER "/%016" PRIx64 ".so", key);
    text_format(products->cubin, sizeof products->cubin, "%016" PRIx64 ".cubin", key);
    text_format(products->ptx, sizeof products->ptx, "%016" PRIx64 ".ptx", key);
    if (path_is_file(products->library))
        return true;
    if (build->target == TARGET_GPU && !build->nvcc)
        return error_system(error, "the file has not been built");
    struct buffer rewritten = buffer_with_cap(2 * UNIT_LARGEST);
    bool ok = cuda_text_rewrite(text, build->target == TARGET_GPU ? COMPILER_NVCC : COMPILER_GXX,
                                &rewritten, error) &&
              file_write(CUDA_UNIT_FILE, buffer_text(&rewritten), rewritten.length, error) &&
              folder_create(HOST_FOLDER, error) && runtime_write(error) &&
              library_names_write(buffer_text(&rewritten), error) &&
              runtime_compile(build, error) &&
              unit_compile(build, buffer_text(&rewritten), products, log, fault, error) &&
              library_link(products->library, log, error);
    buffer_free(&rewritten);
    return ok;
}
